// The model's router, link and interface with their output registers, so that they have pins.
#include "hw/pins/device.hpp"

#include <fmt/core.h>

#include <deque>
#include <utility>

#include "hw/interface/interface.hpp"
#include "hw/link/duplex_arbiter.hpp"
#include "hw/router/router_core.hpp"

namespace cubenoc {
namespace {

void require_pins(bool kept, const char* part, const char* rule, unsigned vc) {
    if (!kept) {
        throw ProtocolError(fmt::format("{} received {} on VC {}", part, rule, vc));
    }
}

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
           header.core < topology.cores(header.destination) &&
           header.eject <= topology.node().ports && header.vnet < design.router.vnets &&
           header.vc_class < design.routing->needs().classes;
}

class ModelRouter final : public Device {
public:
    ModelRouter(const Design& design, RouterId router)
        : pool_(design.topology->link().flit_bytes),
          context_(design, pool_),
          router_(router),
          core_(context_, router) {}

    void reset() override {
        pool_.clear();
        core_ = RouterCore(context_, router_);
        traversing_.clear();
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        for (unsigned port = 0; port < in.size(); ++port) {
            accept(port, in[port], now);
            out[port].flit.valid = false;
            out[port].credit.valid = false;
        }
        const unsigned occupied_vcs = core_.occupied_vcs();
        const std::span<const Departure> granted = core_.step(now);
        view_.activity = {occupied_vcs, granted.size()};
        if (traversal_cycles(context_.design.router) == 0) {
            drive(granted, out);
        } else {
            drive(traversing_, out);
            traversing_.assign(granted.begin(), granted.end());
        }
    }

    const RouterView* model() const override { return &view_; }

private:
    void accept(unsigned port, const PortPins& pins, Cycle now) {
        const RouterParameters& router = context_.design.router;
        const unsigned vcs = router.vcs * router.vnets;
        if (const unsigned vc = pins.flit.vc; pins.flit.valid) {
            require_pins(vc < vcs && core_.buffered_flits(port, vc) < router.buffer_flits,
                         "a router", "a flit without a credit", vc);
            require_pins(
                !pins.flit.header.head || header_fits(context_.design, router_, pins.flit.header),
                "a router", "a header with a field out of range", vc);
            core_.accept_flit(port, vc, pool_.take_from(pins.flit), now);
        }
        if (const unsigned vc = pins.credit.vc; pins.credit.valid) {
            require_pins(vc < vcs && core_.credits(port, vc) < router.buffer_flits, "a router",
                         "a credit for no flit", vc);
            core_.accept_credit(port, vc);
        }
    }

    void drive(std::span<const Departure> departures, std::span<PortPins> out) {
        for (const Departure& departure : departures) {
            pool_.drive(departure.flit, departure.out_vc, out[departure.out_port].flit);
            pool_.release(departure.flit);
            out[departure.in_port].credit = {true, static_cast<std::uint8_t>(departure.in_vc)};
        }
    }

    FlitPool pool_;
    RouterContext context_;
    RouterId router_;
    RouterCore core_;
    std::vector<Departure> traversing_;
    RouterView view_{&core_};
};

class ModelLink final : public Device {
public:
    explicit ModelLink(const LinkParameters& link) : link_(link), half_duplex_(link) { reset(); }

    void reset() override {
        half_duplex_ = HalfDuplex<FlitPins>(link_);
        // The last register of each direction is the caller's `out`.
        for (std::deque<PortPins>& registers : registers_) {
            registers.assign(link_.latency_cycles - 1, {});
        }
    }

    void clock(Cycle /*now*/, std::span<const PortPins> in, std::span<PortPins> out) override {
        for (const unsigned side : {0U, 1U}) {
            PortPins& entering = registers_[side].emplace_back(in[side]);
            if (link_.duplex == Duplex::half && entering.flit.valid) {
                half_duplex_.offer(side, std::exchange(entering.flit, {}));
            }
        }
        if (auto admitted = half_duplex_.step()) {
            registers_[admitted->side].back().flit = std::move(admitted->flit);
        }
        for (const unsigned side : {0U, 1U}) {
            out[1 - side] = std::move(registers_[side].front());
            registers_[side].pop_front();
        }
    }

private:
    LinkParameters link_;
    HalfDuplex<FlitPins> half_duplex_;
    std::array<std::deque<PortPins>, 2> registers_;
};

class ModelInterface final : public InterfaceDevice {
public:
    explicit ModelInterface(const InterfaceParameters& parameters)
        : parameters_(parameters), pool_(parameters.flit_bytes), state_(parameters) {}

