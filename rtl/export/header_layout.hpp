// Where each field of a Header lies in the RTL's header vector. docs/rtl.md has the table.
#pragma once

#include <cubenoc/routing.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "hw/flit/header_fields.hpp"

namespace cubenoc {

/// The widths that depend on the workload and not on the network. The defaults hold any identity.
struct IdentityBits {
    unsigned message = 32;
    unsigned offset = 32;
};

/// A vector's bits lie in words of 32, lowest first, as in Verilator. A field has at most 32.
struct BitField {
    unsigned lsb = 0;
    unsigned bits = 0;
};

inline std::uint32_t read_field(std::span<const std::uint32_t> words, BitField field) {
    if (field.bits == 0) {
        return 0;
    }
    const unsigned shift = field.lsb % 32;
    std::uint64_t window = words[field.lsb / 32];
    if (shift + field.bits > 32) {
        window |= std::uint64_t{words[field.lsb / 32 + 1]} << 32U;
    }
    return static_cast<std::uint32_t>((window >> shift) & ((std::uint64_t{1} << field.bits) - 1));
}

inline void write_field(std::span<std::uint32_t> words, BitField field, std::uint32_t value) {
    if (field.bits == 0) {
        return;
    }
    const unsigned shift = field.lsb % 32;
    const std::uint64_t mask = ((std::uint64_t{1} << field.bits) - 1) << shift;
    const std::uint64_t placed = (std::uint64_t{value} << shift) & mask;
    std::uint32_t& low = words[field.lsb / 32];
    low = static_cast<std::uint32_t>((low & ~mask) | placed);
    if (shift + field.bits > 32) {
        std::uint32_t& high = words[field.lsb / 32 + 1];
        high = static_cast<std::uint32_t>((high & ~(mask >> 32U)) | (placed >> 32U));
    }
}

class HeaderLayout {
public:
    explicit HeaderLayout(const Design& design, IdentityBits identity = {});

    const HeaderSizes& sizes() const { return sizes_; }
    /// As in `field<&Header::core>()`.
    template <auto Member>
    BitField field() const {
        return std::get<kHeaderRow<Member>>(fields_);
    }
    /// Of a row of kHeaderFields.
    template <auto Member>
    BitField field(const HeaderField<Member>& /*row*/) const {
        return field<Member>();
    }
    /// It lies above the rows of kHeaderFields, and `pack` and `unpack` leave it alone.
    BitField sideband() const { return {fields_.back().lsb + fields_.back().bits, sideband_bits_}; }
    unsigned bits() const { return sideband().lsb + sideband_bits_; }

    std::uint32_t address(RouterId router) const { return addresses_[index(router)]; }
    /// One past the last router, for an address that none has.
    RouterId router_at(std::uint32_t address) const;

    /// Writes the header at bit `lsb` of `words`, and leaves all other bits alone.
    void pack(const Header& header, std::span<std::uint32_t> words, unsigned lsb = 0) const;
    /// The result's route views `hops`. Where the RTL has no bits for `intermediate`, that is the
    /// destination in a network with source routes, and else router 0.
    Header unpack(std::span<const std::uint32_t> words, unsigned lsb, std::vector<Hop>& hops) const;

    /// Calls `visit(name, field)` for each field of the header, from bit 0 upwards.
    template <class Visit>
    void for_each_place(const Visit& visit) const {
        for_each_row([&](const auto& row) { visit(row.name, field(row)); });
        visit("sideband", sideband());
    }

private:
    /// By router, and so ascending.
    std::vector<std::uint32_t> addresses_;
    HeaderSizes sizes_;
    /// By row of kHeaderFields.
    std::array<BitField, kHeaderFieldCount> fields_;
    unsigned sideband_bits_;
};

}  // namespace cubenoc
