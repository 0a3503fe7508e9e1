// Switch allocation under strict priority: an allocator for each level. A VC takes part unless
// a ready VC of a higher level is at its input port or wants its output port, so no two levels can
// grant the same port.
#pragma once

#include "hw/design/vnet_classes.hpp"
#include "hw/router/switch_allocator.hpp"

namespace cubenoc {

/// It is used as a SwitchAllocator is.
template <class Allocator>
class PrioritySwitchAllocator {
public:
    /// `make()` gives the allocator of one level.
    template <class Make>
    PrioritySwitchAllocator(Arena& arena, unsigned ports, const RouterParameters& router,
                            const Make& make)
        : inputs_(arena.array<Input>(ports).data()) {
        const VnetClasses classes(router);
        levels_ = arena.array<Level>(classes.levels, make);
        for (unsigned level = 0; level < classes.levels; ++level) {
            levels_[classes.levels - 1 - level].vcs =
                classes.members(level, router.vnets, router.vcs);
        }
    }

    /// A level can bid only once all requests above it are known, so this just notes them.
    void bid(unsigned in_port, VcMask ready, const InputVc* vcs, SwitchBids& bids) {
        inputs_[in_port] = {vcs, ready};
        bids.bidders |= bit<PortMask>(in_port);
    }

    template <class Send>
    void grant(const SwitchBids& noted, const Send& send) {
        SwitchPorts claims;
        for (Level& level : levels_) {
            level.allocator.grant(bid_within(level, noted, claims), send);
        }
    }

private:
    struct Input {
        const InputVc* vcs = nullptr;
        VcMask ready = 0;
    };
    struct Level {
        template <std::invocable Make>
        explicit Level(const Make& make) : allocator(make()) {}

        Allocator allocator;
        VcMask vcs = 0;
    };

    /// `claims` are the ports at which the levels above have VCs that are ready, and those that
    /// these want. It adds the level's own. Ports are barred only to the lowest level.
    SwitchBids bid_within(Level& level, const SwitchBids& noted, SwitchPorts& claims) {
        const SwitchPorts above = claims;
        SwitchBids bids{.barred = &level == &levels_.back() ? noted.barred : SwitchPorts{}};
        for (const unsigned in_port : Bits{noted.bidders}) {
            const auto [vcs, ready] = inputs_[in_port];
            VcMask unopposed = 0;
            for (const unsigned vc : Bits{ready & level.vcs}) {
                const auto output = bit<PortMask>(vcs[vc].output.port);
                unopposed |= VcMask{(above.outputs & output) == 0} << vc;
                claims.inputs |= bit<PortMask>(in_port);
                claims.outputs |= output;
            }
            if (unopposed != 0 && (above.inputs & bit<PortMask>(in_port)) == 0) {
                level.allocator.bid(in_port, unopposed, vcs, bids);
            }
        }
        return bids;
    }

    /// By input port, for those that have bid in this cycle.
    Input* inputs_;
    /// The highest first.
    std::span<Level> levels_;
};

}  // namespace cubenoc
