// The model's router at its pins: the core, the registers after its switch, and checks of its
// inputs.
#include <optional>

#include "hw/design/port_vcs.hpp"
#include "hw/pins/device.hpp"
#include "hw/router/router_core.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

/// Whether a router can look up every field that it reads.
bool header_fits(const Design& design, RouterId router, const Header& header) {
    const Topology& topology = *design.topology;
    if (!header.route.empty()) {
        const Hop& hop = header.route.front();
        if (hop.port >= topology.link_ports(router) ||
            hop.vc_class >= design.router.route_classes) {
            return false;
        }
    }
    return index(header.destination) < topology.routers() &&
           index(header.intermediate) < topology.routers() &&
           header.core < endpoints_at(topology, header.destination) &&
           header.eject <=
               endpoint_ports(topology, endpoint_at(topology, header.destination, header.core)) &&
           header.vnet < design.router.vnets &&
           header.vc_class < routing_of(design, header.vnet)->needs().classes;
}

class ModelRouter final : public Device {
public:
    ModelRouter(const Design& design, RouterId router)
        : design_(design),
          router_(router),
          granted_(design.topology->ports(router)),
          pool_(design.topology->link().flit_bytes) {
        reset();
    }

    void reset() override {
        pool_.clear();
        view_ = {core_ = &context_.emplace(design_, pool_).build_router(router_)};
        traversing_.clear();
        trees_traversing_.clear();
        captured_ = false;
    }

    void capture(Cycle now, std::span<const PortPins> in) override {
        for (unsigned port = 0; port < in.size(); ++port) {
            if (in[port].flit.valid) {
                accept_flit(port, in[port].flit, now);
            }
            if (in[port].credit.valid) {
                accept_credit(port, in[port].credit.vc);
            }
        }
        captured_ = true;
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        if (!captured_) {
            capture(now, in);
        }
        captured_ = false;
        const unsigned occupied_vcs = core_->occupied_vcs();
        const std::span granted(granted_.data(), core_->step(now, granted_.data()));
        trees_granted_.clear();
        if (core_->trees() != nullptr) {
            core_->trees()->step(now, trees_granted_);
        }
        view_.activity = {occupied_vcs, granted.size(), trees_granted_.flits.size()};
        if (traversal_cycles(design_.router) == 0) {
            drive(granted, trees_granted_, out);
        } else {
            drive(traversing_, trees_traversing_, out);
            traversing_.assign(granted.begin(), granted.end());
            std::swap(trees_traversing_, trees_granted_);
        }
    }

    bool idle() const override {
        return core_->occupied_vcs() == 0 && traversing_.empty() &&
               (core_->trees() == nullptr ||
                (!core_->trees()->busy() && trees_traversing_.empty()));
    }
    const RouterView* model() const override { return &view_; }

private:
    void accept_flit(unsigned port, const FlitPins& flit, Cycle now) {
        const unsigned depth = design_.router.buffer_flits;
        TreeSlot* const slot = core_->tree_slot(port, flit.vc);
        require_pins(slot != nullptr ? slot->held(port) < depth
                                     : flit.vc < unicast_vcs(design_.router) &&
                                           core_->input(port).buffered_flits(flit.vc) < depth,
                     "a router", "a flit without a credit", flit.vc);
        if (slot != nullptr) {
            return slot->accept_flit(port, pool_.take_from(flit));
        }
        require_pins(!flit.header.head || header_fits(design_, router_, flit.header), "a router",
                     "a header with a field out of range", flit.vc);
        core_->accept_flit(port, flit.vc, pool_.take_from(flit), now);
    }

    void accept_credit(unsigned port, unsigned vc) {
        TreeSlot* const slot = core_->tree_slot(port, vc);
        require_pins(slot != nullptr ? !slot->credits().has_all(port)
                                     : vc < unicast_vcs(design_.router) &&
                                           !core_->output(port).credits().has_all(vc),
                     "a router", "a credit for no flit", vc);
        if (slot != nullptr) {
            return slot->accept_credit(port);
        }
        core_->accept_credit(port, vc);
    }

    void drive(std::span<const Departure> unicast, const TreeDepartures& on_trees,
               std::span<PortPins> out) {
        const auto drive_flit = [&](PortVc output, FlitRef flit) {
            pool_.drive(flit, output.vc, out[output.port].flit);
            pool_.release(flit);
        };
        const auto drive_credit = [&](PortVc input) {
            out[input.port].credit = {true, static_cast<std::uint8_t>(input.vc)};
        };
        lower_valids(out);
        for (const auto& [flit, input, output] : unicast) {
            drive_flit(output, flit);
            drive_credit(input);
        }
        for (const auto& [output, flit] : on_trees.flits) {
            drive_flit(output, flit);
        }
        std::ranges::for_each(on_trees.credits, drive_credit);
    }

    const Design& design_;
    RouterId router_;
    bool captured_ = false;
    RouterCore* core_ = nullptr;
    RouterView view_;
    /// Room for the departures of one cycle.
    std::vector<Departure> granted_;
    std::vector<Departure> traversing_;
    TreeDepartures trees_granted_;
    TreeDepartures trees_traversing_;
    FlitPool pool_;
    std::optional<RouterContext> context_;
};

}  // namespace

std::unique_ptr<Device> model_router(const Design& design, RouterId router) {
    return std::make_unique<ModelRouter>(design, router);
}

}  // namespace cubenoc
