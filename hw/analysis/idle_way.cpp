#include "hw/analysis/idle_way.hpp"

#include "hw/design/pipeline.hpp"

namespace cubenoc {

IdleWay::IdleWay(const Design& design, CoreId source, CoreId destination,
                 std::span<const PortId> links)
    : batch_wait_cycles_(batch_wait_cycles(design.router)) {
    const Topology& topology = *design.topology;
    const auto pass = [&](PortId port, std::size_t routers_ahead) {
        if (const Rate rate = rate_at(topology, port); !rate.full()) {
            head_cycles_ += rate.cycles_for(1) - 1;
            slow_.push_back({rate, routers_ahead * head_cycles(design.router)});
        }
    };
    Cycle link_cycles = 0;
    pass(topology.core_port(source), links.size() + 1);
    for (std::size_t hop = 0; hop < links.size(); ++hop) {
        pass(links[hop], links.size() - hop);
        link_cycles += topology.latency_cycles(links[hop]);
    }
    pass(topology.core_port(destination), 0);
    head_cycles_ +=
        lone_latency(design.router.stages, static_cast<unsigned>(links.size()), link_cycles, 1);
}

Cycle IdleWay::cycles(std::uint64_t flits) const {
    Cycle behind_head = flits - 1 + (flits > 1 ? batch_wait_cycles_ : 0);
    for (const auto& [rate, catch_up_cycles] : slow_) {
        const Cycle there = rate.cycles_for(flits) - rate.cycles_for(1);
        behind_head = std::max(behind_head, there - std::min(there, catch_up_cycles));
    }
    return head_cycles_ + behind_head;
}

Cycle IdleWay::busy_cycles(std::uint64_t flits) const {
    Cycle longest = flits;
    for (const SlowPart& part : slow_) {
        longest = std::max(longest, part.rate.cycles_for(flits));
    }
    return longest;
}

}  // namespace cubenoc