    void reset() override {
        pool_.clear();
        state_ = State(parameters_);
    }

    void clock(const PortPins& in, PortPins& out) override {
        const unsigned vcs = parameters_.vcs * parameters_.vnets;
        if (const unsigned vc = state_.received.vc; state_.received.valid) {
            require_pins(vc < vcs && state_.ejector.buffered_flits(vc) < parameters_.buffer_flits,
                         "an interface", "a flit without a credit", vc);
            state_.ejector.accept_flit(vc, pool_.take_from(state_.received));
        }
        state_.received = in.flit;
        if (const unsigned vc = in.credit.vc; in.credit.valid) {
            require_pins(vc < vcs && state_.injector.credits(vc) < parameters_.buffer_flits,
                         "an interface", "a credit for no flit", vc);
            state_.injector.accept_credit(vc);
        }
        out.flit = state_.injected;
        state_.injected.valid = false;
        out.credit = std::exchange(state_.returning, std::exchange(state_.freed, {}));
    }

    void eject(CorePins& cores) override {
        const VcMask held = state_.ejector.held_vcs([&](FlitRef flit, unsigned vc) -> bool {
            const unsigned core = parameters_.cores > 1 ? pool_[flit].header.core : 0;
            return cores.stalled.at(core * parameters_.vnets + vc / parameters_.vcs);
        });
        cores.arrival.valid = false;
        if (const auto choice = state_.ejector.eject(held)) {
            pool_.drive(choice->flit, choice->vc, cores.arrival);
            pool_.release(choice->flit);
            state_.freed = {true, static_cast<std::uint8_t>(choice->vc)};
        }
    }

    void inject(CorePins& cores) override {
        const auto choice = state_.injector.choose([&](unsigned vnet) {
            PortMask offering = 0;
            for (unsigned core = 0; core < parameters_.cores; ++core) {
                offering |= PortMask{cores.offers[core * parameters_.vnets + vnet].valid} << core;
            }
            return offering;
        });
        cores.taken = -1;
        if (!choice) {
            return;
        }
        const unsigned queue = choice->core * parameters_.vnets + choice->vnet;
        cores.taken = static_cast<int>(queue);
        FlitPins& flit = state_.injected = cores.offers[queue];
        flit.vc = static_cast<std::uint8_t>(choice->vc);
        flit.header.head = choice->head;
        flit.header.tail = choice->packet_full || flit.header.last;
        flit.header.offset = state_.offsets[queue];
        state_.offsets[queue] = flit.header.last ? 0 : flit.header.offset + 1;
        state_.injector.send(*choice, flit.header.tail);
    }

private:
    struct State {
        explicit State(const InterfaceParameters& parameters)
            : injector(parameters),
              ejector(parameters),
              offsets(parameters.cores * parameters.vnets) {}

        Injector injector;
        Ejector ejector;
        std::vector<std::uint32_t> offsets;
        FlitPins injected;
        FlitPins received;
        /// The two registers of a credit on its way to the pins.
        CreditPins freed;
        CreditPins returning;
    };

    InterfaceParameters parameters_;
    FlitPool pool_;
    State state_;
};

}  // namespace

std::unique_ptr<Device> model_router(const Design& design, RouterId router) {
    return std::make_unique<ModelRouter>(design, router);
}

std::unique_ptr<Device> model_link(const LinkParameters& link) {
    validate(link);
    return std::make_unique<ModelLink>(link);
}

std::unique_ptr<InterfaceDevice> model_interface(const InterfaceParameters& parameters) {
    return std::make_unique<ModelInterface>(parameters);
}

}  // namespace cubenoc
