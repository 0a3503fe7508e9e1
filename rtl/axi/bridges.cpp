#include "rtl/axi/bridges.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hw/pins/flit_offer.hpp"
#include "rtl/export/parameters.hpp"

namespace cubenoc {
namespace {

/// As cubenoc_pkg and the bridges' modules lay their words out.
class Words {
public:
    Words(const AxiParameters& axi, unsigned payload_bits)
        : axi_(axi),
          payload_bits_(payload_bits),
          beats_(std::clamp(payload_bits / axi.data_bits, 1U, kMostBeats)),
          flits_(ceil_div(axi.data_bits, payload_bits)) {}

    /// A write has a request before its data.
    unsigned longest_packet_flits() const {
        return ceil_div(axi_.burst_beats, beats_) * flits_ + 1;
    }

    unsigned sideband_bits() const {
        constexpr unsigned kAttributeBits = 29;
        unsigned body = ceil_div(packed_bits(axi_.beat_bytes() + 1) + axi_.id_bits, flits_);
        if (!axi_.stream) {
            const unsigned data =
                std::max(packed_bits(axi_.beat_bytes()) + 1, packed_bits(2) + 1 + axi_.id_bits);
            body =
                std::max<unsigned>(ceil_div(data, flits_), axi_.id_bits + axi_.address_bits +
                                                               kAttributeBits + axi_.user_bits + 1);
        }
        return std::max(body, payload_bits_) - payload_bits_ + 1;
    }

private:
    static constexpr unsigned kMostBeats = 16;

    /// Each beat has `further` bits beside its data and its user signal.
    unsigned packed_bits(unsigned further) const {
        return beats_ * (axi_.data_bits + axi_.user_bits + further) + ceil_log(2, beats_);
    }

