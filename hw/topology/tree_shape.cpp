#include "hw/topology/tree_shape.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "hw/base/require.hpp"
#include "hw/design/rates.hpp"

namespace cubenoc {
namespace {

/// The ways from one router to those of all members. Of two that are equally fast, the one is taken
/// that passes fewer other routers, whose slots other groups may need.
class Ways {
public:
    Ways(const Topology& topology, const std::set<RouterId>& targets, RouterId from,
         const std::function<unsigned(RouterId)>& trees_at = {}) {
        constexpr unsigned kRouterCycles = 2;
        using Reached = std::tuple<Length, RouterId, unsigned>;
        std::priority_queue<Reached, std::vector<Reached>, std::greater<>> nearest;
        nearest.emplace(Length{}, from, 0);
        for (std::size_t left = targets.size(); left > 0;) {
            const auto [length, router, edge_back] = nearest.top();
            nearest.pop();
            if (!found_.try_emplace(router, length.first, edge_back).second) {
                continue;
            }
            const bool target = targets.contains(router);
            left -= target ? 1 : 0;
            farthest_ = target ? router : farthest_;
            const unsigned toll = target ? 0 : 1 + (trees_at ? trees_at(router) : 0);
            for (const Edge& edge : topology.edges(router)) {
                if (edge.connected && !found_.contains(edge.peer)) {
                    const Cycle cycles =
                        kRouterCycles + crossing_cycles(edge.latency_cycles, edge.cycles_per_flit);
                    nearest.emplace(Length{length.first + cycles, length.second + toll}, edge.peer,
                                    edge.peer_edge);
                }
            }
        }
    }

    Cycle cycles_to(RouterId router) const { return found_.at(router).first; }
    unsigned edge_back(RouterId router) const { return found_.at(router).second; }
    RouterId farthest() const { return farthest_; }

private:
    /// Cycles, and the routers without a member together with the trees that they have.
    using Length = std::pair<Cycle, unsigned>;

    std::map<RouterId, std::pair<Cycle, unsigned>> found_;
    RouterId farthest_{};
};

/// The next guess is always the router that is nearest to all far ends found so far.
RouterId middle_of(const Topology& topology, const std::set<RouterId>& routers) {
    constexpr unsigned kMostGuesses = 6;
    std::map<RouterId, Cycle> least_radius;
    std::pair<Cycle, RouterId> best{kNever, RouterId{}};
    std::pair<Cycle, RouterId> guess{0, *routers.begin()};
    for (unsigned number = 0; number < kMostGuesses && guess.first < best.first; ++number) {
        const Ways from_guess(topology, routers, guess.second);
        best = std::min(best, {from_guess.cycles_to(from_guess.farthest()), guess.second});
        const Ways from_end(topology, routers, from_guess.farthest());
        guess.first = kNever;
        for (const RouterId router : routers) {
            Cycle& radius = least_radius[router];
            radius = std::max(radius, from_end.cycles_to(router));
            guess = std::min(guess, {radius, router});
        }
    }
    return best.second;
}

/// By router, its port towards the root.
using Links = std::map<RouterId, unsigned>;

Links given_links(const Topology& topology, const Tree& tree) {
    Links links;
    for (const PortId link : tree.links) {
        require_range("a router of a tree", index(link.router), 0, topology.routers() - 1);
        if (link.port >= topology.link_ports(link.router) || !topology.peer(link)) {
            refuse("a tree leaves router {} by port {}, which has no link",
                   topology.name(link.router), link.port);
        }
        if (!links.emplace(link.router, link.port).second) {
            refuse("a tree has two links from router {} towards its root",
                   topology.name(link.router));
        }
    }
    return links;
}

/// Those that the members' routers pass on their ways to `root`.
Links links_in_use(const Topology& topology, const std::set<RouterId>& routers, RouterId root,
                   const std::function<unsigned(RouterId)>& port_up) {
    Links used;
    for (RouterId router : routers) {
        Links way;
        while (router != root && !used.contains(router)) {
            const unsigned port = port_up(router);
            if (!way.emplace(router, port).second) {
                refuse("the links of a tree close a cycle at router {}", topology.name(router));
            }
            router = topology.peer({router, port}).value().router;
        }
        used.merge(way);
    }
    return used;
}

}  // namespace

void check_members(const Topology& topology, const Tree& tree) {
    if (tree.members.size() < 2) {
        refuse("a tree needs at least 2 members, and this one has {}", tree.members.size());
    }
    require_range("a member of a tree", index(tree.members.back()), 0, topology.cores() - 1);
    if (const auto twice = std::ranges::adjacent_find(tree.members); twice != tree.members.end()) {
        refuse("a tree has core {} as a member twice", *twice);
    }
    if (tree.root && !std::ranges::binary_search(tree.members, *tree.root)) {
        refuse("the root of a tree is core {}, which is none of its members", *tree.root);
    }
    if (tree.port >= topology.node().ports) {
        refuse("a tree uses port {} of its members, but node.ports is {}", tree.port,
               topology.node().ports);
    }
}

Tree completed(const Topology& topology, Tree tree,
               const std::function<unsigned(RouterId)>& trees_at) {
    std::ranges::sort(tree.members);
    check_members(topology, tree);
    std::set<RouterId> routers;
    for (const CoreId member : tree.members) {
        routers.insert(topology.router_of(member));
    }
    if (!tree.root) {
        tree.root = *std::ranges::find(tree.members, middle_of(topology, routers),
                                       [&](CoreId member) { return topology.router_of(member); });
    }
    const RouterId root = topology.router_of(*tree.root);
    const Links given = given_links(topology, tree);
    const Ways shortest(topology, given.empty() ? routers : std::set{root}, root, trees_at);
    const unsigned lanes = topology.link().lanes;
    const auto port_up = [&](RouterId router) {
        if (given.empty()) {
            return shortest.edge_back(router) * lanes + tree.port % lanes;
        }
        if (!given.contains(router)) {
            refuse("a tree has no link from router {} towards its root", topology.name(router));
        }
        return given.at(router);
    };
    tree.links.clear();
    for (const auto& [router, port] : links_in_use(topology, routers, root, port_up)) {
        tree.links.push_back({router, port});
    }
    return tree;
}

std::vector<RouterId> routers_of(const Topology& topology, const Tree& tree) {
    std::vector<RouterId> routers{topology.router_of(tree.root.value())};
    for (const PortId link : tree.links) {
        routers.push_back(link.router);
    }
    return routers;
}

}  // namespace cubenoc
