// Minimal routing on a dragonfly: to the router that has the link to the destination's group, over
// that link, and on to the destination. The global link and the hop behind it are in class 1.
#include <cubenoc/registry.hpp>

#include "hw/routing/tables.hpp"
#include "hw/topology/families.hpp"

namespace cubenoc {
namespace {

class DragonflyTable : public DeclaredRouting {
public:
    explicit DragonflyTable(const Topology& topology)
        : topology_(topology),
          members_(topology.graph().host_radix[1]),
          global_links_((topology.graph().host_radix[2] - 1) / members_) {}

    RoutingNeeds needs() const override { return {.classes = 2}; }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .core = false},
                .deadlock_proof =
                    "every route takes at most a local link of class 0, a global link, and a local "
                    "link of class 1, in this order",
                .table = true,
                .uniform_load = std::bind_front(&DragonflyTable::uniform_load, this)};
    }

    Route route(PortId input, const Header& header) const override {
        if (input.router == header.destination) {
            return {};
        }
        const std::uint32_t group = index(input.router) / members_;
        const std::uint32_t wanted_group = index(header.destination) / members_;
        const unsigned member = index(input.router) % members_;
        if (group == wanted_group) {
            return {.ports = topology_.edge_ports(
                        among_others(member, index(header.destination) % members_)),
                    .vc_class = header.vc_class};
        }
        const unsigned link = among_others(group, wanted_group);
        if (link / global_links_ != member) {
            return {.ports = topology_.edge_ports(among_others(member, link / global_links_))};
        }
        return {.ports = topology_.edge_ports(members_ - 1 + link % global_links_), .vc_class = 1};
    }

private:
    /// A local link carries what its router sends to the neighbour and to the neighbour's groups,
    /// and what the router's own groups send to the neighbour.
    double uniform_load(RouterId /*router*/, unsigned edge) const {
        const double router_pairs =
            edge < members_ - 1 ? 1 + 2 * global_links_ * members_ : members_ * members_;
        return router_pairs * topology_.graph().host_radix[0] / topology_.routers();
    }

    const Topology& topology_;
    /// The routers of a group, and the global links of each.
    unsigned members_;
    unsigned global_links_;
};

/// The same paths on VCs 0 and 1 alone, and a packet keeps its VC on the way to its core.
class TwoVcs final : public DragonflyTable {
public:
    TwoVcs(const Topology& topology, unsigned vcs) : DragonflyTable(topology), vcs_(vcs) {}

    /// With a class for each VC, the two that are used have one VC each.
    RoutingNeeds needs() const override { return {.classes = std::max(vcs_, 2U)}; }

    RoutingProperties properties() const override {
        RoutingProperties declared = DragonflyTable::properties();
        declared.table = false;
        declared.rtl_variant = RtlVariant::ejects_in_class;
        return declared;
    }

private:
    unsigned vcs_;
};

const DefaultRegistration<RoutingBuilder> kTwoVcs{
    "two_vcs", {[](const Topology& topology, const RoutingOptions& options) {
        require_family("two_vcs", topology, GraphFamily::dragonfly, "dragonfly");
        return std::make_unique<TwoVcs>(topology, options.vcs);
    }}};

}  // namespace

std::unique_ptr<Routing> dragonfly_table(const Topology& topology) {
    return std::make_unique<DragonflyTable>(topology);
}

}  // namespace cubenoc
