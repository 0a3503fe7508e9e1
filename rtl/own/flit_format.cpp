#include "rtl/own/flit_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "hw/base/arithmetic.hpp"
#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
#include "hw/routing/vnets.hpp"
#include "hw/topology/address.hpp"
#include "hw/topology/endpoints.hpp"
#include "io/typed.hpp"
#include "io/words.hpp"
#include "rtl/export/parameters.hpp"

namespace cubenoc {
namespace {

/// With fewer, too many flits under way would look alike.
constexpr unsigned kLeastPayloadBits = 8;
constexpr std::array<const char*, 3> kAxisFields{"x", "y", "z"};

/// What a field's value is made from.
struct FlitFacts {
    const Topology& topology;
    const FlitFormat& format;
    const Header& header;
    unsigned packet_flits;

    unsigned along(RouterId router, unsigned dimension) const {
        const Cube* const cube = cube_of(topology);
        return cube != nullptr && dimension < cube->radix.size()
                   ? coordinate(*cube, router, dimension)
                   : 0;
    }
    unsigned destination(unsigned dimension) const { return along(header.destination, dimension); }
    unsigned source(unsigned dimension) const {
        return along(topology.router_of(header.source), dimension);
    }
    std::uint32_t type() const {
        if (header.head) {
            return format.types[header.tail ? 3 : 0];
        }
        return format.types[header.tail ? 2 : 1];
    }
};

struct FieldKind {
    std::string_view name;
    std::uint32_t (*value)(const FlitFacts&);
    /// It stands for no fact, so several may have this name.
    bool filler = false;
};

// clang-format off
const std::vector<FieldKind> kFieldKinds{
    {"head", [](const FlitFacts& flit) { return flit.header.head ? 1U : 0U; }},
    {"tail", [](const FlitFacts& flit) { return flit.header.tail ? 1U : 0U; }},
    {"type", [](const FlitFacts& flit) { return flit.type(); }},
    {"length", [](const FlitFacts& flit) { return flit.packet_flits; }},
    {"body_length", [](const FlitFacts& flit) { return flit.packet_flits - 1; }},
    {"x", [](const FlitFacts& flit) { return flit.destination(0); }},
    {"y", [](const FlitFacts& flit) { return flit.destination(1); }},
    {"z", [](const FlitFacts& flit) { return flit.destination(2); }},
    {"destination", [](const FlitFacts& flit) { return index(flit.header.destination); }},
    {"core", [](const FlitFacts& flit) { return unsigned{flit.header.core}; }},
    {"destination_core", [](const FlitFacts& flit) {
        return index(endpoint_at(flit.topology, flit.header.destination, flit.header.core)); }},
    {"eject", [](const FlitFacts& flit) { return unsigned{flit.header.eject}; }},
    {"source", [](const FlitFacts& flit) { return index(flit.header.source); }},
    {"source_x", [](const FlitFacts& flit) { return flit.source(0); }},
    {"source_y", [](const FlitFacts& flit) { return flit.source(1); }},
    {"source_z", [](const FlitFacts& flit) { return flit.source(2); }},
    {"vnet", [](const FlitFacts& flit) { return unsigned{flit.header.vnet}; }},
    {"zero", [](const FlitFacts&) { return 0U; }, true},
    {"one", [](const FlitFacts&) { return ~0U; }, true},
    {"scratch", [](const FlitFacts&) { return 0U; }, true},
};
// clang-format on

const FieldKind& field_kind(const std::string& name) {
    const auto found = std::ranges::find(kFieldKinds, name, &FieldKind::name);
    if (found == kFieldKinds.end()) {
        std::vector<std::string> names;
        names.reserve(kFieldKinds.size());
        for (const FieldKind& kind : kFieldKinds) {
            names.emplace_back(kind.name);
        }
        refuse("a flit has no field '{}'; the fields are {}", typed::shown(name),
               fmt::join(names, ", "));
    }
    return *found;
}

BitField parse_bits(std::string_view text, unsigned flit_bits, const std::string& name) {
    text = typed::trim(text);
    if (text.starts_with('[') && text.ends_with(']')) {
        text = text.substr(1, text.size() - 2);
    }
    const std::size_t colon = text.find(':');
    const auto first = typed::integer(text.substr(0, colon));
    const auto second =
        colon == std::string_view::npos ? first : typed::integer(text.substr(colon + 1));
    if (!first || !second) {
        refuse("the field {0} needs its bits, as in {0}=7:4 or {0}=33", name);
    }
    const auto [low, high] = std::minmax(*first, *second);
    if (low < 0 || high >= flit_bits) {
        refuse("the field {} lies outside the flit, whose bits are {} to 0 (cosim.flit_bits)", name,
               flit_bits - 1);
    }
    return {static_cast<unsigned>(low), static_cast<unsigned>(high - low + 1)};
}

/// Unlike `write_field`, this takes a field of any width. `fill` goes into each further word.
void write_wide(FlitWord& word, BitField field, std::uint32_t value, std::uint32_t fill) {
    for (unsigned done = 0; done < field.bits; done += 32) {
        write_field(word, {field.lsb + done, std::min(32U, field.bits - done)},
                    done == 0 ? value : fill);
    }
}

void require_no_extras(const Design& design) {
    const RoutingNeeds needs = joint_needs(design);
    const char* const extra = design.router.trees > 0        ? "router.trees"
                              : design.router.route_hops > 0 ? "the source routes of this workload"
                              : needs.intermediate || needs.random_ties
                                  ? "what the sources draw under this routing"
                                  : nullptr;
    if (extra != nullptr) {
        refuse("a flit format of your own (cosim.flit_bits) has no place for {}", extra);
    }
}

bool has_coordinates(const FlitFormat& format, const Cube* cube) {
    for (unsigned dimension = 0; cube != nullptr && dimension < cube->radix.size(); ++dimension) {
        if (cube->radix[dimension] > 1 && (dimension >= kAxisFields.size() ||
                                           format.find(kAxisFields.at(dimension)) == nullptr)) {
            return false;
        }
    }
    return cube != nullptr;
}

void require_destination(const FlitFormat& format, const Design& design) {
    const auto require = [](bool given, const char* what) {
        if (!given) {
            refuse("cosim.flit_fields or cosim.head_fields must say where a flit has {}", what);
        }
    };
    const HeaderSizes sizes = HeaderLayout(design).sizes();
    const bool by_core = format.find("destination_core") != nullptr;
    require(by_core || format.find("destination") != nullptr ||
                has_coordinates(format, cube_of(*design.topology)),
            "its destination: `destination`, `destination_core`, or one of `x`, `y` and `z` for "
            "each dimension");
    require(by_core || sizes.router_cores == 1 || format.find("core") != nullptr,
            "`core` or `destination_core`, since a router has several cores or memories");
    require(sizes.core_ports == 1 || format.find("eject") != nullptr,
            "`eject`, since a core has several ports");
}

/// It tries each endpoint, and each kind of flit.
void require_wide_enough(const FlitFormat& format, const FlitField& field, const Design& design) {
    const Topology& topology = *design.topology;
    const FieldKind& kind = field_kind(field.name);
    std::uint32_t most = 0;
    for (std::uint32_t turn = 0; turn < std::max(4U, topology.endpoints()); ++turn) {
        const CoreId endpoint{turn % topology.endpoints()};
        const Header header{.destination = topology.router_of(endpoint),
                            .core = static_cast<std::uint8_t>(place_of(topology, endpoint)),
                            .eject = static_cast<std::uint8_t>(topology.node().ports),
                            .vnet = static_cast<std::uint8_t>(design.router.vnets - 1),
                            .head = turn % 2 == 0,
                            .tail = turn % 4 < 2,
                            .source = endpoint};
        most = std::max(most, kind.value({topology, format, header, design.packet_flits}));
    }
    if (!kind.filler && std::cmp_greater(std::bit_width(most), field.place.bits)) {
        refuse("the flit's field {} has {}, but must hold values up to {}{}", field.name,
               counted(field.place.bits, "bit"), most,
               field.name.ends_with("length") ? "; lower traffic.packet_flits" : "");
    }
}

}  // namespace

std::string word_text(const FlitWord& word, unsigned bits) {
    const std::string literal = sv_literal(bits, word);
    return "0x" + literal.substr(literal.find('h') + 1);
}

const FlitField* FlitFormat::find(std::string_view name) const {
    const auto found = std::ranges::find(fields, name, &FlitField::name);
    return found == fields.end() ? nullptr : &*found;
}

unsigned FlitFormat::most_packet_flits() const {
    std::uint64_t most = kMaxPacketFlits;
    for (const auto& [name, head] : {std::pair("length", 0U), {"body_length", 1U}}) {
        if (const FlitField* const field = find(name)) {
            most = std::min(most, std::uint64_t{low_bits<std::uint32_t>(field->place.bits)} + head);
        }
    }
    return most;
}

void add_field(FlitFormat& format, std::string_view setting, bool heads_only) {
    const std::size_t sign = std::min(setting.find('='), setting.size());
    const std::string name = typed::lower(typed::trim(setting.substr(0, sign)));
    if (!field_kind(name).filler && format.find(name) != nullptr) {
        refuse("the field {} is named twice", name);
    }
    if (heads_only && (name == "head" || name == "tail" || name == "type")) {
        refuse("every flit has the field {}, so it belongs in cosim.flit_fields", name);
    }
    const BitField place =
        parse_bits(setting.substr(std::min(sign + 1, setting.size())), format.bits, name);
    for (const FlitField& other : format.fields) {
        const unsigned first = std::max(place.lsb, other.place.lsb);
        if (first < std::min(place.lsb + place.bits, other.place.lsb + other.place.bits)) {
            refuse("the fields {} and {} both have bit {}", other.name, name, first);
        }
    }
    format.fields.push_back({name, place, heads_only});
}

FlitEncoder::FlitEncoder(const Design& design, FlitFormat format)
    : topology_(design.topology), format_(std::move(format)), kept_(ceil_div(format_.bits, 32)) {
    require_no_extras(design);
    require_destination(format_, design);
    write_wide(kept_, {0, format_.bits}, ~0U, ~0U);
    payload_.fill(kept_);
    unsigned payload_bits = format_.bits;
    for (const FlitField& field : format_.fields) {
        require_wide_enough(format_, field, design);
        payload_bits -= field.place.bits;
        write_wide(payload_[1], field.place, 0, 0);
        if (!field.heads_only) {
            write_wide(payload_[0], field.place, 0, 0);
        }
        if (field.name == "scratch") {
            write_wide(kept_, field.place, 0, 0);
        }
    }
    if (payload_bits < kLeastPayloadBits) {
        refuse(
            "the fields leave a head {} of cosim.flit_bits, and cubenoc needs {} to tell the flits "
            "apart",
            counted(payload_bits, "bit"), kLeastPayloadBits);
    }
}

FlitWord FlitEncoder::encode(const Header& header, unsigned packet_flits, Random& random) const {
    FlitWord word = payload_[header.head ? 1 : 0];
    for (std::uint32_t& part : word) {
        part &= static_cast<std::uint32_t>(random.next());
    }
    for (const FlitField& field : format_.fields) {
        if (header.head || !field.heads_only) {
            const FieldKind& kind = field_kind(field.name);
            const std::uint32_t value = kind.value({*topology_, format_, header, packet_flits});
            write_wide(word, field.place, value, kind.filler ? value : 0);
        }
    }
    return word;
}

}  // namespace cubenoc
