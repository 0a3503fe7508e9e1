// Routing on a k-ary n-tree: up to the nearest common ancestor of source and destination, and down
// from there. The table climbs by the digits of the destination host, so each link on the way down
// serves one host alone. `nca` climbs towards a root that the source draws.
#include <cubenoc/registry.hpp>

#include "hw/base/bits.hpp"
#include "hw/routing/tables.hpp"

namespace cubenoc {
namespace {

class NtreeRouting : public DeclaredRouting {
public:
    explicit NtreeRouting(const Topology& topology)
        : topology_(topology), k_(topology.graph().host_radix.front()), leaves_below_{1} {
        while (leaves_below_.size() < topology.graph().host_radix.size()) {
            leaves_below_.push_back(leaves_below_.back() * k_);
        }
    }

    RoutingProperties properties() const override {
        return {.reads = {.source = false, .core = false, .input = false},
                .deadlock_proof = "every route climbs the tree and then descends",
                .oblivious = true,
                .uniform_load = std::bind_front(&NtreeRouting::uniform_load, this)};
    }

    Route route(PortId input, const Header& header) const final {
        if (input.router == header.destination) {
            return {};
        }
        const unsigned level = index(input.router) / width();
        const std::uint32_t leaves = leaves_below_[level];
        if (index(input.router) % width() / leaves == index(header.destination) / leaves) {
            return {.ports = topology_.edge_ports(digit(header.destination, level - 1))};
        }
        return {.ports = way_up(level, header) << (level == 0 ? 0 : k_ * topology_.link().lanes)};
    }

protected:
    /// The ports, counted from the first that leads up.
    virtual PortMask way_up(unsigned level, const Header& header) const = 0;

    const Topology& topology() const { return topology_; }
    unsigned k() const { return k_; }
    /// The number of routers of each level.
    std::uint32_t width() const { return leaves_below_.back(); }
    unsigned digit(RouterId router, unsigned position) const {
        return index(router) / leaves_below_[position] % k_;
    }

private:
    /// That is the share of the hosts that are not below the link's lower end.
    double uniform_load(RouterId router, unsigned edge) const {
        const RouterId lower = std::min(router, topology_.edges(router)[edge].peer);
        return 1 - static_cast<double>(leaves_below_[index(lower) / width()]) / width();
    }

    const Topology& topology_;
    unsigned k_;
    /// By level: the number of leaves below one of its routers.
    std::vector<std::uint32_t> leaves_below_;
};

class NtreeTable final : public NtreeRouting {
public:
    using NtreeRouting::NtreeRouting;

    RoutingNeeds needs() const override { return {}; }

    RoutingProperties properties() const override {
        RoutingProperties declared = NtreeRouting::properties();
        declared.reads.core = true;
        declared.table = true;
        return declared;
    }

private:
    PortMask way_up(unsigned level, const Header& header) const override {
        return topology().edge_ports(level == 0 ? header.core / topology().node().cores % k()
                                                : digit(header.destination, level - 1));
    }
};

class RandomAncestor final : public NtreeRouting, IntermediateDraw {
public:
    using NtreeRouting::NtreeRouting;

    RoutingNeeds needs() const override { return {.intermediate = true}; }

    RoutingProperties properties() const override {
        RoutingProperties declared = NtreeRouting::properties();
        declared.rtl_variant = RtlVariant::guided;
        return declared;
    }

    const IntermediateDraw* own_draw() const override { return this; }

private:
    std::uint32_t first_root() const { return topology().routers() - width(); }

    /// A header that names no root leaves the choice to the router.
    PortMask way_up(unsigned level, const Header& header) const override {
        return index(header.intermediate) >= first_root()
                   ? topology().edge_ports(digit(header.intermediate, level))
                   : low_bits<PortMask>(k() * topology().link().lanes);
    }

    RouterId draw(RouterId /*source*/, RouterId /*destination*/, Random& random) const override {
        return RouterId{first_root() + random.below(width())};
    }

    double chance(RouterId /*source*/, RouterId /*destination*/, RouterId root) const override {
        return index(root) >= first_root() ? 1.0 / width() : 0;
    }
};

std::unique_ptr<Routing> build_nca(const Topology& topology, const RoutingOptions& /*options*/) {
    require_family("nca", topology, GraphFamily::ntree, "ntree");
    return std::make_unique<RandomAncestor>(topology);
}

const DefaultRegistration<RoutingBuilder> kNca{"nca", {build_nca}};

}  // namespace

std::unique_ptr<Routing> ntree_table(const Topology& topology) {
    return std::make_unique<NtreeTable>(topology);
}

}  // namespace cubenoc
