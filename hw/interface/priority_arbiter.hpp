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
        : highest_{.members = classes.members(classes.levels - 1, vnets, each)},
          lower_(arena.array<Level>(classes.levels - 1).data()) {
        for (unsigned level = 0; level + 1 < classes.levels; ++level) {
            lower_[classes.levels - 2 - level].members = classes.members(level, vnets, each);
        }
    }

    /// Grants one of the requests, of which there is at least one.
    unsigned grant(VcMask requests) {
        if ((requests & highest_.members) != 0) [[likely]] {
            return highest_.grant(requests);
        }
        Level* level = lower_;
        while ((requests & level->members) == 0) {
            ++level;
        }
        return level->grant(requests);
    }

private:
    /// With one pointer for all levels, a higher level's grants could keep moving that pointer past
    /// the same requester.
    struct Level {
        VcMask members = 0;
        RoundRobinArbiter arbiter;

        unsigned grant(VcMask requests) {
            const unsigned winner = arbiter.pick(requests & members);
            arbiter.grant(winner);
            return winner;
        }
    };

    /// Without priorities it is the only level, and then needs no memory elsewhere.
    Level highest_;
    /// In falling order.
    Level* lower_;
};

}  // namespace cubenoc
