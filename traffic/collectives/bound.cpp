#include "traffic/collectives/bound.hpp"

#include "hw/design/rates.hpp"
#include "hw/topology/floorplan.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/cuts.hpp"
#include "traffic/collectives/distances.hpp"
#include "traffic/collectives/job.hpp"
#include "traffic/collectives/sizes.hpp"
#include "traffic/collectives/transfer_bound.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace cubenoc {
namespace {

/// The cores of the members that have data.
Mapping worker_cores(const Collective& collective, const Mapping& mapping) {
    Mapping cores;
    for (const Rank rank : collective.members) {
        cores.push_back(mapping[index(rank)]);
    }
    if (cores.empty()) {
        cores = mapping;
    }
    cores.erase(cores.begin(), cores.begin() + collective.servers);
    return cores;
}

std::size_t count_nodes(const Topology& topology, const Mapping& cores) {
    std::set<RouterId> routers;
    for (const CoreId core : cores) {
        routers.insert(topology.router_of(core));
    }
    return routers.size();
}

/// Each element of an all-reduce is sent N - 1 times before anybody has its sum, and N - 1 times
/// after, unless the routers add. Where the cores of a node share a port, N counts nodes.
Bound allreduce_bound(const Topology& topology, const Mapping& mapping,
                      std::span<const Collective> collectives) {
    const bool shared = topology.node().shared;
    const auto senders = [&](const Mapping& cores) {
        return static_cast<double>(shared ? count_nodes(topology, cores) : cores.size());
    };
    double bytes = 0;
    for (const Collective& collective : collectives) {
        if (collective.kind == CollectiveKind::allreduce) {
            bytes += 2 * (senders(worker_cores(collective, mapping)) - 1) *
                     static_cast<double>(collective.bytes);
        }
    }
    const double ports =
        senders(mapping) * topology.node().ports / core_port_rate(topology).cycles_per_flit();
    return {whole_cycles(bytes / (ports * topology.link().flit_bytes)), "all injection ports"};
}

/// Each byte of an all-to-all crosses at least the links of a shortest path. On a regular cube the
/// bisection says as much.
Bound distance_bound(const Topology& topology, const Mapping& mapping,
                     std::span<const Collective> collectives) {
    constexpr std::uint64_t kMostSearchedChannels = 1U << 25U;
    if (is_regular_cube(topology.graph())) {
        return {};
    }
    Cut links = around_routers(topology);
    std::uint64_t searched = 0;
    for (const Collective& collective : collectives) {
        if (collective.kind != CollectiveKind::alltoall) {
            continue;
        }
        const Mapping cores = worker_cores(collective, mapping);
        const auto members = static_cast<std::uint32_t>(cores.size());
        // Of equal messages, none is smaller than this.
        const std::uint64_t equal = collective.bytes / kElementBytes / members * kElementBytes;
        for (std::size_t src = 0; src < members && searched < kMostSearchedChannels; ++src) {
            searched += topology.channels();
            const auto hops = topology.distances(topology.router_of(cores[src]));
            for (std::size_t dst = 0; dst < members; ++dst) {
                const std::uint64_t bytes =
                    collective.sizes.empty() ? equal : collective.sizes[src * members + dst];
                links.crossing_bytes +=
                    static_cast<double>(bytes) * hops[index(topology.router_of(cores[dst]))];
            }
        }
    }
    return links.bound(topology.link().flit_bytes);
}

struct FarPair {
    Cycle cycles = 0;
    CoreId from{};
    CoreId to{};
};

FarPair farthest_from(LoneFlitTimes& times, CoreId from, const Mapping& cores) {
    FarPair pair{0, from, from};
    for (const CoreId to : cores) {
        if (const Cycle cycles = to == from ? 0 : times.between(from, to); cycles > pair.cycles) {
            pair = {cycles, from, to};
        }
    }
    return pair;
}

/// Among many cores it looks only from the far end of the last pair found. That finds the true
/// diameter of every regular network, and else a lower bound on it.
FarPair farthest_pair(LoneFlitTimes& times, const Mapping& cores) {
    constexpr std::size_t kMostForAllPairs = 256;
    const bool all_pairs = cores.size() <= kMostForAllPairs;
    FarPair pair{0, cores.front(), cores.front()};
    for (std::size_t search = 0; search < (all_pairs ? cores.size() : 3); ++search) {
        const FarPair found = farthest_from(times, all_pairs ? cores[search] : pair.to, cores);
        if (found.cycles > pair.cycles) {
            pair = found;
        }
    }
    return pair;
}

/// Of the pairs that the collective has data for.
FarPair farthest_needed(LoneFlitTimes& times, const Collective& collective, const Mapping& cores) {
    if (is_rooted(collective.kind)) {
        return farthest_from(times, cores[collective.root], cores);
    }
    if (collective.sizes.empty()) {
        return farthest_pair(times, cores);
    }
    FarPair pair;
    each_sized_pair(collective.sizes, cores.size(), [&](auto src, auto dst, auto /*bytes*/) {
        if (const Cycle cycles = times.between(cores[src], cores[dst]); cycles > pair.cycles) {
            pair = {cycles, cores[src], cores[dst]};
        }
    });
    return pair;
}

Bound latency_bound(const Plan& plan) {
    LoneFlitTimes times(plan.design());
    Bound bound;
    // A training step repeats the same groups for every bucket.
    std::set<std::tuple<CoreId, std::size_t, CollectiveKind, std::uint32_t>> seen;
    for (const Collective& collective : plan.schedule().collectives) {
        const Mapping cores = worker_cores(collective, plan.mapping());
        if (!seen.emplace(cores.front(), cores.size(), collective.kind, collective.root).second) {
            continue;
        }
        const FarPair pair = farthest_needed(times, collective, cores);
        bound.raise(
            {pair.cycles, fmt::format("the latency between cores {} and {}", pair.from, pair.to)});
    }
    return bound;
}

}  // namespace

