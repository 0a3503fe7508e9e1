#include "traffic/collectives/cuts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "hw/topology/endpoints.hpp"
#include "traffic/collectives/sizes.hpp"

namespace cubenoc {
namespace {

/// A collective's members in one region.
struct Inside {
    double members = 0;
    /// The bytes of their own chunks; in an alltoall, of those that one source has for them.
    double share = 0;
    bool root = false;
};

/// The bytes that must leave the region, and those that must enter it.
std::pair<double, double> must_cross(const Collective& collective, double members,
                                     const Inside& inside) {
    const auto bytes = static_cast<double>(collective.bytes);
    const double others = bytes - inside.share;
    if (inside.members == members) {
        return {0, 0};
    }
    switch (collective.kind) {
        case CollectiveKind::broadcast:
            return inside.root ? std::pair(bytes, 0.0) : std::pair(0.0, bytes);
        case CollectiveKind::reduce:
            return inside.root ? std::pair(0.0, bytes) : std::pair(bytes, 0.0);
        case CollectiveKind::scatter:
            return inside.root ? std::pair(others, 0.0) : std::pair(0.0, inside.share);
        case CollectiveKind::gather:
            return inside.root ? std::pair(0.0, others) : std::pair(inside.share, 0.0);
        case CollectiveKind::allgather:
            return {inside.share, others};
        case CollectiveKind::reducescatter:
            return {others, inside.share};
        case CollectiveKind::allreduce:
            return {bytes, bytes};
        case CollectiveKind::alltoall:
            return {inside.members * others, (members - inside.members) * inside.share};
        default:
            return {0, 0};
    }
}

std::uint64_t links_of(const Topology& topology, RouterId router) {
    return std::ranges::count(topology.edges(router), true, &Edge::connected) *
           topology.link().lanes;
}

Cut core_ports(const Topology& topology) {
    Cut cut{.region_of = [](CoreId core) { return index(core); },
            .name =
                [&topology](std::uint32_t number) {
                    return "the ports of " + endpoint_name(topology, CoreId{number});
                }};
    const NodeParameters& node = topology.node();
    for (std::uint32_t core = 0; core < topology.cores(); ++core) {
        // Beside a shared port, each core has a way in that is open to all cores of the node.
        const unsigned neighbours = topology.cores(topology.router_of(CoreId{core})) - 1;
        cut.regions.push_back({node.shared ? 1 + neighbours : node.ports,
                               node.shared ? 1 + std::min(neighbours, 1U) : node.ports});
    }
    cut.regions.resize(topology.endpoints(), {1, 1});
    return cut;
}

Cut around_nodes(const Topology& topology, bool shared_port) {
    Cut cut{.region_of =
                [&topology, shared_port](CoreId core) {
                    return shared_port && is_memory(topology, core)
                               ? topology.routers()
                               : index(topology.router_of(core));
                },
            .name =
                [&topology, shared_port](std::uint32_t router) {
                    return fmt::format("the {} of router {}", shared_port ? "shared port" : "links",
                                       topology.name(RouterId{router}));
                },
            .half_duplex = !shared_port && topology.link().duplex == Duplex::half};
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        const std::uint64_t capacity = shared_port ? 1 : links_of(topology, RouterId{router});
        cut.regions.push_back({capacity, capacity});
    }
    // Memories lie behind no shared port.
    cut.regions.emplace_back();
    return cut;
}

Cut bisection(const Topology& topology, unsigned dimension) {
    const Cube& cube = *topology.graph().cube;
    const unsigned k = cube.radix[dimension];
    const std::uint64_t capacity = std::uint64_t{topology.routers()} / k * topology.link().lanes *
                                   (cube.wraps && !cube.hypercube ? 2 : 1);
    return {.region_of =
                [&topology, &cube, dimension, k](CoreId core) {
                    return coordinate(cube, topology.router_of(core), dimension) < k / 2 ? 0U : 1U;
                },
            .name =
                [dimension](std::uint32_t /*half*/) {
                    return fmt::format("the bisection of dimension {}", dimension);
                },
            .regions = {{capacity, capacity}, {capacity, capacity}},
            .half_duplex = topology.link().duplex == Duplex::half};
}

}  // namespace

void Cut::add_flow(CoreId from, CoreId to, double bytes) {
    const std::uint32_t source = region_of(from);
    const std::uint32_t destination = region_of(to);
    if (source != destination) {
        regions[source].out_bytes += bytes;
        regions[destination].in_bytes += bytes;
    }
}

void Cut::add_collective(const Collective& collective, const Mapping& mapping) {
    const auto ranks = static_cast<std::uint32_t>(mapping.size());
    const std::uint32_t members = member_count(collective, ranks);
    const auto core_of = [&](std::uint32_t member) {
        return mapping[collective.members.empty() ? member : index(collective.members[member])];
    };
    if (!collective.sizes.empty()) {
        each_sized_pair(collective.sizes, members, [&](auto src, auto dst, std::uint64_t bytes) {
            add_flow(core_of(src), core_of(dst), static_cast<double>(bytes));
        });
        return;
    }
    const Collective shares{
        .kind = CollectiveKind::allgather, .bytes = collective.bytes, .chunks = members};
    std::map<std::uint32_t, Inside> insides;
    for (std::uint32_t member = collective.servers; member < members; ++member) {
        Inside& inside = insides[region_of(core_of(member))];
        inside.members += 1;
        inside.share += static_cast<double>(chunk_bytes(shares, members, member));
        inside.root = inside.root || member == collective.root;
    }
    for (const auto& [region, inside] : insides) {
        const auto [out, in] = must_cross(collective, members - collective.servers, inside);
        regions[region].out_bytes += out;
        regions[region].in_bytes += in;
    }
}

Bound Cut::bound(unsigned flit_bytes) const {
    double most = 0;
    std::uint32_t narrowest = 0;
    for (std::uint32_t number = 0; number < regions.size(); ++number) {
        const Region& region = regions[number];
        if (region.out_capacity == 0) {
            continue;
        }
        const double out = region.out_bytes / static_cast<double>(region.out_capacity * flit_bytes);
        const double in = region.in_bytes / static_cast<double>(region.in_capacity * flit_bytes);
        const double cycles = half_duplex ? out + in : std::max(out, in);
        if (cycles > most) {
            most = cycles;
            narrowest = number;
        }
    }
    return {whole_cycles(most), name(narrowest)};
}

std::vector<Cut> cuts_of(const Topology& topology) {
    std::vector<Cut> cuts{core_ports(topology)};
    if (topology.node().shared) {
        cuts.push_back(around_nodes(topology, true));
    }
    cuts.push_back(around_nodes(topology, false));
    const std::optional<Cube>& cube = topology.graph().cube;
    for (unsigned dimension = 0; cube && dimension < cube->radix.size(); ++dimension) {
        if (cube->radix[dimension] > 1) {
            cuts.push_back(bisection(topology, dimension));
        }
    }
    return cuts;
}

}  // namespace cubenoc
