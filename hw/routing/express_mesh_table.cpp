// Routing on an express mesh: dimension order, with an express link wherever a packet has at least
// its length to go along the rim.
#include "hw/routing/tables.hpp"

namespace cubenoc {
namespace {

class ExpressMeshTable final : public DeclaredRouting {
public:
    explicit ExpressMeshTable(const Topology& topology)
        : topology_(topology), k_(topology.graph().host_radix.front()) {}

    RoutingNeeds needs() const override { return {}; }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .core = false, .input = false},
                .deadlock_proof = "dimensions are taken in rising order, and each in one direction",
                .table = true};
    }

    Route route(PortId input, const Header& header) const override {
        const std::array here{index(input.router) % k_, index(input.router) / k_};
        const std::array there{index(header.destination) % k_, index(header.destination) / k_};
        if (here == there) {
            return {};
        }
        const unsigned along = here[0] != there[0] ? 0 : 1;
        const unsigned across = 1 - along;
        const bool minus = here[along] > there[along];
        const unsigned hops = minus ? here[along] - there[along] : there[along] - here[along];
        const bool express = (here[across] == 0 || here[across] == k_ - 1) && hops >= k_ / 2;
        return {.ports = topology_.edge_ports(express ? 2 * across + (here[across] == 0 ? 1 : 0)
                                                      : 2 * along + (minus ? 1 : 0))};
    }

private:
    const Topology& topology_;
    unsigned k_;
};

}  // namespace

std::unique_ptr<Routing> express_mesh_table(const Topology& topology) {
    return std::make_unique<ExpressMeshTable>(topology);
}

}  // namespace cubenoc
