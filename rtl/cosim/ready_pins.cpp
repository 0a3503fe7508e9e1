#include "rtl/cosim/ready_pins.hpp"

namespace cubenoc {

ReadyPins::ReadyPins(const Instance& instance, unsigned ports, const FlitShape& shape)
    : vcs_(shape.vcs),
      flits_in_(instance, "flit", true, ports, shape),
      flits_out_(instance, "flit", false, ports, shape) {
    for (const PortSignal& signal : port_signals(shape, FlowControl::valid_ready)) {
        signals_.push_back(
            {{instance.pin(signal.pin(true)), instance.pin(signal.pin(false))}, signal.bits});
    }
    ready_ = signals_.back().pins;
}

std::optional<unsigned> ReadyPins::offered_vc(unsigned port, bool input) const {
    const unsigned side = input ? 0 : 1;
    const Signal& vc = signals_[1];
    return signals_[0].pins.at(side).get({port, 1}) == 0
               ? std::nullopt
               : std::optional(vc.pins.at(side).get({port * vc.bits, vc.bits}));
}

void ReadyPins::read(unsigned port, FlitPins& flit) {
    flit.valid = true;
    flits_out_.read(port, flit);
}

void ReadyPins::read_bits(unsigned port, FlitWord& bits) const {
    bits.clear();
    for (const Signal& signal : std::span(signals_).first(signals_.size() - 1)) {
        signal.pins[1].append({port * signal.bits, signal.bits}, bits);
    }
}

bool ReadyPins::offer(unsigned port, const FlitPins& flit) const {
    const bool was_valid = offered_vc(port, true).has_value();
    flits_in_.valid().set({port, 1}, flit.valid ? 1 : 0);
    if (flit.valid) {
        flits_in_.write(port, flit);
    }
    return was_valid || flit.valid;
}

bool ReadyPins::accept(unsigned port, VcMask vcs) const {
    const bool changes = ready(port, true) != vcs;
    ready_[0].set(vcs_of(port), vcs);
    return changes;
}

bool ReadyPins::follow(unsigned port, const ReadyPins& peer, unsigned peer_port) const {
    bool changed = false;
    for (std::size_t number = 0; number < signals_.size(); ++number) {
        const unsigned bits = signals_[number].bits;
        changed |= signals_[number].pins[0].copy({port * bits, bits}, peer.signals_[number].pins[1],
                                                 peer_port * bits);
    }
    return changed;
}

void ReadyPins::clear() const {
    for (const Signal& signal : signals_) {
        signal.pins[0].clear();
    }
}

}  // namespace cubenoc
