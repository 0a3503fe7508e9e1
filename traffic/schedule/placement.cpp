#include "traffic/schedule/placement.hpp"

#include "hw/topology/endpoints.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/pools.hpp"
#include "traffic/schedule/structure.hpp"

#include <bit>

namespace cubenoc {
namespace {

void check_rank_count(const Schedule& schedule, const Topology& topology, const Mapping& mapping) {
    const bool plain = schedule.collectives.empty();
    const std::size_t room = std::min<std::size_t>(mapping.size(), most_ranks(schedule, topology));
    for (TransferId id = 0; plain && id < schedule.transfers.size(); ++id) {
        const Rank highest = highest_rank(schedule, schedule.transfers[id]);
        if (index(highest) >= room) {
            refuse_transfer(schedule, id, "there is no rank {}: the {} runs {} ranks, 0 to {}",
                            highest, topology.graph().description, room, room - 1);
        }
    }
    if (schedule.ranks > most_ranks(schedule, topology)) {
        refuse_schedule(schedule, "the schedule is for {} ranks, but the {} has {} cores",
                        schedule.ranks, topology.graph().description, topology.cores());
    }
    if (plain ? schedule.ranks > mapping.size() : schedule.ranks != mapping.size()) {
        refuse_schedule(schedule, "the schedule is for {} ranks, but the mapping places {}",
                        schedule.ranks, mapping.size());
    }
}

void check_path(const Schedule& schedule, const Topology& topology, const Mapping& mapping,
                TransferId id) {
    const Transfer& transfer = schedule.transfers[id];
    const std::span<const Waypoint> way = path(schedule, transfer);
    if (way.size() > kMaxRouteHops + 1) {
        refuse_transfer(schedule, id, "its path has {} links; the limit is {}", way.size() - 1,
                        kMaxRouteHops);
    }
    for (const Waypoint& point : way) {
        if (index(point.router) >= topology.routers()) {
            refuse_transfer(schedule, id, "its path has router {}; the {} has routers 0 to {}",
                            point.router, topology.graph().description, topology.routers() - 1);
        }
    }
    const RouterId from = topology.router_of(mapping[index(transfer.src)]);
    const RouterId to = topology.router_of(mapping[index(transfer.dst)]);
    if (way.front().router != from || way.back().router != to) {
        refuse_transfer(schedule, id,
                        "its path leads from router {} to {}, but its ranks are on {} and {}",
                        way.front().router, way.back().router, from, to);
    }
    if (way.size() > 1 && from == to) {
        refuse_transfer(schedule, id, "its path leaves router {}, on which both ranks are", from);
    }
    for (std::size_t hop = 0; hop + 1 < way.size(); ++hop) {
        const RouterId next = way[hop + 1].router;
        const int links = std::popcount(links_between(topology, way[hop].router, next));
        if (links == 0) {
            refuse_transfer(schedule, id,
                            "its path goes from router {} to {}, but the {} has no such link",
                            way[hop].router, next, topology.graph().description);
        }
        if (way[hop].lane != kAny && way[hop].lane >= links) {
            refuse_transfer(schedule, id,
                            "it takes lane {} from router {} to {}, which has lanes 0 to {}",
                            way[hop].lane, way[hop].router, next, links - 1);
        }
        if (way[hop].vc_class != kAny && way[hop].vc_class >= kMaxVcs) {
            refuse_transfer(schedule, id, "its path has class {}; it must be from 0 to {}",
                            way[hop].vc_class, kMaxVcs - 1);
        }
    }
}

}  // namespace

PortMask links_between(const Topology& topology, RouterId from, RouterId to) {
    PortMask links = 0;
    const std::vector<Edge>& edges = topology.edges(from);
    for (unsigned edge = 0; edge < edges.size(); ++edge) {
        if (edges[edge].connected && edges[edge].peer == to) {
            links |= topology.edge_ports(edge);
        }
    }
    return links;
}

unsigned lane_port(PortMask links, unsigned lane) {
    for (unsigned skipped = 0; skipped < lane; ++skipped) {
        links &= links - 1;
    }
    return std::countr_zero(links);
}

std::string mapping_fault(const Topology& topology, const Mapping& mapping) {
    std::vector<bool> taken(topology.cores());
    for (const CoreId core : mapping) {
        if (index(core) >= topology.cores()) {
            return fmt::format("has core {}, but the {} has cores 0 to {}", core,
                               topology.graph().description, topology.cores() - 1);
        }
        if (taken[index(core)]) {
            return fmt::format("puts two ranks on core {}", core);
        }
        taken[index(core)] = true;
    }
    return {};
}

std::uint32_t most_ranks(const Schedule& schedule, const Topology& topology) {
    return schedule.collectives.empty() && !schedule.conflict_free ? topology.endpoints()
                                                                   : topology.cores();
}

void check_placement(const Schedule& schedule, const Topology& topology, const Mapping& mapping) {
    check_rank_count(schedule, topology, mapping);
    // A memory's rank is its own number.
    Mapping cores = mapping;
    while (cores.size() > topology.cores() && cores.size() <= topology.endpoints() &&
           index(cores.back()) + 1 == cores.size()) {
        cores.pop_back();
    }
    if (const std::string fault = mapping_fault(topology, cores); !fault.empty()) {
        refuse_schedule(schedule, "the mapping {}", fault);
    }
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        const Transfer& transfer = schedule.transfers[id];
        const auto check_port = [&](Rank rank, std::uint8_t port) {
            if (port != kAny && port >= topology.node().ports) {
                refuse_transfer(schedule, id, "it uses port {}, but node.ports is {}", port,
                                topology.node().ports);
            }
            if (port != kAny && port >= endpoint_ports(topology, mapping[index(rank)])) {
                refuse_transfer(schedule, id, "it uses port {} of a memory, which has only port 0",
                                port);
            }
        };
        check_port(transfer.src, transfer.src_port);
        each_destination(schedule, transfer,
                         [&](Rank rank) { check_port(rank, transfer.dst_port); });
        if (transfer.path.size > 0) {
            check_path(schedule, topology, mapping, id);
        }
        const RouterId intermediate = schedule.draws.empty()
                                          ? RouterId{}
                                          : schedule.draws[id].intermediate.value_or(RouterId{});
        if (index(intermediate) >= topology.routers()) {
            refuse_transfer(schedule, id, "intermediate is {}; the {} has routers 0 to {}",
                            intermediate, topology.graph().description, topology.routers() - 1);
        }
    }
}

}  // namespace cubenoc
