// The path of the least link latency to each destination, on any graph. It has one class of VCs, so
// it is free of deadlock only where the graph makes it so.
#include <cubenoc/registry.hpp>

#include <queue>

#include "hw/routing/tables.hpp"

namespace cubenoc {
namespace {

/// By destination, the edge by which `from` sends. Of equally short paths, the one counts whose
/// last router but one is nearest to `from` and, among those, has the lowest number.
std::vector<std::uint8_t> first_edges(const Topology& topology, RouterId from) {
    using Reached = std::pair<Cycle, RouterId>;
    std::vector<std::uint8_t> first(topology.routers());
    std::vector<Cycle> cycles(topology.routers(), kNever);
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> queue;
    for (queue.emplace(cycles[index(from)] = 0, from); !queue.empty();) {
        const auto [so_far, router] = queue.top();
        queue.pop();
        const std::vector<Edge>& edges = topology.edges(router);
        for (std::uint8_t number = 0; so_far == cycles[index(router)] && number < edges.size();
             ++number) {
            const Edge& edge = edges[number];
            if (edge.connected && so_far + edge.latency_cycles < cycles[index(edge.peer)]) {
                queue.emplace(cycles[index(edge.peer)] = so_far + edge.latency_cycles, edge.peer);
                first[index(edge.peer)] = router == from ? number : first[index(router)];
            }
        }
    }
    return first;
}

class ShortestPaths final : public DeclaredRouting {
public:
    explicit ShortestPaths(const Topology& topology) : topology_(topology) {
        require_table_fits(topology);
        for (std::uint32_t router = 0; router < topology.routers(); ++router) {
            edges_.push_back(first_edges(topology, RouterId{router}));
        }
    }

    RoutingNeeds needs() const override { return {}; }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .core = false, .input = false}, .table = true};
    }

    Route route(PortId input, const Header& header) const override {
        if (input.router == header.destination || topology_.edges(input.router).empty()) {
            return {};
        }
        return {.ports =
                    topology_.edge_ports(edges_[index(input.router)][index(header.destination)])};
    }

private:
    const Topology& topology_;
    /// By router, from `first_edges`.
    std::vector<std::vector<std::uint8_t>> edges_;
};

const DefaultRegistration<RoutingBuilder> kShortest{
    "shortest", {[](const Topology& topology, const RoutingOptions& /*options*/) {
        return std::make_unique<ShortestPaths>(topology);
    }}};

}  // namespace
}  // namespace cubenoc
