// The one table of a header's fields. Packing, comparison, waveforms and the RTL's parameters all
// walk it, so a new member of Header needs one row here, and does not compile without that row.
#pragma once

#include <cubenoc/flit.hpp>

#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "hw/base/arithmetic.hpp"

namespace cubenoc {

/// What one network's headers must be able to tell apart. The fields' widths follow from it.
struct HeaderSizes {
    /// Memories count as cores here.
    unsigned cores = 1;
    /// The most that any router has.
    unsigned router_cores = 1;
    unsigned core_ports = 1;
    unsigned classes = 1;
    unsigned vnets = 1;
    unsigned address_bits = 1;
    /// 0 unless sources draw ties.
    unsigned tie_dimensions = 0;
    /// 0 unless sources draw an intermediate router.
    unsigned intermediate_bits = 0;
    unsigned route_hops = 0;
    unsigned hop_port_bits = 1;
    unsigned message_bits = 32;
    unsigned offset_bits = 32;
    bool trees = false;

    /// A hop is, upwards: a valid bit, an any-lane bit, the port and the class.
    constexpr unsigned hop_bits() const { return 2 + hop_port_bits + ceil_log(2, classes); }
};

/// One row. The member is part of the type, so that a walk over the table compiles to plain loads.
template <auto Member>
struct HeaderField {
    static constexpr auto kMember = Member;
    using Value = std::remove_reference_t<decltype(std::declval<Header&>().*Member)>;
    /// The source route is a list, and every other field is a number.
    static constexpr bool kScalar = std::is_scalar_v<Value>;

    const char* name = nullptr;
    /// Of a scalar field: enough for any network. Waveforms show the field this wide.
    unsigned max_bits = 1;
    /// The parameter that gives cubenoc_router the field's width, if the router needs it.
    const char* parameter = nullptr;
    /// The field is one of those that say which flit this is.
    bool identity = false;
    /// The width on the RTL's pins. A field that a network does not need has no bits.
    unsigned (*bits)(const HeaderSizes&) = [](const HeaderSizes&) { return 1U; };
};

/// In the order of the RTL's header vector, from bit 0 upwards.
// clang-format off
inline constexpr std::tuple kHeaderFields{
    HeaderField<&Header::head>{.name = "head"},
    HeaderField<&Header::tail>{.name = "tail"},
    HeaderField<&Header::last>{.name = "last"},
    HeaderField<&Header::phase>{.name = "phase"},
    HeaderField<&Header::core>{.name = "core", .max_bits = 8, .parameter = "CORE_BITS",
        .bits = [](const HeaderSizes& sizes) { return ceil_log(2, sizes.router_cores); }},
    HeaderField<&Header::eject>{.name = "eject", .max_bits = 8, .parameter = "EJECT_BITS",
        .bits = [](const HeaderSizes& sizes) { return ceil_log(2, sizes.core_ports + 1); }},
    HeaderField<&Header::vc_class>{.name = "vc_class", .max_bits = 8, .parameter = "CLASS_BITS",
        .bits = [](const HeaderSizes& sizes) { return ceil_log(2, sizes.classes); }},
    HeaderField<&Header::destination>{.name = "destination", .max_bits = 20,
        .parameter = "ADDRESS_BITS",
        .bits = [](const HeaderSizes& sizes) { return sizes.address_bits; }},
    HeaderField<&Header::ties>{.name = "ties", .max_bits = 16, .parameter = "TIE_BITS",
        .bits = [](const HeaderSizes& sizes) { return sizes.tie_dimensions; }},
    HeaderField<&Header::intermediate>{.name = "intermediate", .max_bits = 20,
        .parameter = "INTERMEDIATE_BITS",
        .bits = [](const HeaderSizes& sizes) { return sizes.intermediate_bits; }},
    HeaderField<&Header::route>{.name = "route",
        .bits = [](const HeaderSizes& sizes) { return sizes.route_hops * sizes.hop_bits(); }},
    HeaderField<&Header::vnet>{.name = "vnet", .max_bits = 8,
        .bits = [](const HeaderSizes& sizes) { return ceil_log(2, sizes.vnets); }},
    HeaderField<&Header::operation>{.name = "operation", .max_bits = 2,
        .bits = [](const HeaderSizes& sizes) { return sizes.trees ? 2U : 0U; }},
    HeaderField<&Header::source>{.name = "source", .max_bits = 20, .identity = true,
        .bits = [](const HeaderSizes& sizes) { return ceil_log(2, sizes.cores); }},
    HeaderField<&Header::message>{.name = "message", .max_bits = 32, .identity = true,
        .bits = [](const HeaderSizes& sizes) { return sizes.message_bits; }},
    HeaderField<&Header::offset>{.name = "offset", .max_bits = 32, .identity = true,
        .bits = [](const HeaderSizes& sizes) { return sizes.offset_bits; }},
};
// clang-format on

inline constexpr std::size_t kHeaderFieldCount = std::tuple_size_v<decltype(kHeaderFields)>;

/// Calls `visit(row)` for each row in order, the source route's included.
template <class Visit>
constexpr void for_each_row(Visit&& visit) {
    std::apply([&](const auto&... row) { (visit(row), ...); }, kHeaderFields);
}

/// Calls `visit(row, member)` for each field but the source route. `header` is a Header, const or
/// not, and `member` refers into it.
template <class AnyHeader, class Visit>
constexpr void for_each_field(AnyHeader& header, Visit&& visit) {
    for_each_row([&]<class Row>(const Row& row) {
        if constexpr (Row::kScalar) {
            visit(row, header.*Row::kMember);
        }
    });
}

/// The position of a member's row in the table.
template <auto Member>
inline constexpr std::size_t kHeaderRow = [] {
    std::size_t position = 0;
    std::size_t found = kHeaderFieldCount;
    for_each_row([&]<class Row>(const Row&) {
        found = std::is_same_v<Row, HeaderField<Member>> ? position : found;
        ++position;
    });
    return found;
}();

/// The source, the message and the offset.
using FlitIdentity = std::tuple<CoreId, std::uint32_t, std::uint32_t>;

inline FlitIdentity identity_of(const Header& header) {
    return {header.source, header.message, header.offset};
}

struct Difference {
    std::string field;
    std::string expected;
    std::string actual;
};

/// A field that differs. The identity comes first, since two flits differ in much else as well.
std::optional<Difference> header_difference(const Header& expected, const Header& actual);

/// The same, or else the payload if that differs.
std::optional<Difference> flit_difference(const Header& expected,
                                          std::span<const std::byte> expected_payload,
                                          const FlitPins& actual);

/// "flit 3 of message 7 from core 2 leaves with tail 0; it should be 1"
std::string leaves_with(const Header& header, const Difference& difference);

/// In hex, with the highest byte first, as a waveform viewer shows it.
std::string payload_text(std::span<const std::byte> payload);

/// "flit 3 of message 7 from core 2"
std::string flit_name(const Header& header);

}  // namespace cubenoc