    const AxiParameters& axi_;
    unsigned payload_bits_;
    unsigned beats_;
    unsigned flits_;
};

Design between_bridges(Design design, const AxiParameters& axi) {
    const Words words(axi, 8 * design.topology->link().flit_bytes);
    design.packet_flits = words.longest_packet_flits();
    design.sideband_bits = words.sideband_bits();
    design.router.vnet[0].whole_packets = true;
    design.router.vnet[1].whole_packets = !axi.stream;
    return design;
}

/// One number of each region, side by side.
template <class Value>
SvParameter region_parameter(std::string name, std::span<const AxiRegion> map, unsigned bits,
                             const Value& value_of) {
    const unsigned all_bits = map.size() * bits;
    std::vector<std::uint32_t> words(ceil_div(all_bits, 32));
    for (unsigned at = 0; at < all_bits; ++at) {
        write_field(words, {at, 1}, std::uint64_t{value_of(map[at / bits])} >> at % bits & 1U);
    }
    return {std::move(name), sv_literal(all_bits, words)};
}

struct Signal {
    const char* name;
    unsigned bits;
};

/// `input` is the direction of all but READY.
void add_channel(std::vector<AxiPin>& pins, const std::string& prefix, bool input,
                 std::initializer_list<Signal> signals) {
    for (const Signal& signal : signals) {
        pins.push_back({prefix + signal.name, input, signal.bits});
    }
    pins.push_back({prefix + "valid", input});
    pins.push_back({prefix + "ready", !input});
}

}  // namespace

Bridges::Bridges(const Design& design, AxiParameters axi)
    : axi_(std::move(axi)),
      design_(between_bridges(design, axi_)),
      layout_(design_, {.message = 1, .offset = 1}) {}

std::vector<BridgeKind> Bridges::kinds() const {
    return axi_.stream ? std::vector{kStreamBridge}
                       : std::vector{kManagerBridge, kSubordinateBridge};
}

std::uint32_t Bridges::slices(BridgeKind kind) const {
    return kind == kManagerBridge ? design_.topology->cores() : design_.topology->endpoints();
}

bool Bridges::has(BridgeKind kind, CoreId endpoint) const {
    return kind == kSubordinateBridge
               ? std::ranges::count(axi_.map, endpoint, &AxiRegion::target) > 0
               : index(endpoint) < slices(kind);
}

unsigned Bridges::number_bits() const {
    return std::max(1U, layout_.field<&Header::source>().bits);
}

SvModule Bridges::module(BridgeKind kind) const {
    SvModule module{
        fmt::format("cubenoc_{}_bridge", kind.name),
        {number_parameter("DATA_BITS", axi_.data_bits), number_parameter("ID_BITS", axi_.id_bits),
         number_parameter("USER_BITS", axi_.user_bits),
         number_parameter("ENDPOINTS", design_.topology->endpoints()),
         number_parameter("HEADER_BITS", layout_.bits()),
         number_parameter("PAYLOAD_BITS", 8 * design_.topology->link().flit_bytes),
         number_parameter("SOURCE_LSB", layout_.field<&Header::source>().lsb),
         number_parameter("SIDEBAND_BITS", design_.sideband_bits)}};
    if (kind != kSubordinateBridge) {
        extend(module, {number_parameter("BURST_BEATS", axi_.burst_beats)});
    }
    if (kind != kStreamBridge) {
        extend(module, {number_parameter("ADDRESS_BITS", axi_.address_bits),
                        number_parameter("OUTSTANDING", axi_.outstanding)});
    }
    if (kind == kManagerBridge) {
        const unsigned page_bits = axi_.address_bits - kAxiPageLsb;
        extend(module,
               {number_parameter("READ_BEATS", axi_.read_beats),
                number_parameter("REGIONS", axi_.map.size()),
                region_parameter("FIRST_PAGES", axi_.map, page_bits,
                                 [](const AxiRegion& one) { return one.base >> kAxiPageLsb; }),
                region_parameter(
                    "LAST_PAGES", axi_.map, page_bits,
                    [](const AxiRegion& one) { return (one.base + one.bytes - 1) >> kAxiPageLsb; }),
                region_parameter("TARGETS", axi_.map, number_bits(),
                                 [](const AxiRegion& one) { return index(one.target); })});
    }
    return module;
}

std::vector<AxiPin> Bridges::pins(BridgeKind kind) const {
    std::vector<AxiPin> pins;
    const Signal data{"data", axi_.data_bits};
    const Signal user{"user", axi_.user_bits};
    const auto id = [&](bool from_core) {
        return Signal{"id", axi_.id_bits + (from_core ? 0 : number_bits())};
    };
    // clang-format off
    if (kind == kStreamBridge) {
        for (const bool input : {true, false}) {
            add_channel(pins, input ? "s_axis_t" : "m_axis_t", input,
                        {data, {"keep", axi_.beat_bytes()}, {"last", 1}, id(input),
                         {"dest", number_bits()}, user});
        }
        pins.push_back({"s_axis_decerr", false});
        return pins;
    }
    const bool asks = kind == kManagerBridge;
    const std::string port = asks ? "s_axi_" : "m_axi_";
    const auto add_request = [&](const char* channel) {
        add_channel(pins, port + channel, asks,
                    {id(asks), {"addr", axi_.address_bits}, {"len", 8}, {"size", 3}, {"burst", 2},
                     {"lock", 1}, {"cache", 4}, {"prot", 3}, {"qos", 4}, {"region", 4}, user});
    };
    add_request("aw");
    add_channel(pins, port + 'w', asks, {data, {"strb", axi_.beat_bytes()}, {"last", 1}, user});
    add_channel(pins, port + 'b', !asks, {id(asks), {"resp", 2}, user});
    add_request("ar");
    add_channel(pins, port + 'r', !asks, {id(asks), data, {"resp", 2}, {"last", 1}, user});
    // clang-format on
    return pins;
}

unsigned Bridges::routes_bits() const {
    return design_.topology->endpoints() * layout_.field<&Header::source>().lsb;
}

// Each header is packed over the upper fields of the one before it.
std::vector<std::uint32_t> Bridges::routes(BridgeKind kind, CoreId endpoint) const {
    const unsigned route_bits = layout_.field<&Header::source>().lsb;
    std::vector<std::uint32_t> words(ceil_div(routes_bits() + layout_.bits(), 32));
    for (std::uint32_t target = 0; target < design_.topology->endpoints(); ++target) {
        Header header = FlitOffer::header(design_, endpoint, CoreId{target}, kind.offer_vnet);
        header.source = {};
        layout_.pack(header, words, target * route_bits);
    }
    words.resize(ceil_div(routes_bits(), 32));
    return words;
}

}  // namespace cubenoc
