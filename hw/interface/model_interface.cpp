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
    unsigned queue(unsigned core, unsigned vnet) const { return core * parameters.vnets + vnet; }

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
    const unsigned vcs = parameters_.vcs * parameters_.vnets;
    if (const auto received = std::exchange(state.received, std::nullopt)) {
        const auto [flit, vc] = *received;
        require_pins(vc < vcs && state.ejector.buffered_flits(vc) < parameters_.buffer_flits,
                     "an interface", "a flit without a credit", vc);
        state.ejector.accept_flit(vc, flit);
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
    const VcMask held = state_->ejector.held_vcs([&](FlitRef flit, unsigned vc) -> bool {
        const unsigned core = parameters_.cores > 1 ? pool_[flit].header.core : 0;
        return cores.stalled.at(core * parameters_.vnets + vc / parameters_.vcs);
    });
    cores.arrival.valid = false;
    if (const std::optional<Ejection> ejection = state_->ejector.eject(held)) {
        pool_.drive(ejection->flit, ejection->vc, cores.arrival);
        pool_.release(ejection->flit);
        state_->freed = {true, static_cast<std::uint8_t>(ejection->vc)};
    }
}

void ModelInterface::inject(CorePins& cores) {
    const OffersOnPins pins{parameters_, cores.offers};
    cores.taken = -1;
    if (const std::optional<Injection> injection = state_->injector.inject(pins)) {
        const unsigned queue = pins.queue(injection->core, injection->vnet);
        cores.taken = static_cast<int>(queue);
        FlitPins& flit = state_->injected = cores.offers[queue];
        flit.vc = static_cast<std::uint8_t>(injection->vc);
        injection->mark(flit.header);
    }
}

bool ModelInterface::idle() const {
    const State& state = *state_;
    return state.ejector.empty() && !state.received && !state.injected.valid &&
           !state.freed.valid && !state.returning.valid;
}

}  // namespace cubenoc
