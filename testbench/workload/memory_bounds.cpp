#include "testbench/workload/memory_bounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hw/base/arithmetic.hpp"

namespace cubenoc {
namespace {

/// A source's reads and writes of one controller, in any unit.
struct Accesses {
    double reads = 0;
    double writes = 0;
};

/// `of_source(source)` gives the accesses by controller.
template <class OfSource>
Demand access_demand(const MemoryWorkload& workload, const Design& design,
                     const OfSource& of_source) {
    Demand demand;
    for (std::uint32_t number = 0; number < workload.traffic.sources.size(); ++number) {
        const Source& source = workload.traffic.sources[number];
        std::uint32_t endpoint = design.topology->cores() + workload.memory.first;
        for (const auto& [reads, writes] : of_source(number)) {
            const CoreId controller{endpoint++};
            demand.flows.push_back({source.core, controller, reads + writes * source.flits,
                                    only_vnet(workload.traffic.vnet)});
            demand.flows.push_back({controller, source.core, writes + reads * source.flits,
                                    only_vnet(workload.traffic.vnet + 1U)});
        }
    }
    return demand;
}

std::string window_words(const MemoryWorkload& workload) {
    return fmt::format("the latency of {}, with {} outstanding", workload.memory.name,
                       workload.traffic.outstanding);
}

}  // namespace

Demand steady_demand(const MemoryWorkload& workload, const Design& design) {
    const MemoryTraffic& traffic = workload.traffic;
    const std::size_t controllers = workload.memory.routers.size();
    const double requests = 1.0 / traffic.sources.front().flits / static_cast<double>(controllers);
    return access_demand(workload, design, [&](std::uint32_t /*source*/) {
        return std::vector<Accesses>(
            controllers, {requests * traffic.read_share, requests * (1 - traffic.read_share)});
    });
}

Demand demand_of(const MemoryWorkload& workload, const Design& design) {
    const MemoryTraffic& traffic = workload.traffic;
    return access_demand(workload, design, [&](std::uint32_t source) {
        std::vector<Accesses> all(workload.memory.routers.size());
        for (std::uint64_t number = 0; number < traffic.sources[source].injection.batch; ++number) {
            Accesses& accesses = all[MemoryTraffic::controller_of(source, number, all.size())];
            ++(traffic.is_read(source, number) ? accesses.reads : accesses.writes);
        }
        return all;
    });
}

Bound lower_bound(const MemoryWorkload& workload, const Design& design) {
    const MemoryTraffic& traffic = workload.traffic;
    const ControllerParameters& controller = workload.controller;
    const std::uint64_t batch = traffic.sources.front().injection.batch;
    const std::uint64_t busiest =
        ceil_div(batch * traffic.sources.size(), workload.memory.routers.size());
    const Bottleneck channel =
        bottleneck(design, channel_loads(design, demand_of(workload, design)));
    Bound bound{whole_cycles(channel.load), channel.name, holds_for(channel)};
    bound.raise({ceil_div(batch, traffic.outstanding) * controller.latency_cycles,
                 window_words(workload), "any network"});
    bound.raise({static_cast<Cycle>(static_cast<double>(busiest - 1) *
                                    controller.service_cycles(traffic.bytes)) +
                     controller.latency_cycles,
                 "the bandwidth of " + workload.memory.name, "any network"});
    return bound;
}

Bottleneck bottleneck(const MemoryWorkload& workload, const Design& design) {
    const MemoryTraffic& traffic = workload.traffic;
    const double requests = 1.0 / traffic.sources.front().flits;
    const double cores_per_controller = static_cast<double>(traffic.sources.size()) /
                                        static_cast<double>(workload.memory.routers.size());
    const auto lighter = [](const Bottleneck& one, const Bottleneck& other) {
        return one.load < other.load;
    };
    return std::max({bottleneck(design, channel_loads(design, workload.offered.value().demand)),
                     Bottleneck{requests * cores_per_controller *
                                    workload.controller.service_cycles(traffic.bytes),
                                "the bandwidth of " + workload.memory.name},
                     Bottleneck{requests * static_cast<double>(workload.controller.latency_cycles) /
                                    traffic.outstanding,
                                window_words(workload)}},
                    lighter);
}

}  // namespace cubenoc
