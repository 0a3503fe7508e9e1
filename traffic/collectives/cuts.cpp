#include "traffic/collectives/cuts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "hw/design/rates.hpp"
#include "hw/topology/connectivity.hpp"
#include "hw/topology/endpoints.hpp"
#include "hw/topology/floorplan.hpp"
#include "io/words.hpp"
#include "traffic/collectives/narrow_cuts.hpp"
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

Cut core_ports(const Topology& topology) {
    Cut cut{.region_of = [](CoreId core) { return index(core); },
            .name =
                [&topology](std::uint32_t number) {
                    return "the ports of " + endpoint_name(topology, CoreId{number});
                }};
    const NodeParameters& node = topology.node();
    const double ports = node.ports / core_port_rate(topology).cycles_per_flit();
    for (std::uint32_t core = 0; core < topology.cores(); ++core) {
        // Beside a shared port, each core has a way in that is open to all cores of the node.
        const unsigned neighbours =
            node.shared ? topology.cores(topology.router_of(CoreId{core})) - 1 : 0;
        cut.regions.push_back({ports + neighbours, ports + std::min(neighbours, 1U)});
    }
    cut.regions.resize(topology.endpoints(), {1, 1});
    return cut;
}

Cut shared_ports(const Topology& topology) {
    const double port = 1 / core_port_rate(topology).cycles_per_flit();
    Cut cut{.region_of =
                [&topology](CoreId core) {
                    return is_memory(topology, core) ? topology.routers()
                                                     : index(topology.router_of(core));
                },
            .name =
                [&topology](std::uint32_t router) {
                    return "the shared port of router " + topology.name(RouterId{router});
                },
            .regions = std::vector<Cut::Region>(topology.routers(), {port, port})};
    // Memories lie behind no shared port.
    cut.regions.emplace_back();
    return cut;
}

/// Regions of routers, whose capacities are those of the links between them.
Cut of_routers(const Topology& topology, std::vector<std::uint32_t> region_of_router,
               std::function<std::string(std::uint32_t)> name, std::string name_of_all = {}) {
    std::vector<Cut::Region> regions(std::ranges::max(region_of_router) + 1);
    const unsigned lanes = topology.link().lanes;
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        const std::vector<Edge>& edges = topology.edges(RouterId{router});
        for (unsigned edge = 0; edge < edges.size(); ++edge) {
            if (edges[edge].connected &&
                region_of_router[index(edges[edge].peer)] != region_of_router[router]) {
                const LinkParameters link = topology.link({RouterId{router}, edge * lanes});
                const double capacity = lanes / link_rate(link).cycles_per_flit();
                Cut::Region& region = regions[region_of_router[router]];
                region.in_capacity = region.out_capacity += capacity;
                region.shared_capacity += link.duplex == Duplex::half ? capacity : 0;
            }
        }
    }
    return {.region_of = [&topology, of = std::move(region_of_router)](
                             CoreId core) { return of[index(topology.router_of(core))]; },
            .name = std::move(name),
            .regions = std::move(regions),
            .name_of_all = std::move(name_of_all)};
}

/// Between the tiles of a cube below `tile` along a dimension, and the others.
Cut plane(const Topology& topology, unsigned dimension, unsigned tile, std::string name) {
    std::vector<std::uint32_t> side;
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        side.push_back(tile_of(*topology.graph().cube, RouterId{router}, dimension) < tile ? 0 : 1);
    }
    return of_routers(topology, std::move(side),
                      [name = std::move(name)](std::uint32_t /*side*/) { return name; });
}

void add_planes(const Topology& topology, unsigned dimension, std::vector<Cut>& cuts) {
    const Cube& cube = *topology.graph().cube;
    const unsigned k = cube.radix[dimension];
    // Of the borders between dies, the one nearest to the middle has the most traffic.
    if (const unsigned dies = cube.dies.empty() ? 1 : cube.dies[dimension]; dies > 1) {
        cuts.push_back(plane(topology, dimension, k / dies * (dies / 2),
                             fmt::format("the die links across dimension {}", dimension)));
    }
    if (k > 1) {
        cuts.push_back(plane(topology, dimension, k / 2,
                             fmt::format("the bisection of dimension {}", dimension)));
    }
}

Cut around_dies(const Topology& topology) {
    const std::vector<std::vector<RouterId>> dies = connected_parts(topology, false);
    // Region 0 has what lies on no die with cores.
    std::vector<std::uint32_t> die_of(topology.routers());
    std::vector<RouterId> first_router{RouterId{}};
    for (const std::vector<RouterId>& die : dies) {
        for (const RouterId router : die) {
            die_of[index(router)] = static_cast<std::uint32_t>(first_router.size());
        }
        first_router.push_back(die.front());
    }
    return of_routers(
        topology, std::move(die_of),
        [&topology, first_router](std::uint32_t die) {
            return die == 0
                       ? "the links of the dies without cores"
                       : "the links of the die with router " + topology.name(first_router[die]);
        },
        "all links between dies");
}

