#include "hw/flit/header_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cubenoc {
namespace {

/// Stands for any member in an aggregate's initialiser.
struct AnyMember {
    template <class Value>
    operator Value() const;  // NOLINT(google-explicit-constructor)
};

/// An aggregate takes as many initialisers as it has members.
template <class... Members>
constexpr std::size_t count_header_members() {
    if constexpr (requires { Header{Members{}..., AnyMember{}}; }) {
        return count_header_members<Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
}

constexpr bool rows_are_distinct() {
    std::size_t position = 0;
    bool distinct = true;
    for_each_row(
        [&]<class Row>(const Row&) { distinct &= kHeaderRow<Row::kMember> == position++; });
    return distinct;
}

static_assert(count_header_members() == kHeaderFieldCount && rows_are_distinct(),
              "each member of Header needs exactly one row in kHeaderFields");

template <class Value>
bool same_value(Value a, Value b) {
    return a == b;
}

bool same_value(std::span<const Hop> a, std::span<const Hop> b) { return std::ranges::equal(a, b); }

template <class Value>
std::string value_text(Value value) {
    return std::to_string(static_cast<std::uint32_t>(value));
}

std::string value_text(std::span<const Hop> route) {
    std::string text;
    for (const Hop& hop : route) {
        text += fmt::format("{}port {} class {}{}", text.empty() ? "" : ", ", hop.port,
                            hop.vc_class, hop.any_lane ? " any lane" : "");
    }
    return "[" + text + "]";
}

}  // namespace

bool operator==(const Header& a, const Header& b) {
    return std::apply(
        [&]<class... Row>(const Row&...) {
            return (same_value(a.*Row::kMember, b.*Row::kMember) && ...);
        },
        kHeaderFields);
}

std::optional<Difference> header_difference(const Header& expected, const Header& actual) {
    std::optional<Difference> difference;
    for (const bool identity : {true, false}) {
        for_each_row([&]<class Row>(const Row& row) {
            const auto& wanted = expected.*Row::kMember;
            const auto& found = actual.*Row::kMember;
            if (!difference && row.identity == identity && !same_value(wanted, found)) {
                difference = {row.name, value_text(wanted), value_text(found)};
            }
        });
    }
    return difference;
}

std::optional<Difference> flit_difference(const Header& expected,
                                          std::span<const std::byte> expected_payload,
                                          const FlitPins& actual) {
    std::optional<Difference> difference = header_difference(expected, actual.header);
    if (!difference && !std::ranges::equal(expected_payload, actual.payload)) {
        difference = {"payload", payload_text(expected_payload), payload_text(actual.payload)};
    }
    return difference;
}

std::string leaves_with(const Header& header, const Difference& difference) {
    return fmt::format("{} leaves with {} {}; it should be {}", flit_name(header), difference.field,
                       difference.actual, difference.expected);
}

std::string payload_text(std::span<const std::byte> payload) {
    std::string text = "0x";
    for (std::size_t byte = payload.size(); byte-- > 0;) {
        text += fmt::format("{:02x}", std::to_integer<unsigned>(payload[byte]));
    }
    return text;
}

std::string flit_name(const Header& header) {
    return fmt::format("flit {} of message {} from core {}", header.offset, header.message,
                       index(header.source));
}

}  // namespace cubenoc
