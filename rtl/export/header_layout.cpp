#include "rtl/export/header_layout.hpp"

#include <algorithm>

#include "hw/base/arithmetic.hpp"
#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
#include "hw/routing/vnets.hpp"
#include "hw/topology/address.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

enum HopBit : std::uint8_t { kHopValid, kHopAnyLane, kHopPort };

std::uint32_t flag(bool set, unsigned position) { return set ? bit<std::uint32_t>(position) : 0; }

bool has_flag(std::uint32_t flags, unsigned position) { return (flags >> position & 1U) != 0; }

// A header's fields lie side by side, so these two pass over its words once. Every flit is packed
// and unpacked at each device that it crosses. They shift whole words to the header's place, so
// that their branches are the same for every port, and can be predicted.

class FieldWriter {
public:
    FieldWriter(std::span<std::uint32_t> words, unsigned lsb)
        : word_(&words[lsb / 32]), shift_(lsb % 32), carry_(*word_ & ((1U << shift_) - 1)) {}

    void put(unsigned bits, std::uint32_t value) {
        pending_ |= (value & ((std::uint64_t{1} << bits) - 1)) << filled_;
        filled_ += bits;
        if (filled_ >= 32) {
            carry_ |= std::uint64_t{static_cast<std::uint32_t>(pending_)} << shift_;
            *word_++ = static_cast<std::uint32_t>(carry_);
            carry_ >>= 32U;
            pending_ >>= 32U;
            filled_ -= 32;
        }
    }
    void finish() {
        std::uint64_t rest = carry_ | pending_ << shift_;
        for (std::uint64_t mask = (std::uint64_t{1} << (shift_ + filled_)) - 1; mask != 0;
             mask >>= 32U, rest >>= 32U, ++word_) {
            *word_ = static_cast<std::uint32_t>((*word_ & ~mask) | rest);
        }
    }

private:
    std::uint32_t* word_;
    unsigned shift_;
    /// The lowest `shift_` bits of `*word_`.
    std::uint64_t carry_;
    unsigned filled_ = 0;
    std::uint64_t pending_ = 0;
};

class FieldReader {
public:
    FieldReader(std::span<const std::uint32_t> words, unsigned lsb)
        : words_(words.subspan(lsb / 32)), shift_(lsb % 32) {}

    std::uint32_t get(unsigned bits) {
        if (left_ < bits) {
            pending_ |= std::uint64_t{next_word()} << left_;
            left_ += 32;
        }
        const std::uint64_t value = pending_ & ((std::uint64_t{1} << bits) - 1);
        pending_ >>= bits;
        left_ -= bits;
        return static_cast<std::uint32_t>(value);
    }

private:
    /// Its bits beyond the last of `words_` are arbitrary.
    std::uint32_t next_word() {
        const std::uint64_t low = words_[read_++];
        const std::uint64_t high = words_[std::min(read_, words_.size() - 1)];
        return static_cast<std::uint32_t>((low | high << 32U) >> shift_);
    }

    std::span<const std::uint32_t> words_;
    unsigned shift_;
    std::size_t read_ = 0;
    unsigned left_ = 0;
    std::uint64_t pending_ = 0;
};

std::vector<std::uint32_t> addresses_of(const Topology& topology) {
    std::vector<std::uint32_t> addresses(topology.routers());
    for (std::uint32_t number = 0; number < addresses.size(); ++number) {
        addresses[number] = router_address(cube_of(topology), RouterId{number});
    }
    return addresses;
}

HeaderSizes sizes_of(const Design& design, IdentityBits identity, std::uint32_t last_address) {
    require_range("rtl.message_bits", identity.message, 1, 32);
    require_range("rtl.offset_bits", identity.offset, 1, 32);
    const Topology& topology = *design.topology;
    unsigned router_cores = 1;
    unsigned link_ports = 2;
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        router_cores = std::max(router_cores, endpoints_at(topology, RouterId{number}));
        link_ports = std::max(link_ports, topology.link_ports(RouterId{number}));
    }
    const RoutingNeeds needs = joint_needs(design);
    const auto& cube = topology.graph().cube;
    const unsigned dimensions = cube ? static_cast<unsigned>(cube->radix.size()) : kMaxDimensions;
    const unsigned address_bits = std::max(1U, ceil_log(2, last_address + std::uint64_t{1}));
    return {.cores = topology.endpoints(),
            .router_cores = router_cores,
            .core_ports = topology.node().ports,
            .classes = std::max(needs.classes, design.router.route_classes),
            .vnets = design.router.vnets,
            .address_bits = address_bits,
            .tie_dimensions = needs.random_ties ? dimensions : 0,
            .intermediate_bits = needs.intermediate ? address_bits : 0,
            .route_hops = design.router.route_hops,
            .hop_port_bits = ceil_log(2, link_ports),
            .message_bits = identity.message,
            .offset_bits = identity.offset,
            .trees = design.router.trees > 0};
}

