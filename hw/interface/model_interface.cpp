#include "hw/interface/model_interface.hpp"

namespace cubenoc {
namespace {

struct OffersOnPins {
    PortMask offering(unsigned vnet) const {
        PortMask cores = 0;
        for (unsigned core = 0; core < parameters.cores; ++core) {
            cores |= PortMask{offers[queue(core, vnet)].valid} << core;
        }
        return cores;
    }
    bool is_last(unsigned core, unsigned vnet) const { return header(core, vnet).last; }
    const Header& header(unsigned core, unsigned vnet) const {
        return offers[queue(core, vnet)].header;
    }
    unsigned queue(unsigned core, unsigned vnet) const {
        return core * core_vnets(parameters) + vnet;
    }

    const InterfaceParameters& parameters;
    std::span<const FlitPins> offers;
};

}  // namespace

ModelInterface::ModelInterface(const InterfaceParameters& parameters)
    : parameters_(parameters),
      pool_(parameters.flit_bytes),
      state_(std::make_unique<State>(parameters)) {}

void ModelInterface::reset() {
    pool_.clear();
    state_ = std::make_unique<State>(parameters_);
}

void ModelInterface::clock(const PortPins& in, PortPins& out) {
    State& state = *state_;
    accept(in);
    copy_pins(state.injected, out.flit);
    state.injected.valid = false;
    out.credit = std::exchange(state.returning, std::exchange(state.freed, {}));
}

void ModelInterface::accept(const PortPins& in) {
    State& state = *state_;
    const unsigned vcs = port_vcs(parameters_);
    if (const auto received = std::exchange(state.received, std::nullopt)) {
        const unsigned vc = received->vc;
        require_pins(vc < vcs && state.ejector.buffered_flits(vc) < parameters_.buffer_flits,
                     "an interface", "a flit without a credit", vc);
        state.ejector.accept_flit(vc, received->flit);
    }
    if (in.flit.valid) {
        state.received = {pool_.take_from(in.flit), in.flit.vc};
    }
    if (const unsigned vc = in.credit.vc; in.credit.valid) {
        require_pins(vc < vcs && !state.injector.credits().has_all(vc), "an interface",
                     "a credit for no flit", vc);
        state.injector.accept_credit(vc);
    }
}

void ModelInterface::eject(CorePins& cores) {
    const auto stalls = [&](unsigned core, unsigned vnet) -> bool {
        return cores.stalled.at(core * core_vnets(parameters_) + vnet);
    };
    cores.arrival.valid = false;
    if (const std::optional<Ejection> ejection = state_->ejector.eject(pool_, stalls)) {
        pool_.drive(ejection->flit, ejection->vc, cores.arrival);
        pool_.release(ejection->flit);
        state_->freed = {ejection->frees_credit, static_cast<std::uint8_t>(ejection->vc)};
    }
}

void ModelInterface::inject(CorePins& cores) {
    const OffersOnPins pins{parameters_, cores.offers};
    cores.taken = -1;
    cores.joined = 0;
    if (const std::optional<Injection> injection = state_->injector.inject(pins)) {
        const unsigned queue = pins.queue(injection->core, injection->vnet);
        cores.taken = static_cast<int>(queue);
        FlitPins& flit = state_->injected = cores.offers[queue];
        flit.vc = static_cast<std::uint8_t>(injection->vc);
        injection->mark(flit.header);
        for (const unsigned core : Bits{cores.joined = injection->joined}) {
            reduce_into(flit.header.operation, flit.payload,
                        cores.offers[pins.queue(core, injection->vnet)].payload);
        }
    }
}

bool ModelInterface::idle() const {
    const State& state = *state_;
    return state.ejector.empty() && !state.received && !state.injected.valid &&
           !state.freed.valid && !state.returning.valid;
}

}  // namespace cubenoc
