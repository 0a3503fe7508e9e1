// How a router's stages divide. In their order they are route computation, VC allocation, switch
// allocation, switch traversal and the output registers. A short pipeline merges the middle three.
#pragma once

#include <cubenoc/parameters.hpp>

#include <algorithm>

namespace cubenoc {

/// A flit on a router's input pins acts in the next cycle, and so does a credit on other pins.
inline constexpr unsigned kInputCycles = 1;

/// VC allocation, switch allocation and switch traversal, where each has a cycle of its own.
inline constexpr unsigned kSwitchingStages = 3;

constexpr unsigned route_cycles(const RouterParameters& router) {
    return router.route_cycles.value_or(router.stages > kSwitchingStages ? 1 : 0);
}

constexpr unsigned switching_stages(const RouterParameters& router) {
    return std::min(router.stages - route_cycles(router), kSwitchingStages);
}

/// Whether a head bids for the switch in the cycle of its VC grant.
constexpr bool merges_allocations(const RouterParameters& router) {
    return switching_stages(router) < kSwitchingStages;
}

/// The registers behind the switch.
constexpr unsigned output_cycles(const RouterParameters& router) {
    return router.stages - route_cycles(router) - switching_stages(router);
}

/// From winning the switch until the flit's credit is on the pins. The flit takes `output_cycles`
/// more.
constexpr unsigned traversal_cycles(const RouterParameters& router) {
    return switching_stages(router) >= 2 ? 1 : 0;
}

/// The cycles that a flit spends in a router if it needs neither a route nor a VC: a body flit, or
/// a flit on a tree.
constexpr unsigned body_stages(const RouterParameters& router) {
    return 1 + traversal_cycles(router) + output_cycles(router);
}

/// What a head spends beyond those, at the front of its input VC.
constexpr unsigned head_cycles(const RouterParameters& router) {
    return router.stages - body_stages(router);
}

/// The most that a flit waits for a switch traversal that is not pipelined.
constexpr unsigned batch_wait_cycles(const RouterParameters& router) {
    return router.pipelined ? 0 : output_cycles(router);
}

/// Whether `router.pipelined` makes a difference.
constexpr bool has_multicycle_unit(const RouterParameters& router) {
    return route_cycles(router) > 1 || output_cycles(router) > 0;
}

/// A router that spends a credit in the cycle in which it comes knows that cycle's grants only at
/// the cycle's end.
constexpr bool bypasses_credits(const RouterParameters& router) {
    return router.credit_cycles == 0;
}

/// The registers that a credit passes before it reaches its counter.
constexpr unsigned credit_registers(const RouterParameters& router) {
    return std::max(router.credit_cycles, 1U) - 1;
}

/// Whether it is a router of the contract's version 1 in its pipeline and its allocators.
constexpr bool has_plain_pipeline(const RouterParameters& router) {
    return router.stages == switching_stages(router) && router.credit_cycles == 1 &&
           router.vc_reuse == VcReuse::tail_sent &&
           router.vc_allocator == AllocatorKind::separable &&
           router.switch_allocator == AllocatorKind::separable;
}

}  // namespace cubenoc