Cut between_sides(const Topology& topology, std::vector<std::uint32_t> side) {
    const auto ones = static_cast<std::uint32_t>(std::ranges::count(side, 1));
    const std::uint32_t smaller = 2 * ones <= side.size() ? 1 : 0;
    std::string name = fmt::format("the links round router {} and {} beside it",
                                   topology.name(RouterId{static_cast<std::uint32_t>(
                                       std::ranges::find(side, smaller) - side.begin())}),
                                   counted(std::ranges::count(side, smaller) - 1, "other"));
    return of_routers(topology, std::move(side),
                      [name = std::move(name)](std::uint32_t /*side*/) { return name; });
}

}  // namespace

void Cut::add_flow(CoreId from, CoreId to, double bytes) {
    const std::uint32_t source = region_of(from);
    const std::uint32_t destination = region_of(to);
    if (source != destination) {
        regions[source].out_bytes += bytes;
        regions[destination].in_bytes += bytes;
        crossing_bytes += bytes;
    }
}

void Cut::add_multicast(CoreId from, const Mapping& to, double bytes) {
    std::set<std::uint32_t> reached{region_of(from)};
    for (const CoreId core : to) {
        if (reached.insert(region_of(core)).second) {
            regions[region_of(core)].in_bytes += bytes;
            crossing_bytes += bytes;
        }
    }
    regions[region_of(from)].out_bytes += reached.size() > 1 ? bytes : 0;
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
    double all_out = 0;
    double all_in = 0;
    for (const auto& [region, inside] : insides) {
        const auto [out, in] = must_cross(collective, members - collective.servers, inside);
        regions[region].out_bytes += out;
        regions[region].in_bytes += in;
        all_out += out;
        all_in += in;
    }
    // Each element of an all-reduce crosses K - 1 times before one of K regions has its sum, and
    // K - 1 times after.
    crossing_bytes += collective.kind == CollectiveKind::allreduce
                          ? 2 * static_cast<double>((insides.size() - 1) * collective.bytes)
                          : std::max(all_out, all_in);
}

Bound Cut::bound(unsigned flit_bytes) const {
    double most = 0;
    std::uint32_t narrowest = 0;
    double all_capacity = 0;
    for (std::uint32_t number = 0; number < regions.size(); ++number) {
        const Region& region = regions[number];
        if (region.out_capacity == 0) {
            continue;
        }
        all_capacity += region.out_capacity - region.shared_capacity / 2;
        const double both = region.out_capacity + region.in_capacity - region.shared_capacity;
        const double cycles =
            std::max({region.out_bytes / (region.out_capacity * flit_bytes),
                      region.in_bytes / (region.in_capacity * flit_bytes),
                      (region.out_bytes + region.in_bytes) / (both * flit_bytes)});
        if (cycles > most) {
            most = cycles;
            narrowest = number;
        }
    }
    Bound bound{whole_cycles(most), name(narrowest)};
    if (!name_of_all.empty() && all_capacity > 0) {
        bound.raise({whole_cycles(crossing_bytes / (all_capacity * flit_bytes)), name_of_all});
    }
    return bound;
}

Cut around_routers(const Topology& topology) {
    std::vector<std::uint32_t> own(topology.routers());
    std::iota(own.begin(), own.end(), 0);
    return of_routers(
        topology, std::move(own),
        [&topology](std::uint32_t router) {
            return "the links of router " + topology.name(RouterId{router});
        },
        "all links together");
}

std::vector<Cut> cuts_of(const Topology& topology, const Mapping& mapping) {
    std::vector<Cut> cuts{core_ports(topology)};
    if (topology.node().shared) {
        cuts.push_back(shared_ports(topology));
    }
    cuts.push_back(around_routers(topology));
    const std::optional<Cube>& cube = topology.graph().cube;
    for (unsigned dimension = 0; cube && dimension < cube->radix.size(); ++dimension) {
        add_planes(topology, dimension, cuts);
    }
    if (has_die_links(topology.graph())) {
        cuts.push_back(around_dies(topology));
    }
    if (!is_regular_cube(topology.graph())) {
        for (std::vector<std::uint32_t>& side : narrow_cuts(topology, mapping)) {
            cuts.push_back(between_sides(topology, std::move(side)));
        }
    }
    return cuts;
}

}  // namespace cubenoc
