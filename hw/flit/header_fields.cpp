#include "hw/flit/header_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cubenoc {
namespace {

std::string route_text(std::span<const Hop> route) {
    std::string text;
    for (const Hop& hop : route) {
        text += fmt::format("{}port {} class {}{}", text.empty() ? "" : ", ", hop.port,
                            hop.vc_class, hop.any_lane ? " any lane" : "");
    }
    return "[" + text + "]";
}

}  // namespace

std::array<NamedField, 14> named_fields(const Header& header) {
    return {{{"source", 20, index(header.source)},
             {"message", 32, header.message},
             {"offset", 32, header.offset},
             {"head", 1, header.head ? 1U : 0U},
             {"tail", 1, header.tail ? 1U : 0U},
             {"last", 1, header.last ? 1U : 0U},
             {"destination", 20, index(header.destination)},
             {"core", 8, header.core},
             {"eject", 8, header.eject},
             {"vnet", 8, header.vnet},
             {"vc_class", 8, header.vc_class},
             {"ties", 16, header.ties},
             {"intermediate", 20, index(header.intermediate)},
             {"phase", 1, header.phase}}};
}

std::optional<Difference> header_difference(const Header& expected, const Header& actual) {
    const auto wanted = named_fields(expected);
    const auto found = named_fields(actual);
    for (std::size_t field = 0; field < wanted.size(); ++field) {
        if (wanted[field].value != found[field].value) {
            return Difference{wanted[field].name, std::to_string(wanted[field].value),
                              std::to_string(found[field].value)};
        }
    }
    if (!std::ranges::equal(expected.route, actual.route)) {
        return Difference{"route", route_text(expected.route), route_text(actual.route)};
    }
    return std::nullopt;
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
