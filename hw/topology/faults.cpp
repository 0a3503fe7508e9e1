#include "hw/topology/faults.hpp"

#include <cubenoc/random.hpp>
#include <set>

#include "hw/base/require.hpp"

namespace cubenoc {
namespace {

/// Apart from the streams of traffic, so that the same chip can run any workload.
constexpr std::uint64_t kRouterFaultStream = std::uint64_t{0xfa01} << 32U;
constexpr std::uint64_t kLinkFaultStream = std::uint64_t{0xfa02} << 32U;

class FaultMaker {
public:
    FaultMaker(Graph& graph, bool one_way)
        : graph_(graph),
          one_way_(one_way && graph.cube && graph.cube->wraps),
          visited_(graph.routers.size()) {}

    void disable_listed(const Faults& faults) {
        for (const RouterPair& link : faults.links) {
            require_link(link);
        }
        for (const RouterId router : faults.nodes) {
            disable_hosts(existing("topology.disabled_nodes", router));
        }
        for (const RouterId router : faults.routers) {
            disable_router(existing("topology.disabled_routers", router));
        }
        for (const auto& [a, b] : faults.links) {
            disable_link(std::minmax(a, b));
        }
    }

    void draw_routers(unsigned count, Random random) {
        std::vector<RouterId> candidates = working_routers(graph_);
        auto with_hosts = std::ranges::count_if(
            graph_.routers, [](const GraphRouter& router) { return router.hosts > 0; });
        const std::set memories(graph_.memories.begin(), graph_.memories.end());
        draw("topology.random_disabled_routers", count, candidates, random, [&](RouterId router) {
            const int hosts = at(router).hosts > 0 ? 1 : 0;
            if (memories.contains(router) || with_hosts == hosts ||
                !stay_joined(neighbours(router), router, std::nullopt)) {
                return false;
            }
            with_hosts -= hosts;
            disable_router(router);
            return true;
        });
    }

    void draw_links(unsigned count, Random random) {
        std::vector<RouterPair> candidates;
        for (const RouterId router : working_routers(graph_)) {
            for (const RouterId peer : neighbours(router)) {
                if (router < peer) {
                    candidates.emplace_back(router, peer);
                }
            }
        }
        draw("topology.random_disabled_links", count, candidates, random, [&](RouterPair link) {
            const bool spare = stay_joined({link.first, link.second}, link.first, link.second);
            if (spare) {
                disable_link(link);
            }
            return spare;
        });
    }

private:
    GraphRouter& at(RouterId router) { return graph_.routers[index(router)]; }

    RouterId existing(std::string_view key, RouterId router) const {
        if (index(router) >= graph_.routers.size()) {
            refuse("{} is wrong; it names router {}, but the routers of the {} are 0 to {}", key,
                   router, graph_.description, graph_.routers.size() - 1);
        }
        return router;
    }

    void require_link(RouterPair link) {
        constexpr std::string_view kKey = "topology.disabled_links";
        const std::set<RouterId> peers = neighbours(existing(kKey, link.first));
        if (!peers.contains(existing(kKey, link.second))) {
            refuse("{} is wrong; the {} has no link between routers {} and {}, counted from 0",
                   kKey, graph_.description, link.first, link.second);
        }
    }

    std::set<RouterId> neighbours(RouterId router) {
        std::set<RouterId> peers;
        for (const Edge& edge : at(router).edges) {
            if (edge.connected) {
                peers.insert(edge.peer);
            }
        }
        return peers;
    }

    void disable_hosts(RouterId router) {
        at(router).disabled_hosts += std::exchange(at(router).hosts, 0);
    }

    void cut(Edge& edge) {
        edge.connected = false;
        at(edge.peer).edges.at(edge.peer_edge).connected = false;
    }

    void disable_router(RouterId router) {
        disable_hosts(router);
        at(router).disabled = true;
        for (Edge& edge : at(router).edges) {
            if (edge.connected) {
                cut(edge);
            }
        }
    }

    void disable_link(RouterPair link) {
        if (neighbours(link.first).contains(link.second)) {
            graph_.disabled_links.push_back(link);
        }
        for (Edge& edge : at(link.first).edges) {
            if (edge.connected && edge.peer == link.second) {
                cut(edge);
            }
        }
    }

