#include "testbench/cosim/pin_keys.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/design/port_vcs.hpp"
#include "io/typed.hpp"
#include "rtl/own/placeholders.hpp"
#include "testbench/config/state.hpp"

namespace cubenoc {
namespace {

constexpr const char* kWithOwnFormat = "to a router of your own, with cosim.flit_bits";

const Keys kPinKeys{
    "to a router of your own: with cosim.sources, unless cosim.rtl is none",
    {
        {.name = "cosim.scope",
         .type = KeyType::kChoice,
         .fallback = "router",
         .words = {"router", "network"},
         .help = "Whether cosim.top is one router, or the whole network with a valid/ready port "
                 "for each core."},
        {.name = "cosim.flow_control",
         .type = KeyType::kChoice,
         .fallback = "auto",
         .words = {"auto", "credit", "valid_ready"},
         .help = "How the ports of cosim.top hold flits back. auto: credit, but valid_ready under "
                 "cosim.scope=network."},
        {.name = "cosim.adapters",
         .type = KeyType::kBoolean,
         .fallback = "auto",
         .words = {"auto"},
         .help = "Put each valid/ready router behind credit adapters, and so among cubenoc's links "
                 "and interfaces. auto: unless cosim.rtl is routers.",
         .applies = "to a router of your own, with cosim.flow_control=valid_ready"},
        {.name = "cosim.check_offers",
         .type = KeyType::kBoolean,
         .fallback = "auto",
         .words = {"auto"},
         .help = "A valid/ready port must offer the same flit until it is taken. auto: if a port "
                 "has one VC.",
         .applies = "to RTL of your own with valid/ready ports"},
        {.name = "cosim.pins",
         .type = KeyType::kText,
         .list = true,
         .help = "Pins of cosim.top that have other names than cubenoc's, or that are tied to a "
                 "number: clk=clk_i, my_x={x}."},
        {.name = "cosim.port_order",
         .type = KeyType::kText,
         .list = true,
         .help = "What the ports of cosim.top lead to, from its port 0 on: core, x+, x-, y+, y-, "
                 "z+, z-, cubenoc's number for a port, or none."},
        {.name = "cosim.reset",
         .type = KeyType::kChoice,
         .fallback = "low",
         .words = {"low", "high"},
         .help = "The level at which the reset pin of cosim.top resets it."},
        {.name = "cosim.reset_cycles",
         .fallback = "4",
         .low = 1,
         .high = 1 << 20,
         .unit = "cycles",
         .help = "The length of the reset."},
        {.name = "cosim.flit_bits",
         .low = 1,
         .high = kMaxFlitBits,
         .unit = "bits",
         .help = "The width of a flit in your own format. If it is not set, a flit is cubenoc's "
                 "header and payload."},
        {.name = "cosim.flit_fields",
         .type = KeyType::kText,
         .list = true,
         .help = "The fields that every flit has, each NAME=BIT or NAME=HIGH:LOW: tail=32.",
         .applies = kWithOwnFormat},
        {.name = "cosim.head_fields",
         .type = KeyType::kText,
         .list = true,
         .help = "The fields that only a head has: x=3:0.",
         .applies = kWithOwnFormat},
        {.name = "cosim.flit_types",
         .list = true,
         .fallback = "[0,1,2,3]",
         .high = 0xffffffff,
         .help =
             "The values of the field `type` in a head, a body, a tail and a packet of one flit.",
         .applies = "to a flit format of your own that has the field `type`"},
    }};

void read_flow_control(const Config& config, const Design& design, bool everywhere,
                       PinChoice& pins) {
    pins.whole_network = config.is("cosim.scope", "network");
    if (pins.whole_network && !everywhere) {
        config.refuse("cosim.rtl",
                      "under cosim.scope=network your module is all; leave this key out");
    }
    if (pins.whole_network && config.is("cosim.flow_control", "credit")) {
        config.refuse("cosim.flow_control", "under cosim.scope=network the ports are valid/ready");
    }
    const bool ready = pins.whole_network || config.is("cosim.flow_control", "valid_ready");
    config.resolve("cosim.flow_control", ready ? "valid_ready" : "credit");
    if (!ready) {
        return;
    }
    pins.flow_control = FlowControl::valid_ready;
    pins.holds_offers = resolved_flag(config, "cosim.check_offers", port_vcs(design.router) == 1);
    if (pins.whole_network) {
        return;
    }
    pins.adapted = resolved_flag(config, "cosim.adapters", !everywhere);
    if (!pins.adapted && !everywhere) {
        config.refuse("cosim.adapters",
                      "a valid/ready router needs them beside cubenoc's routers or links; set "
                      "cosim.rtl=routers");
    }
    if (pins.adapted && pins.holds_offers && port_vcs(design.router) > 1) {
        config.refuse("cosim.check_offers",
                      "with several VCs, an adapter does not hold its offers; leave this key out");
    }
}

FlitFormat flit_format_from(const Config& config, const Design& design) {
    FlitFormat format{.bits = config.integer<unsigned>("cosim.flit_bits")};
    for (const char* const key : {"cosim.flit_fields", "cosim.head_fields"}) {
        const bool heads_only = key == std::string_view("cosim.head_fields");
        add_each(config, key, config.texts(key),
                 [&](const auto& field) { add_field(format, field, heads_only); });
    }
    if (format.find("type") != nullptr) {
        const std::vector<std::uint32_t> types = config.integers("cosim.flit_types");
        if (types.size() != format.types.size()) {
            config.refuse(
                "cosim.flit_types",
                "it needs four values: for a head, a body, a tail and a packet of one flit");
        }
        std::ranges::copy(types, format.types.begin());
    }
    if (const unsigned bytes = design.topology->link().flit_bytes;
        bytes > 4 && 8 * bytes > format.bits) {
        config.warn(
            fmt::format("link.flit_bytes is {}, which is more than a flit of {} bits can carry, so "
                        "a message takes too few flits. Set it to the bytes of data in your flit",
                        bytes, format.bits));
    }
    return format;
}

}  // namespace

bool resolved_flag(const Config& config, const char* key, bool automatic) {
    if (!config.is(key, "auto")) {
        return config.boolean(key);
    }
    config.resolve(key, automatic ? "true" : "false");
    return automatic;
}

std::string with_key_values(const Config& config, const std::string& setting) {
    return replace_braces(setting, [&](const std::string& word) -> std::optional<std::string> {
        if (without_placeholders('{' + word + '}') == "0") {
            return std::nullopt;
        }
        if (word.find('.') == std::string::npos && word != "seed") {
            refuse(
                "{{{}}} is none of {{id}}, {{x}}, {{y}}, {{z}}, {{kx}}, {{ky}} and {{kz}}, and no "
                "key",
                typed::shown(word));
        }
        const Key& key = require_key(word);
        config.text(key.name);
        const std::string value = value_text(key, config.state().effective(key));
        if (key.type == KeyType::kShape && value.find('x') != std::string::npos) {
            refuse("{{{}}} is {}; use {{kx}} and {{ky}} for its parts", word, value);
        }
        return value == "true" ? "1" : value == "false" ? "0" : value;
    });
}

PinChoice pin_choice_from(const Config& config, const Design& design, bool everywhere) {
    PinChoice pins{.port_order = config.texts("cosim.port_order"),
                   .reset_high = config.is("cosim.reset", "high"),
                   .reset_cycles = config.integer<unsigned>("cosim.reset_cycles")};
    read_flow_control(config, design, everywhere, pins);
    if (config.is_set("cosim.flit_bits")) {
        pins.format = flit_format_from(config, design);
    }
    add_each(config, "cosim.pins", config.texts("cosim.pins"),
             [&](const auto& pin) { add_pin(pins, with_key_values(config, pin)); });
    return pins;
}

}  // namespace cubenoc