void put_route(FieldWriter& writer, const HeaderSizes& sizes, std::span<const Hop> route) {
    const unsigned hop_bits = sizes.hop_bits();
    for (unsigned number = 0; number < sizes.route_hops; ++number) {
        std::uint32_t value = 0;
        if (number < route.size()) {
            const Hop& hop = route[number];
            value = flag(true, kHopValid) | flag(hop.any_lane, kHopAnyLane) |
                    std::uint32_t{hop.port} << kHopPort |
                    std::uint32_t{hop.vc_class} << (kHopPort + sizes.hop_port_bits);
        }
        writer.put(hop_bits, value);
    }
}

/// A route ends at its first hop that is not valid.
void get_route(FieldReader& reader, const HeaderSizes& sizes, std::vector<Hop>& hops) {
    const unsigned hop_bits = sizes.hop_bits();
    hops.clear();
    for (unsigned number = 0; number < sizes.route_hops; ++number) {
        const std::uint32_t value = reader.get(hop_bits);
        if (!has_flag(value, kHopValid) || hops.size() != number) {
            continue;
        }
        const std::uint32_t port = value >> kHopPort;
        hops.push_back(
            {static_cast<std::uint8_t>(port & low_bits<std::uint32_t>(sizes.hop_port_bits)),
             static_cast<std::uint8_t>(port >> sizes.hop_port_bits), has_flag(value, kHopAnyLane)});
    }
}

}  // namespace

HeaderLayout::HeaderLayout(const Design& design, IdentityBits identity)
    : addresses_(addresses_of(*design.topology)),
      sizes_(sizes_of(design, identity, addresses_.back())),
      sideband_bits_(design.sideband_bits) {
    unsigned lsb = 0;
    for_each_row([&]<class Row>(const Row& row) {
        const unsigned bits = row.bits(sizes_);
        fields_[kHeaderRow<Row::kMember>] = {lsb, bits};
        lsb += bits;
    });
}

RouterId HeaderLayout::router_at(std::uint32_t address) const {
    if (address < addresses_.size() && addresses_[address] == address) {
        return RouterId{address};
    }
    auto found = std::ranges::lower_bound(addresses_, address);
    if (found != addresses_.end() && *found != address) {
        found = addresses_.end();
    }
    return RouterId{static_cast<std::uint32_t>(found - addresses_.begin())};
}

// The pins carry a router's address, and not its number.

[[gnu::flatten]] void HeaderLayout::pack(const Header& header, std::span<std::uint32_t> words,
                                         unsigned lsb) const {
    FieldWriter writer(words, lsb);
    for_each_row([&]<class Row>(const Row& row) {
        const auto& value = header.*Row::kMember;
        const unsigned bits = field(row).bits;
        if constexpr (!Row::kScalar) {
            put_route(writer, sizes_, value);
        } else if constexpr (std::is_same_v<typename Row::Value, RouterId>) {
            writer.put(bits, bits == 0 ? 0 : address(value));
        } else {
            writer.put(bits, static_cast<std::uint32_t>(value));
        }
    });
    writer.finish();
}

[[gnu::flatten]] Header HeaderLayout::unpack(std::span<const std::uint32_t> words, unsigned lsb,
                                             std::vector<Hop>& hops) const {
    FieldReader reader(words, lsb);
    Header header;
    for_each_row([&]<class Row>(const Row& row) {
        auto& value = header.*Row::kMember;
        if constexpr (!Row::kScalar) {
            get_route(reader, sizes_, hops);
            value = hops;
        } else if constexpr (std::is_same_v<typename Row::Value, RouterId>) {
            value = router_at(reader.get(field(row).bits));
        } else {
            value = static_cast<typename Row::Value>(reader.get(field(row).bits));
        }
    });
    if (sizes_.intermediate_bits == 0 && sizes_.route_hops != 0) {
        header.intermediate = header.destination;
    }
    return header;
}

}  // namespace cubenoc
