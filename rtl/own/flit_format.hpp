// A user's own flit: where its fields lie. The bits that no field names are its payload.
#pragma once

#include <cubenoc/random.hpp>
#include <cubenoc/routing.hpp>

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "rtl/export/header_layout.hpp"

namespace cubenoc {

inline constexpr unsigned kMaxFlitBits = 8192;

/// The bits of one flit, in words of 32 with the lowest first.
using FlitWord = std::vector<std::uint32_t>;

/// "0x2c0000011"
std::string word_text(const FlitWord& word, unsigned bits);

struct FlitField {
    std::string name;
    BitField place;
    /// In the other flits these bits are payload.
    bool heads_only = false;
};

struct FlitFormat {
    unsigned bits = 0;
    std::vector<FlitField> fields;
    /// The field `type` in a head, in a body, in a tail and in a packet of one flit.
    std::array<std::uint32_t, 4> types{0, 1, 2, 3};

    /// Null if it has no such field.
    const FlitField* find(std::string_view name) const;
    /// The longest packet whose length its fields can hold.
    unsigned most_packet_flits() const;
};

/// `setting` is NAME=BIT or NAME=HIGH:LOW. Throws InvalidInput for an unknown name, and for bits
/// that the flit lacks or that another field has.
void add_field(FlitFormat& format, std::string_view setting, bool heads_only);

class FlitEncoder {
public:
    /// Throws InvalidInput if the format cannot carry the packets of that design.
    FlitEncoder(const Design& design, FlitFormat format);

    unsigned bits() const { return format_.bits; }
    /// A flit of a packet of `packet_flits`, with random bits as its payload.
    FlitWord encode(const Header& header, unsigned packet_flits, Random& random) const;
    /// The bits that no router may change.
    const FlitWord& kept_bits() const { return kept_; }

private:
    std::shared_ptr<const Topology> topology_;
    FlitFormat format_;
    /// The payload's bits in the other flits, and in a head.
    std::array<FlitWord, 2> payload_;
    FlitWord kept_;
};

}  // namespace cubenoc
