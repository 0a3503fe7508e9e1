// Fabrics with a chosen kernel, and designs that the vector kernel covers.
#pragma once

#include "hw/kernel/model_datapath.hpp"
#include "hw/vector/vector_datapath.hpp"
#include "tests/hw/network/history.hpp"

namespace cubenoc::test {

inline bool is_vector_kernel(Fabric& fabric) {
    return dynamic_cast<VectorDatapath*>(&fabric.datapath()) != nullptr;
}

/// The reference.
inline History plain_history(const Design& design, const std::vector<Message>& messages,
                             Probing probing = {}) {
    Fabric fabric(design);
    fabric.replace_datapath(
        std::make_unique<ModelDatapath>(fabric.design(), fabric.datapath().terminals()));
    return History::of(fabric, messages, probing);
}

/// It has at most `side` routers in each dimension.
inline Design random_vector_design(Random& random, unsigned side) {
    const auto one_of = [&](std::initializer_list<unsigned> values) {
        return values.begin()[random.below(values.size())];
    };
    const std::vector<unsigned> radix{side - random.below(side / 2), side - random.below(side / 2)};
    const bool wraps = random.below(2) == 0;
    const std::string routing = std::array{"dor", "dor", "duato", "valiant"}[random.below(4)];
    RouterParameters router{.vcs = routing == "dor" ? one_of({2, 3, 4}) : 4,
                            .vnets = one_of({1, 1, 2}),
                            .buffer_flits = one_of({1, 2, 3, 8, 31}),
                            .stages = one_of({1, 2, 3, 3, 5}),
                            .route_cycles = 0,
                            .credit_cycles = one_of({0, 1, 1, 4})};
    router.credit_cycles += router.stages == 1 && router.credit_cycles == 0 ? 1 : 0;
    const unsigned cores = one_of({1, 2});
    Graph graph = wraps ? torus(radix, one_of({0, 7})) : mesh(radix);
    Design design = design_of(
        with_memories(std::move(graph), {1}), router,
        {.cores = cores, .ports = cores == 1 ? one_of({1, 3}) : 1},
        {.latency_cycles = one_of({1, 1, 3}), .flit_bytes = one_of({4, 16, 16, 20})}, routing);
    design.packet_flits = one_of({1, 4, 8, 40});
    return design;
}

}  // namespace cubenoc::test
