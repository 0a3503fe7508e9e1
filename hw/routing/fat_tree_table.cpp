// Routing on a fat tree. The way up follows the two lowest digits of the destination host, so each
// link on the way down serves one host alone.
#include "hw/routing/tables.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

class FatTreeTable final : public DeclaredRouting {
public:
    explicit FatTreeTable(const Topology& topology)
        : topology_(topology),
          half_(topology.graph().host_radix.front()),
          tier_(2 * half_ * half_) {
        for (unsigned edge_switch = 0; edge_switch < tier_; ++edge_switch) {
            places_.push_back({edge_switch / half_, edge_switch % half_});
        }
        for (unsigned core = 0; core < topology.cores(RouterId{0}); ++core) {
            host_of_core_.push_back(core / topology.node().cores);
        }
        // The memories of an edge switch take the ways of its hosts in turn.
        for (unsigned memory = 0; memory < std::min(topology.memories(), kMaxPorts); ++memory) {
            host_of_core_.push_back(memory % half_);
        }
    }

    RoutingNeeds needs() const override { return {}; }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .input = false},
                .deadlock_proof = "every route climbs the tree and then descends",
                .table = true,
                .uniform_load = std::bind_front(&FatTreeTable::uniform_load, this)};
    }

    Route route(PortId input, const Header& header) const override {
        if (input.router == header.destination) {
            return {};
        }
        return {.ports = topology_.edge_ports(edge(index(input.router), header))};
    }

private:
    struct Place {
        unsigned pod;
        unsigned position;
    };

    double uniform_load(RouterId router, unsigned edge) const {
        const bool lower = index(router) < tier_ || (index(router) < 2 * tier_ && edge < half_);
        // The share of hosts outside an edge switch, or outside a pod.
        return 1 - 1.0 / (lower ? tier_ : 2 * half_);
    }

    unsigned edge(std::uint32_t router, const Header& header) const {
        if (router < tier_) {
            return host_of_core_[header.core];
        }
        const Place& target = places_[index(header.destination)];
        if (router >= 2 * tier_) {
            return target.pod;
        }
        return target.position + (places_[router - tier_].pod == target.pod ? 0 : half_);
    }

    const Topology& topology_;
    unsigned half_;
    /// Edge switches, and as many aggregation switches.
    unsigned tier_;
    std::vector<Place> places_;
    std::vector<unsigned> host_of_core_;
};

}  // namespace

std::unique_ptr<Routing> fat_tree_table(const Topology& topology) {
    return std::make_unique<FatTreeTable>(topology);
}

}  // namespace cubenoc
