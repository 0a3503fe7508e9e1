// The model's router at its pins: the core, the registers after its switch, and checks of its
// inputs.
#include <optional>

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
        captured_ = false;
    }

    void capture(Cycle now, std::span<const PortPins> in) override {
        for (unsigned port = 0; port < in.size(); ++port) {
            accept(port, in[port], now);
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
        view_.activity = {occupied_vcs, granted.size()};
        if (traversal_cycles(design_.router) == 0) {
            drive(granted, out);
        } else {
            drive(traversing_, out);
            traversing_.assign(granted.begin(), granted.end());
        }
    }

    bool idle() const override { return core_->occupied_vcs() == 0 && traversing_.empty(); }
    const RouterView* model() const override { return &view_; }

private:
    void accept(unsigned port, const PortPins& pins, Cycle now) {
        const RouterParameters& router = design_.router;
        const unsigned vcs = router.vcs * router.vnets;
        if (const unsigned vc = pins.flit.vc; pins.flit.valid) {
            require_pins(vc < vcs && core_->input(port).buffered_flits(vc) < router.buffer_flits,
                         "a router", "a flit without a credit", vc);
            require_pins(!pins.flit.header.head || header_fits(design_, router_, pins.flit.header),
                         "a router", "a header with a field out of range", vc);
            core_->accept_flit(port, vc, pool_.take_from(pins.flit), now);
        }
        if (const unsigned vc = pins.credit.vc; pins.credit.valid) {
            require_pins(vc < vcs && !core_->output(port).credits().has_all(vc), "a router",
                         "a credit for no flit", vc);
            core_->accept_credit(port, vc);
        }
    }

    void drive(std::span<const Departure> departures, std::span<PortPins> out) {
        lower_valids(out);
        for (const auto& [flit, input, output] : departures) {
            pool_.drive(flit, output.vc, out[output.port].flit);
            pool_.release(flit);
            out[input.port].credit = {true, static_cast<std::uint8_t>(input.vc)};
        }
    }

    const Design& design_;
    RouterId router_;
    bool captured_ = false;
    RouterCore* core_ = nullptr;
    RouterView view_;
    /// Room for the departures of one cycle.
    std::vector<Departure> granted_;
    std::vector<Departure> traversing_;
    FlitPool pool_;
    std::optional<RouterContext> context_;
};

}  // namespace

std::unique_ptr<Device> model_router(const Design& design, RouterId router) {
    return std::make_unique<ModelRouter>(design, router);
}

}  // namespace cubenoc
