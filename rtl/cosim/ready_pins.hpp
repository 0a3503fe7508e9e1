// The valid/ready ports of a Verilated shell.
#pragma once

#include "rtl/cosim/bundles.hpp"

namespace cubenoc {

class ReadyPins {
public:
    ReadyPins(const Instance& instance, unsigned ports, const FlitShape& shape);

    /// The VC on which a flit is offered to that port, or by it.
    std::optional<unsigned> offered_vc(unsigned port, bool input) const;
    /// The VCs on which that port's receiver is ready, or on which the port itself is.
    VcMask ready(unsigned port, bool input) const {
        return ready_[input ? 0 : 1].get(vcs_of(port));
    }

    /// The flit that the port offers, which must be valid. Throws as FlitVectors::read does.
    void read(unsigned port, FlitPins& flit);
    /// All bits of that offer, to see whether it changes.
    void read_bits(unsigned port, FlitWord& bits) const;

    // Each of these three drives inputs, and returns whether they may have changed.
    bool offer(unsigned port, const FlitPins& flit) const;
    bool accept(unsigned port, VcMask vcs) const;
    /// Gives the port what the port of another instance drives.
    bool follow(unsigned port, const ReadyPins& peer, unsigned peer_port) const;

    /// No input is valid or ready.
    void clear() const;

private:
    /// A signal's input and output.
    struct Signal {
        std::array<Pin, 2> pins;
        unsigned bits;
    };

    BitField vcs_of(unsigned port) const { return {port * vcs_, vcs_}; }

    unsigned vcs_;
    FlitVectors flits_in_;
    FlitVectors flits_out_;
    /// In the order of `port_signals`: valid, VC, the flit's word, and ready.
    std::vector<Signal> signals_;
    std::array<Pin, 2> ready_;
};

}  // namespace cubenoc
