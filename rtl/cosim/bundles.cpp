#include "rtl/cosim/bundles.hpp"

#include "hw/flit/sideband.hpp"
#include "hw/pins/valid_ports.hpp"

namespace cubenoc {
namespace {

std::string pin_name(const std::string& prefix, const char* field, bool input) {
    return PortSignal{prefix + '_' + field}.pin(input);
}

}  // namespace

std::vector<PortSignal> port_signals(const FlitShape& shape, FlowControl flow_control) {
    std::vector<PortSignal> signals{{"flit_valid"}, {"flit_vc", shape.vc_bits}};
    if (shape.own) {
        signals.push_back({"flit", shape.own->bits(), true});
    } else {
        signals.push_back({"flit_header", shape.layout->bits(), true});
        signals.push_back({"flit_payload", 8 * shape.flit_bytes, true});
    }
    if (flow_control == FlowControl::credit) {
        signals.insert(signals.end(), {{"credit_valid"}, {"credit_vc", shape.vc_bits}});
    } else {
        signals.push_back({"flit_ready", shape.vcs});
    }
    return signals;
}

std::vector<PinDeclaration> port_pins(unsigned ports, const FlitShape& shape,
                                      FlowControl flow_control) {
    std::vector<PinDeclaration> pins{{"clk_i"}, {"rst_ni"}};
    for (const bool input : {true, false}) {
        for (const PortSignal& signal : port_signals(shape, flow_control)) {
            pins.push_back({signal.pin(input), input, ports * signal.bits});
        }
    }
    return pins;
}

void FlitVectors::declare(std::vector<PinDeclaration>& pins, const std::string& prefix, bool input,
                          unsigned slices, const FlitShape& shape) {
    pins.push_back({pin_name(prefix, "valid", input), input, slices});
    if (prefix != "offer") {
        pins.push_back({pin_name(prefix, "vc", input), input, slices * shape.vc_bits});
    }
    pins.push_back({pin_name(prefix, "header", input), input, slices * shape.layout->bits()});
    pins.push_back({pin_name(prefix, "payload", input), input, slices * shape.flit_bytes * 8});
}

FlitVectors::FlitVectors(const Instance& instance, const std::string& prefix, bool input,
                         unsigned slices, FlitShape shape)
    : shape_(std::move(shape)),
      header_bits_(shape_.layout->bits()),
      valid_(instance.pin(pin_name(prefix, "valid", input))),
      vc_(instance.pin(pin_name(prefix, "vc", input))),
      header_(instance.pin(pin_name(prefix, "header", input))),
      payload_(instance.pin(pin_name(prefix, "payload", input))),
      word_(instance.pin(PortSignal{prefix}.pin(input))),
      routes_(input ? 0 : slices) {}

void FlitVectors::write(unsigned slice, const FlitPins& flit) const {
    if (vc_) {
        vc_.set({slice * shape_.vc_bits, shape_.vc_bits}, flit.vc);
    }
    if (shape_.own) {
        return word_.write({slice * shape_.own->bits(), shape_.own->bits()},
                           shape_.own->word_of(flit));
    }
    header_.with_words([&](std::span<std::uint32_t> words) {
        shape_.layout->pack(flit.header, words, slice * header_bits_);
    });
    std::memcpy(&payload_.bytes()[slice * shape_.flit_bytes], flit.payload.data(),
                shape_.flit_bytes);
    if (const BitField field = sideband(slice); field.bits > 0) {
        std::vector<std::uint32_t> words(sideband_bytes(field.bits) / 4);
        std::memcpy(words.data(), &flit.payload[shape_.flit_bytes], 4 * words.size());
        header_.write(field, words);
    }
}

void FlitVectors::read(unsigned slice, FlitPins& flit) {
    flit.vc = vc_ ? vc_.get({slice * shape_.vc_bits, shape_.vc_bits}) : 0;
    if (shape_.own) {
        FlitWord word;
        word_.append({slice * shape_.own->bits(), shape_.own->bits()}, word);
        return shape_.own->identify(slice, word, flit);
    }
    // A neighbour may take the last cycle's flit only after this one has been read.
    auto& routes = routes_[slice];
    routes[0].swap(routes[1]);
    header_.with_words([&](std::span<std::uint32_t> words) {
        // In place, since a copy would wait for the stores of the single fields.
        new (&flit.header) Header(shape_.layout->unpack(words, slice * header_bits_, routes[0]));
    });
    const BitField field = sideband(slice);
    flit.payload.resize(shape_.flit_bytes + sideband_bytes(field.bits));
    std::memcpy(flit.payload.data(), &payload_.bytes()[slice * shape_.flit_bytes],
                shape_.flit_bytes);
    if (field.bits > 0) {
        std::vector<std::uint32_t> words;
        header_.append(field, words);
        std::memcpy(&flit.payload[shape_.flit_bytes], words.data(), 4 * words.size());
    }
}

BitField FlitVectors::sideband(unsigned slice) const {
    const BitField field = shape_.layout->sideband();
    return {slice * header_bits_ + field.lsb, field.bits};
}

PortVectors::PortVectors(const Instance& instance, unsigned ports, const FlitShape& shape)
    : vc_bits_(shape.vc_bits),
      flits_in_(instance, "flit", true, ports, shape),
      flits_out_(instance, "flit", false, ports, shape),
      credit_valid_in_(instance.pin("credit_valid_i")),
      credit_vc_in_(instance.pin("credit_vc_i")),
      credit_valid_out_(instance.pin("credit_valid_o")),
      credit_vc_out_(instance.pin("credit_vc_o")) {}

void PortVectors::write(std::span<const PortPins> in) const {
    const auto [flits, credits] = valid_ports(in);
    flits_in_.valid().set(flits);
    credit_valid_in_.set(credits);
    for (const unsigned port : Bits{flits}) {
        flits_in_.write(port, in[port].flit);
    }
    for (const unsigned port : Bits{credits}) {
        credit_vc_in_.set({port * vc_bits_, vc_bits_}, in[port].credit.vc);
    }
}

void PortVectors::read(std::span<PortPins> out) {
    const auto [flits, credits] = valid_outputs();
    for (unsigned port = 0; port < out.size(); ++port) {
        out[port].flit.valid = (flits & bit<PortMask>(port)) != 0;
        out[port].credit.valid = (credits & bit<PortMask>(port)) != 0;
    }
    for (const unsigned port : Bits{flits}) {
        flits_out_.read(port, out[port].flit);
    }
    for (const unsigned port : Bits{credits}) {
        out[port].credit.vc = credit_vc_out_.get({port * vc_bits_, vc_bits_});
    }
}

void PortVectors::clear() const {
    flits_in_.valid().clear();
    credit_valid_in_.clear();
}

}  // namespace cubenoc
