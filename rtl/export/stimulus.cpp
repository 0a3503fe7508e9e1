#include "rtl/export/stimulus.hpp"

#include <fmt/format.h>

#include <limits>

#include "hw/base/arithmetic.hpp"
#include "hw/base/require.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {

Stimulus::Stimulus(const Design& design, const HeaderLayout& layout, const PinChoice& pins,
                   std::uint64_t seed)
    : design_(design),
      layout_(layout),
      direct_(pins.direct()),
      word_bits_(pins.format ? pins.format->bits
                             : layout.bits() + 8 * design.topology->link().flit_bytes),
      random_(seed),
      network_(design),
      places_(design.topology->endpoints()),
      numbers_(design.topology->endpoints()) {
    if (pins.format) {
        encoder_.emplace(design, *pins.format);
    }
}

void Stimulus::record(Fabric& fabric) {
    const Design& recorded = fabric.design();
    const RouterParameters& needed = recorded.router;
    if (needed.route_hops > 0 && (needed.route_hops > design_.router.route_hops ||
                                  needed.route_classes != design_.router.route_classes)) {
        refuse("its source routes need rtl.route_hops={} and rtl.route_classes={}",
               needed.route_hops, needed.route_classes);
    }
    if (needed.vnets != design_.router.vnets) {
        refuse("it needs router.vnets={}", needed.vnets);
    }
    if (recorded.trees && recorded.topology->node().shared) {
        refuse("what a tree delivers at a shared port depends on the cycles");
    }
    packet_flits_ = recorded.packet_flits;
    fabric.attach(*this);
}

std::uint32_t Stimulus::place_of(CoreId endpoint) const {
    const Topology& topology = *design_.topology;
    return index(share_port(topology, endpoint, endpoint)
                     ? topology.first_core(topology.router_of(endpoint))
                     : endpoint);
}

unsigned Stimulus::vc_of(const Message& message, std::uint32_t queue) {
    const RouterParameters& router = design_.router;
    const unsigned turn =
        router.vnet.at(message.vnet).ordered ? index(message.destination) : turns_[queue]++;
    return direct_ ? message.vnet * router.vcs + turn % router.vcs : 0;
}

FlitWord Stimulus::plain_word(const Header& header, std::span<const std::byte> payload) const {
    FlitWord word(ceil_div(word_bits_, 32));
    layout_.pack(header, word);
    for (unsigned byte = 0; byte < payload.size(); ++byte) {
        write_field(word, {layout_.bits() + 8 * byte, 8}, std::to_integer<unsigned>(payload[byte]));
    }
    return word;
}

FlitWord Stimulus::own_word(const Header& header, unsigned packet_flits, Place& destination) {
    constexpr unsigned kDraws = 64;
    for (unsigned draw = 1;; ++draw) {
        FlitWord word = encoder_->encode(header, packet_flits, random_);
        if (!header.head || destination.heads.insert(word).second) {
            return word;
        }
        if (draw == kDraws) {
            destination.heads.clear();
        }
    }
}

FlitWord Stimulus::compared_bits(bool on_tree) const {
    if (encoder_) {
        return encoder_->kept_bits();
    }
    FlitWord bits(ceil_div(word_bits_, 32), ~0U);
    const BitField header{0, on_tree ? layout_.bits() : 0};
    for (const BitField changed :
         {layout_.field<&Header::phase>(), layout_.field<&Header::vc_class>(),
          layout_.field<&Header::route>(), header}) {
        for (unsigned position = 0; position < changed.bits; ++position) {
            write_field(bits, {changed.lsb + position, 1}, 0);
        }
    }
    return bits;
}

void Stimulus::add_flit(const FlitWord& word) {
    if (++flits_ > kMaxReplayFlits) {
        refuse("it has more than {} flits", kMaxReplayFlits);
    }
    flit_lines_ += word_text(word, word_bits_).substr(2) + '\n';
}

