// The stages of route computation. A head spends them at the front of its input VC, so the next
// packet there cannot start before this one has left. Without a pipeline, a head also waits until
// the heads that began before it have their routes.
#pragma once

#include "hw/design/pipeline.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/router/input_vc.hpp"

namespace cubenoc {

class RouteStage {
public:
    RouteStage(Arena& arena, unsigned ports, const RouterParameters& router)
        : state_(route_cycles(router) == 0 ? nullptr : &arena.make<State>(arena, ports, router)) {}

    /// Call it once a cycle for a head without an output VC. Returns whether it has its route.
    bool step(PortVc input, Cycle now) { return state_ == nullptr || state_->step(input, now); }

    /// The head has its output VC, so the next head there begins anew.
    void finish(PortVc input) {
        if (state_ != nullptr) {
            state_->waited(input) = 0;
        }
    }

private:
    struct State {
        State(Arena& arena, unsigned ports, const RouterParameters& router)
            : vcs(unicast_vcs(router)),
              cycles(route_cycles(router)),
              batch_cycles(router.pipelined ? 1 : cycles),
              spent(arena.array<std::uint16_t>(std::size_t{ports} * vcs)) {}

        std::uint16_t& waited(PortVc input) const { return spent[input.port * vcs + input.vc]; }

        [[gnu::noinline]] bool step(PortVc input, Cycle now) {
            if (waited(input) == 0 && now >= next_batch) {
                next_batch = now + batch_cycles;
            }
            const bool routed = waited(input) == cycles;
            if (waited(input) == 0 ? next_batch == now + batch_cycles : !routed) {
                ++waited(input);
            }
            return routed;
        }

        unsigned vcs;
        unsigned cycles;
        /// From one cycle in which heads begin until the next.
        unsigned batch_cycles;
        Cycle next_batch = 0;
        std::span<std::uint16_t> spent;
    };

    /// Null for a router that computes routes on the way in.
    State* state_;
};

}  // namespace cubenoc
