// The flits that are under way in a user's own format. Such a flit has no room for cubenoc's header
// and data, so they rest here. Its payload is a random number that no other flit has, by which it
// is known wherever it shows again. A changed bit thus makes a flit unknown.
#pragma once

#include <cubenoc/message.hpp>

#include <map>

#include "hw/flit/header_fields.hpp"
#include "rtl/own/flit_format.hpp"

namespace cubenoc {

/// A port has put out bits that no flit has.
class UnknownFlit : public ProtocolError {
public:
    UnknownFlit(unsigned at, const std::string& words) : ProtocolError(words), port(at) {}

    unsigned port;
};

/// It must be attached to the fabric, from which it hears how long packets are and when they
/// arrive.
class OwnFlits final : public Observer {
public:
    OwnFlits(const Design& design, FlitFormat format, std::uint64_t seed);

    unsigned bits() const { return encoder_.bits(); }
    /// The bits of a flit that goes into a user's module: those with which it last left one, if
    /// any.
    const FlitWord& word_of(const FlitPins& flit);
    /// Gives `flit` the header and data of the flit with those bits, or throws UnknownFlit.
    void identify(unsigned port, const FlitWord& word, FlitPins& flit);
    void clear();

    void on_sent(const Message& message, MessageSlot slot, Cycle now) override;
    void on_flit(const Arrival& arrival) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;

private:
    struct Known {
        FlitPins flit;
        FlitWord word;
    };
    struct Cut {
        std::uint64_t flits;
        unsigned packet_flits;
    };
    /// By the bits that no router may change.
    using ByBits = std::map<FlitWord, Known>;

    FlitWord kept(FlitWord word) const;
    ByBits::iterator add(const Header& header);
    std::string unknown_words(const FlitWord& word) const;

    FlitEncoder encoder_;
    unsigned packet_flits_;
    unsigned flit_bytes_;
    std::uint64_t seed_;
    Random random_;
    ByBits by_bits_;
    std::map<FlitIdentity, ByBits::iterator> by_identity_;
    /// By source and message.
    std::map<std::pair<CoreId, std::uint32_t>, Cut> cuts_;
};

}  // namespace cubenoc