Cycle whole_cycles(double cycles) { return static_cast<Cycle>(std::ceil(cycles * (1 - 1e-12))); }

Bound volume_bound(const Topology& topology, const Mapping& mapping,
                   std::span<const Collective> collectives, Routers routers) {
    Bound bound =
        routers == Routers::kForward ? allreduce_bound(topology, mapping, collectives) : Bound();
    for (Cut& cut : cuts_of(topology, mapping)) {
        for (const Collective& collective : collectives) {
            cut.add_collective(collective, mapping);
        }
        bound.raise(cut.bound(topology.link().flit_bytes));
    }
    bound.raise(distance_bound(topology, mapping, collectives));
    return bound;
}

double least_cycles_per_flit(const Request& request, Routers routers) {
    const std::uint64_t flits = std::uint64_t{request.ranks()} << 16U;
    const Collective large{.kind = request.kind,
                           .bytes = flits * request.topology().link().flit_bytes,
                           .root = request.root};
    return static_cast<double>(
               volume_bound(request.topology(), request.mapping, {&large, 1}, routers).cycles) /
           static_cast<double>(flits);
}

double least_cycles_of_any(const Request& request) {
    const bool shares = request.kind != CollectiveKind::broadcast &&
                        request.kind != CollectiveKind::reduce &&
                        request.kind != CollectiveKind::allreduce;
    const std::uint64_t flit_each =
        std::uint64_t{shares ? request.ranks() : 1} * request.topology().link().flit_bytes;
    const Collective collective{
        .kind = request.kind, .bytes = std::max(request.bytes, flit_each), .root = request.root};
    LoneFlitTimes times(request.design);
    return static_cast<double>(
        std::max(volume_bound(request.topology(), request.mapping, {&collective, 1}).cycles,
                 farthest_from(times, request.mapping[request.root], request.mapping).cycles));
}

bool has_work_beside_collectives(const Schedule& schedule) {
    return std::ranges::any_of(schedule.transfers, [](const Transfer& transfer) {
        return is_message(transfer) ? transfer.op == Op::send : transfer.delay_cycles > 0;
    });
}

Bound lower_bound(const Plan& plan) {
    const Schedule& schedule = plan.schedule();
    Bound bound{0, "nothing, as no data has to move"};
    if (!schedule.collectives.empty()) {
        bound.raise(volume_bound(*plan.design().topology, plan.mapping(), schedule.collectives,
                                 ability_of(plan.design())));
        bound.raise(latency_bound(plan));
    }
    const auto has_servers = [](const Collective& collective) { return collective.servers > 0; };
    if (schedule.collectives.empty() || std::ranges::any_of(schedule.collectives, has_servers) ||
        has_work_beside_collectives(schedule)) {
        bound.raise(transfer_bound(plan));
    }
    return bound;
}

}  // namespace cubenoc
