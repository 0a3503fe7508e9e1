// The table that is generated for a graph of no known structure.
#include "hw/base/bits.hpp"
#include "hw/routing/tables.hpp"
#include "hw/routing/up_down.hpp"
#include "hw/topology/endpoints.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Each class makes the table larger and leaves the others fewer VCs.
constexpr unsigned kMaxTableClasses = 8;

class UpDownTable final : public DeclaredRouting {
public:
    UpDownTable(const Topology& topology, UpDownPlan plan)
        : topology_(topology), plan_(std::move(plan)), routers_(topology.routers()) {
        const std::vector<std::uint32_t> rank = up_down_ranks(topology);
        for (std::uint32_t number = 0; number < topology.routers(); ++number) {
            const RouterId router{number};
            reads_core_ = reads_core_ || endpoints_at(topology, router) > 1;
            const std::vector<Edge>& edges = topology.edges(router);
            for (unsigned edge = 0; edge < edges.size(); ++edge) {
                const RouterId peer = edges[edge].peer;
                routers_[number].parallel_ports.push_back(ports_towards(topology, router, peer));
                if (edges[edge].connected && rank[index(peer)] < rank[number]) {
                    routers_[number].up_ports |= topology.edge_ports(edge);
                }
            }
        }
    }

    RoutingNeeds needs() const override { return {.classes = plan_.classes}; }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .core = reads_core_},
                .deadlock_proof =
                    "within a class, every route first nears one root router and then leaves it",
                .table = true};
    }

    Route route(PortId input, const Header& header) const override {
        const Ports& here = routers_[index(input.router)];
        const unsigned leg = 2 * header.vc_class + ((here.up_ports >> input.port) & 1U);
        const std::size_t core = index(endpoint_at(topology_, header.destination, header.core));
        const std::uint8_t edge =
            plan_.edges[(core * routers_.size() + index(input.router)) * 2 * plan_.classes + leg];
        if (edge == UpDownPlan::kNoEdge) {
            return {};
        }
        const PortMask ports = here.parallel_ports[edge];
        const unsigned next = leg_after(leg, (ports & here.up_ports) == 0);
        return {.ports = ports, .vc_class = static_cast<std::uint8_t>(next / 2)};
    }

private:
    struct Ports {
        PortMask up_ports = 0;
        /// For each edge, the ports of all edges to the same neighbour.
        std::vector<PortMask> parallel_ports;
    };

    const Topology& topology_;
    UpDownPlan plan_;
    std::vector<Ports> routers_;
    /// Some router has several endpoints, and each has routes of its own.
    bool reads_core_ = false;
};

}  // namespace

std::unique_ptr<Routing> up_down_table(const Topology& topology, unsigned max_classes) {
    require_table_fits(topology);
    UpDownPlan plan = plan_up_down(topology, 1);
    for (unsigned classes = 2; classes <= std::min(max_classes, kMaxTableClasses); ++classes) {
        UpDownPlan wider = plan_up_down(topology, classes);
        // Once routes are minimal, a class must take a fifth off the busiest link to pay its way.
        if (plan.minimal && 5 * wider.peak_load >= 4 * plan.peak_load) {
            break;
        }
        plan = std::move(wider);
    }
    return std::make_unique<UpDownTable>(topology, std::move(plan));
}

}  // namespace cubenoc
