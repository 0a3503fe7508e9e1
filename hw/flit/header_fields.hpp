// A header's fields by name, for waveforms and for saying where two headers differ.
#pragma once

#include <cubenoc/flit.hpp>

#include <array>
#include <optional>
#include <string>

namespace cubenoc {

struct NamedField {
    const char* name;
    /// Enough for any network.
    unsigned bits;
    std::uint32_t value;
};

/// All but the source route.
std::array<NamedField, 14> named_fields(const Header& header);

struct Difference {
    std::string field;
    std::string expected;
    std::string actual;
};

/// The first field that differs.
std::optional<Difference> header_difference(const Header& expected, const Header& actual);

/// In hex, with the highest byte first, as a waveform viewer shows it.
std::string payload_text(std::span<const std::byte> payload);

/// "flit 3 of message 7 from core 2"
std::string flit_name(const Header& header);

}  // namespace cubenoc
