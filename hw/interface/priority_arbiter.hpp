// An arbiter among the virtual networks of an interface, or among their VCs. The highest level that
// has a request wins, and within a level the requesters take turns.
#pragma once

#include "hw/design/vnet_classes.hpp"
#include "hw/router/round_robin_arbiter.hpp"

namespace cubenoc {

class PriorityArbiter {
public:
    /// Each of the `vnets` virtual networks has `each` requesters in a row.
    PriorityArbiter(Arena& arena, const VnetClasses& classes, unsigned vnets, unsigned each)
        : levels_(arena.array<Level>(classes.levels).data()) {
        for (unsigned level = 0; level < classes.levels; ++level) {
            levels_[classes.levels - 1 - level].members = classes.members(level, vnets, each);
        }
    }

    /// Grants one of the requests, of which there is at least one.
    unsigned grant(VcMask requests) {
        Level* level = levels_;
        while ((requests & level->members) == 0) {
            ++level;
        }
        const unsigned winner = level->arbiter.pick(requests & level->members);
        level->arbiter.grant(winner);
        return winner;
    }

private:
    /// With one pointer for all levels, a higher level's grants could keep moving that pointer past
    /// the same requester.
    struct Level {
        VcMask members = 0;
        RoundRobinArbiter arbiter;
    };

    /// The highest first.
    Level* levels_;
};

}  // namespace cubenoc
