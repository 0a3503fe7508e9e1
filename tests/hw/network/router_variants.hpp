// Draws the choices of a router's pipeline, credits and allocators.
#pragma once

#include <cubenoc/random.hpp>

#include "hw/design/pipeline.hpp"

namespace cubenoc::test {

inline RouterParameters with_random_variants(RouterParameters router, std::uint64_t seed) {
    Random random(seed);
    router.stages = 1 + random.below(kMaxStages);
    router.route_cycles = random.below(std::min(router.stages, 3U));
    router.pipelined = random.below(2) == 0;
    router.credit_cycles = std::max(random.below(4), traversal_cycles(router) == 0 ? 1U : 0U);
    router.vc_reuse = static_cast<VcReuse>(random.below(2));
    router.vc_allocator = static_cast<AllocatorKind>(random.below(3));
    router.switch_allocator = static_cast<AllocatorKind>(random.below(3));
    return router;
}

}  // namespace cubenoc::test
