// Routing on a BCube: correct the lowest digit that differs, through that level's switch.
#include "hw/routing/tables.hpp"

namespace cubenoc {
namespace {

class BcubeTable final : public DeclaredRouting {
public:
    explicit BcubeTable(const Topology& topology)
        : topology_(topology), servers_(topology.cores() / topology.node().cores) {}

    RoutingNeeds needs() const override { return {}; }

    RoutingProperties properties() const override {
        const double load = 1 - 1.0 / topology_.graph().host_radix.front();
        return {.reads = {.source = false, .core = false, .input = false},
                .deadlock_proof = "every route takes the levels in rising order",
                .table = true,
                .uniform_load = [load](RouterId /*router*/, unsigned /*edge*/) { return load; }};
    }

    Route route(PortId input, const Header& header) const override {
        if (input.router == header.destination) {
            return {};
        }
        // A server's digit at a level is the number of its edge at that level's switch.
        const std::vector<Edge>& target = topology_.edges(header.destination);
        const std::vector<Edge>& own = topology_.edges(input.router);
        if (index(input.router) >= servers_) {
            return {.ports = topology_.edge_ports(target[own.front().peer_edge].peer_edge)};
        }
        unsigned level = 0;
        while (own[level].peer_edge == target[level].peer_edge) {
            ++level;
        }
        return {.ports = topology_.edge_ports(level)};
    }

private:
    const Topology& topology_;
    std::uint32_t servers_;
};

}  // namespace

std::unique_ptr<Routing> bcube_table(const Topology& topology) {
    return std::make_unique<BcubeTable>(topology);
}

}  // namespace cubenoc