    /// Whether `routers` reach each other without `router` or, if there is a `peer`, without the
    /// links between those two.
    bool stay_joined(const std::set<RouterId>& routers, RouterId router,
                     std::optional<RouterId> peer) {
        const auto lost = [&](RouterId from, RouterId to) {
            return peer ? std::minmax(from, to) == std::minmax(router, *peer) : to == router;
        };
        const auto reaches_all = [&](RouterId start) { return reaches(start, routers, lost); };
        return one_way_ ? std::ranges::all_of(routers, reaches_all)
                        : routers.empty() || reaches_all(*routers.begin());
    }

    /// The routers are close together, so the search rarely goes far. What holds for the edges in
    /// the + direction, which have even numbers, holds for the others too.
    template <class Lost>
    bool reaches(RouterId start, std::set<RouterId> routers, const Lost& lost) {
        ++search_;
        std::vector<RouterId> queue;
        const auto reach = [&](RouterId reached) {
            if (std::exchange(visited_[index(reached)], search_) != search_) {
                routers.erase(reached);
                queue.push_back(reached);
            }
        };
        reach(start);
        for (std::size_t next = 0; next < queue.size() && !routers.empty(); ++next) {
            const RouterId from = queue[next];
            const std::vector<Edge>& edges = at(from).edges;
            for (std::size_t number = 0; number < edges.size(); number += one_way_ ? 2 : 1) {
                if (edges[number].connected && !lost(from, edges[number].peer)) {
                    reach(edges[number].peer);
                }
            }
        }
        return routers.empty();
    }

    /// A router that holds the others together may become spare when another has gone, so the
    /// candidates are tried again for as long as that helps.
    template <class Part, class Remove>
    void draw(std::string_view key, unsigned count, std::vector<Part>& candidates, Random random,
              const Remove& remove) {
        if (count > candidates.size()) {
            refuse("{} is {}; the {} has only {} that work", key, count, graph_.description,
                   candidates.size());
        }
        random.shuffle(candidates);
        unsigned left = count;
        const auto take = [&](const Part& part) {
            const bool taken = left > 0 && remove(part);
            left -= taken ? 1 : 0;
            return taken;
        };
        while (left > 0) {
            if (std::erase_if(candidates, take) == 0) {
                refuse(
                    "{} is {}; the {} can lose only {} beside its other disabled parts, and still "
                    "connect its cores",
                    key, count, graph_.description, count - left);
            }
        }
    }

    Graph& graph_;
    bool one_way_;
    /// By router: the last search that has reached it.
    std::vector<std::uint32_t> visited_;
    std::uint32_t search_ = 0;
};

/// " with 2 routers and 1 link disabled"
std::string fault_words(const Faults& faults) {
    std::vector<std::string> parts;
    for (const auto& [count, noun] : {std::pair(faults.routers.size(), "router"),
                                      {faults.links.size(), "link"},
                                      {faults.nodes.size(), "node"}}) {
        if (count > 0) {
            parts.push_back(fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s"));
        }
    }
    std::string words;
    for (const std::string& part : parts) {
        words += (words.empty() ? " with " : &part == &parts.back() ? " and " : ", ") + part;
    }
    return words.empty() ? words : words + " disabled";
}

}  // namespace

void disable(Graph& graph, const Faults& faults) {
    FaultMaker maker(graph, faults.one_way);
    maker.disable_listed(faults);
    if (faults.random_routers > 0) {
        maker.draw_routers(faults.random_routers, Random(faults.seed, kRouterFaultStream));
    }
    if (faults.random_links > 0) {
        maker.draw_links(faults.random_links, Random(faults.seed, kLinkFaultStream));
    }
    std::ranges::sort(graph.disabled_links);
    if (!graph.description.empty()) {
        graph.description += fault_words(faults_of(graph));
    }
}

std::vector<RouterId> working_routers(const Graph& graph) {
    std::vector<RouterId> routers;
    for (std::uint32_t router = 0; router < graph.routers.size(); ++router) {
        if (!graph.routers[router].disabled) {
            routers.push_back(RouterId{router});
        }
    }
    return routers;
}

Faults faults_of(const Graph& graph) {
    Faults faults{.links = graph.disabled_links};
    for (std::uint32_t number = 0; number < graph.routers.size(); ++number) {
        const GraphRouter& router = graph.routers[number];
        if (router.disabled || router.disabled_hosts > 0) {
            (router.disabled ? faults.routers : faults.nodes).push_back(RouterId{number});
        }
    }
    return faults;
}

}  // namespace cubenoc
