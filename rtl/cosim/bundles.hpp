// The flit and credit bundles of docs/rtl.md on a Verilated instance: structs to bits and back.
#pragma once

#include <array>

#include "rtl/cosim/module.hpp"
#include "rtl/own/own_flits.hpp"
#include "rtl/own/router_choice.hpp"

namespace cubenoc {

/// How one network's flits lie on pins.
struct FlitShape {
    std::shared_ptr<const HeaderLayout> layout;
    unsigned vc_bits = 1;
    unsigned flit_bytes = 16;
    /// Of one port.
    unsigned vcs = 1;
    /// Set for a user's own format, whose one vector takes the place of header and payload.
    std::shared_ptr<OwnFlits> own;

    /// Of a flit, without its VC.
    unsigned word_bits() const { return own ? own->bits() : layout->bits() + 8 * flit_bytes; }
};

/// A port has a slice of an input and of an output of this name. A wire leads from the output of
/// one port to the input of another.
struct PortSignal {
    std::string name;
    unsigned bits = 1;
    /// It is a part of the flit's word. Those that come first lie lowest.
    bool in_word = false;

    std::string pin(bool input) const { return name + (input ? "_i" : "_o"); }
};

/// A valid/ready port has a ready bit for each VC.
std::vector<PortSignal> port_signals(const FlitShape& shape, FlowControl flow_control);
/// Those of so many ports, with the clock and the reset.
std::vector<PinDeclaration> port_pins(unsigned ports, const FlitShape& shape,
                                      FlowControl flow_control = FlowControl::credit);

/// The vectors PREFIX_valid, PREFIX_vc, PREFIX_header and PREFIX_payload, with a flit in each
/// slice.
class FlitVectors {
public:
    /// The declarations of such vectors; an offer has no VC.
    static void declare(std::vector<PinDeclaration>& pins, const std::string& prefix, bool input,
                        unsigned slices, const FlitShape& shape);

    FlitVectors(const Instance& instance, const std::string& prefix, bool input, unsigned slices,
                FlitShape shape);

    const Pin& valid() const { return valid_; }
    /// All but the valid bit.
    void write(unsigned slice, const FlitPins& flit) const;
    /// The same. The route lasts until this slice is read twice more. Throws UnknownFlit for bits
    /// of a user's format that no flit has.
    void read(unsigned slice, FlitPins& flit);

private:
    BitField sideband(unsigned slice) const;

    FlitShape shape_;
    unsigned header_bits_;
    Pin valid_;
    Pin vc_;
    Pin header_;
    Pin payload_;
    Pin word_;
    std::vector<std::array<std::vector<Hop>, 2>> routes_;
};

/// The ports of a router, a link or an interface.
class PortVectors {
public:
    PortVectors(const Instance& instance, unsigned ports, const FlitShape& shape);

    void write(std::span<const PortPins> in) const;
    void read(std::span<PortPins> out);
    /// No input is valid.
    void clear() const;

    /// The ports whose flit, and whose credit, output is valid.
    std::pair<PortMask, PortMask> valid_outputs() const {
        return {flits_out_.valid().get(), credit_valid_out_.get()};
    }

private:
    unsigned vc_bits_;
    FlitVectors flits_in_;
    FlitVectors flits_out_;
    Pin credit_valid_in_;
    Pin credit_vc_in_;
    Pin credit_valid_out_;
    Pin credit_vc_out_;
};

}  // namespace cubenoc
