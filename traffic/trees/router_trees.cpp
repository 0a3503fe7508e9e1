#include "traffic/trees/router_trees.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "hw/design/credit_loop.hpp"
#include "hw/design/pipeline.hpp"
#include "hw/design/rates.hpp"
#include "hw/topology/tree_shape.hpp"
#include "traffic/collectives/job.hpp"
#include "traffic/collectives/searches.hpp"
#include "traffic/trees/packing.hpp"

namespace cubenoc::trees {
namespace {

/// Of a flit that goes down a tree, from one router to the next.
std::uint32_t hop_cycles(const Design& design, PortId link) {
    return body_stages(design.router) + crossing_cycles(design.topology->link(link));
}

/// A barrier's flits, like an all-reduce's, all go to the root and back.
bool goes_both_ways(CollectiveKind kind) {
    return !is_rooted(kind) && kind != CollectiveKind::allgather;
}

/// By router: its link towards the root.
using LinksUp = std::map<RouterId, PortId>;

/// Calls `visit` for each link between the router and the root.
void walk_up(const Topology& topology, const LinksUp& up, RouterId router,
             const std::function<void(PortId)>& visit) {
    for (auto at = up.find(router); at != up.end();
         at = up.find(topology.peer(at->second).value().router)) {
        visit(at->second);
    }
}

Forest measured(const Request& request, std::vector<Tree> trees) {
    const Topology& topology = request.topology();
    const RouterParameters& router = request.design.router;
    double most = static_cast<double>(ceil_div(trees.size(), topology.node().ports)) *
                  core_port_rate(topology).cycles_per_flit();
    Cycle depth = 0;
    std::map<std::uint32_t, double> loads;
    const auto carry = [&](PortId link, double flits) {
        const LinkParameters parameters = topology.link(link);
        // A slot has one buffer at each port, which may not cover the credit loop.
        const double loop = std::max(credit_loop(router, 0), credit_loop_over(router, parameters));
        most = std::max({most, flits * loop / router.buffer_flits,
                         loads[shared_channel(topology, link)] +=
                         flits * link_rate(parameters).cycles_per_flit()});
    };
    for (const Tree& tree : trees) {
        LinksUp up;
        for (const PortId link : tree.links) {
            up.emplace(link.router, link);
        }
        std::map<RouterId, double> members_below;
        for (const CoreId member : tree.members) {
            Cycle cycles = 0;
            walk_up(topology, up, topology.router_of(member), [&](PortId link) {
                cycles += hop_cycles(request.design, link);
                ++members_below[link.router];
            });
            depth = std::max(depth, cycles);
        }
        for (const PortId link : tree.links) {
            const double share = request.kind == CollectiveKind::allgather
                                     ? members_below[link.router] / request.ranks()
                                     : 0;
            carry(link, goes_both_ways(request.kind) ? 1 : share);
            carry(topology.peer(link).value(), 1 - share);
        }
    }
    const auto count = static_cast<double>(trees.size());
    return {std::move(trees), most / count, static_cast<double>(depth)};
}

/// Those of the tree, the root's first, and the switches that can be reached from them.
std::vector<RouterId> with_switches(const Topology& topology, const Tree& tree) {
    std::vector<RouterId> routers = routers_of(topology, tree);
    std::set<RouterId> known(routers.begin(), routers.end());
    for (std::size_t next = 0; next < routers.size() && routers.size() < kMostPackedRouters;
         ++next) {
        for (const Edge& edge : topology.edges(routers[next])) {
            if (edge.connected && topology.cores(edge.peer) == 0 &&
                known.insert(edge.peer).second) {
                routers.push_back(edge.peer);
            }
        }
    }
    return routers;
}

/// Its ranks are routers, and its connections the edges between them.
struct RouterOverlay {
    Overlay overlay;
    /// By Connection::pair: the first lane of the edge, at the child.
    std::vector<PortId> links;
};

RouterOverlay overlay_over(const Request& request, const std::vector<RouterId>& routers) {
    const Topology& topology = request.topology();
    const unsigned lanes = topology.link().lanes;
    std::map<RouterId, std::uint32_t> place_of;
    for (const RouterId router : routers) {
        place_of.emplace(router, place_of.size());
    }
    RouterOverlay all{{.flows = {Flow::outward}}};
    Overlay& overlay = all.overlay;
    std::map<std::uint32_t, std::uint32_t> resources;
    for (const RouterId router : routers) {
        std::vector<Connection>& parents = overlay.connections.front().emplace_back();
        for (PortId link{router}; link.port < topology.link_ports(router); link.port += lanes) {
            const std::optional<PortId> peer = topology.peer(link);
            if (!peer || peer->router == router || !place_of.contains(peer->router)) {
                continue;
            }
            const LinkParameters parameters = topology.link(link);
            const bool both_ways = goes_both_ways(request.kind);
            const double cycles_per_flit = link_rate(parameters).cycles_per_flit() *
                                           (both_ways && parameters.duplex == Duplex::half ? 2 : 1);
            const auto [resource, fresh] = resources.try_emplace(
                both_ways ? std::min(topology.channel(link), topology.channel(*peer))
                          : shared_channel(topology, link),
                resources.size());
            if (fresh) {
                overlay.resources.push_back({lanes, cycles_per_flit});
            }
            parents.push_back(
                {.parent = place_of.at(peer->router),
                 .pair = overlay.pairs++,
                 .latency_cycles = hop_cycles(request.design, link),
                 .cycles_per_flit = cycles_per_flit,
                 .resources = append_to_pool(overlay.pool, std::array{resource->second})});
            all.links.push_back(link);
        }
        overlay.near.push_back(static_cast<std::uint32_t>(parents.size()));
    }
    return all;
}

}  // namespace

Forest shallow_tree(const Request& request) {
    Tree tree{.members = request.mapping};
    if (is_rooted(request.kind)) {
        tree.root = request.mapping[request.root];
    }
    return measured(request, {completed(request.topology(), std::move(tree))});
}

Forest packed_forest(const Request& request, const Tree& shallow, unsigned count,
                     double cycles_per_flit) {
    constexpr double kMovesPerLink = 2000;
    constexpr double kMostMovesOfAForest = 2e6;
    const Topology& topology = request.topology();
    const std::vector<RouterId> routers = with_switches(topology, shallow);
    const RouterOverlay over = overlay_over(request, routers);
    const double moves = std::min(kMovesPerLink * count * static_cast<double>(routers.size()),
                                  kMostMovesOfAForest * Request::Searches::work_share(request));
    const Packing packing =
        pack(over.overlay, {.roots = std::vector<std::uint32_t>(count, 0),
                            .load_cycles = cycles_per_flit * count,
                            .moves = static_cast<std::uint64_t>(moves * request.effort()),
                            .seed = request.seed});
    std::vector<Tree> trees;
    std::vector<unsigned> uses(over.overlay.resources.size());
    for (const SpanningTree& spanning : packing.trees) {
        Tree tree{shallow.members, shallow.root,
                  static_cast<unsigned>(trees.size() % topology.node().ports)};
        for (std::uint32_t place = 1; place < routers.size(); ++place) {
            const Connection& connection = spanning.connection(place);
            PortId link = over.links[connection.pair];
            link.port +=
                uses[over.overlay.pool[connection.resources.first]]++ % topology.link().lanes;
            tree.links.push_back(link);
        }
        trees.push_back(completed(topology, std::move(tree)));
    }
    return measured(request, std::move(trees));
}

}  // namespace cubenoc::trees