/// The header is as it will arrive. An interface counts `offset` from the last flit with `last`,
/// which ends each packet that is shorter than the interface would make it.
std::vector<Stimulus::Span> Stimulus::add_flits(const Message& message) {
    std::vector<std::byte> payload(design_.topology->link().flit_bytes);
    const std::uint64_t flits = flits_for(message.bytes, payload.size());
    const unsigned asked = message.packet_flits == 0 ? packet_flits_ : message.packet_flits;
    const bool on_tree = message.tree != kNoTree;
    const unsigned size = on_tree ? 1 : std::min(asked, design_.packet_flits);
    std::uint32_t& number = numbers_[index(message.source)];
    std::vector<Span> spans;
    Header header = first_header(design_, message);
    for (std::uint32_t offset = 0; offset < flits; ++offset) {
        header.head = offset % size == 0;
        if (header.head) {
            spans.push_back({flits_, static_cast<std::uint32_t>(
                                         std::min<std::uint64_t>(size, flits - offset))});
        }
        header.tail = offset % size + 1 == spans.back().flits;
        header.last =
            offset + 1 == flits || (header.tail && !on_tree && size < design_.packet_flits);
        header.message = number;
        write_payload(message, offset, payload);
        add_flit(encoder_
                     ? own_word(header, spans.back().flits, places_[place_of(message.destination)])
                     : plain_word(header, payload));
        header.offset = header.last ? 0 : header.offset + 1;
        number += header.last ? 1 : 0;
    }
    return spans;
}

void Stimulus::on_sent(const Message& message, MessageSlot slot, Cycle now) {
    if (copies_to_come_ > 0) {
        --copies_to_come_;
        return;
    }
    const bool on_tree = message.tree != kNoTree;
    if (on_tree && message.operation == TreeOperation::multicast) {
        copies_to_come_ = trees_of(design_)[message.tree].members.size() - 2;
    }
    const std::uint32_t place = place_of(message.source);
    const Cycle delay = now - places_[place].last_arrival;
    if (now > std::numeric_limits<std::int32_t>::max() / 2) {
        refuse("it lasts for more than 2^30 cycles");
    }
    // A valid/ready port has one queue.
    const auto [site, interface_queue] = network_.entry(message);
    const std::uint32_t queue = direct_ ? site : interface_queue;
    const std::vector<Span> spans = add_flits(message);
    for (const Span& span : spans) {
        packets_.push_back(
            {span, queue, vc_of(message, queue), place, places_[place].arrivals.size(), delay});
    }
    if (!on_tree) {
        pending_[slot] = {place_of(message.destination), spans};
    }
}

// What a tree delivers is not what any one core has sent.
void Stimulus::on_flit(const Arrival& arrival) {
    if (arrival.message.tree != kNoTree) {
        Pending& pending = pending_[arrival.slot];
        pending.place = place_of(arrival.core);
        pending.spans.push_back({flits_, 1});
        add_flit(plain_word({}, arrival.payload));
    }
}

void Stimulus::on_delivered(const Message& /*message*/, MessageSlot slot, Cycle now) {
    if (const auto ended = pending_.extract(slot)) {
        Place& place = places_[ended.mapped().place];
        std::ranges::copy(ended.mapped().spans, std::back_inserter(place.arrivals));
        place.last_arrival = last_cycle_ = now;
    }
}

void Stimulus::finish() {
    while (!pending_.empty()) {
        on_delivered({}, pending_.begin()->first, last_cycle_);
    }
    if (packets_.empty()) {
        refuse("it sends nothing");
    }
}

std::size_t Stimulus::arrivals() const {
    std::size_t count = 0;
    for (const Place& place : places_) {
        count += place.arrivals.size();
    }
    return count;
}

std::map<std::string, std::string> Stimulus::files() const {
    std::string arrivals =
        "// The place at which a packet arrives, its first flit, and its flits.\n";
    std::vector<std::size_t> first_arrival{0};
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
        for (const Span& span : places_[place].arrivals) {
            arrivals += fmt::format("{:08x}_{:08x}_{:08x}\n", place, span.first, span.flits);
        }
        first_arrival.push_back(first_arrival.back() + places_[place].arrivals.size());
    }
    std::string packets =
        "// A packet's queue, its VC, the arrival that it waits for (counted from 1, or 0), the "
        "cycles\n"
        "// that it waits after that, its first flit, and its flits.\n";
    for (const Packet& packet : packets_) {
        packets +=
            fmt::format("{:08x}_{:08x}_{:08x}_{:08x}_{:08x}_{:08x}\n", packet.queue, packet.vc,
                        packet.awaited == 0 ? 0 : first_arrival[packet.place] + packet.awaited,
                        packet.delay, packet.span.first, packet.span.flits);
    }
    std::string sinks =
        "// The place of each sink: its endpoint, or the first core of a shared port.\n";
    for (const InterfaceSite& site : network_.sites()) {
        sinks += fmt::format("{:08x}\n", place_of(site.first_core));
    }
    return {{"flits.hex", "// The bits of each flit.\n" + flit_lines_},
            {"packets.hex", packets},
            {"arrivals.hex", arrivals},
            {"sinks.hex", sinks}};
}

}  // namespace cubenoc
