#include "testbench/monitors/scoreboard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace cubenoc {

Scoreboard::Scoreboard(const Design& design)
    : packet_flits_(design.packet_flits),
      flit_bytes_(design.topology->link().flit_bytes),
      expected_(flit_bytes_) {}

void Scoreboard::expect(const Message& message, MessageSlot slot) {
    if (slot >= entries_.size()) {
        entries_.resize(slot + 1);
        later_packets_.resize(slot + 1);
    }
    const auto packet_flits = static_cast<std::uint16_t>(
        message.packet_flits == 0 ? packet_flits_ : message.packet_flits);
    // The common case, one full packet, needs no division.
    if (message.bytes == std::uint64_t{packet_flits} * flit_bytes_) {
        entries_[slot] = {packet_flits, 0, packet_flits};
        return;
    }
    const auto flits = static_cast<std::uint32_t>(flits_for(message.bytes, flit_bytes_));
    entries_[slot] = {flits, 0, packet_flits};
    later_packets_[slot].assign((flits - 1) / packet_flits, 0);
}

inline Scoreboard::Place Scoreboard::place_of(MessageSlot slot, std::uint32_t offset) {
    Entry& entry = entries_[slot];
    if (offset < entry.packet_flits) {
        return {offset, entry.first_packet};
    }
    return {offset % entry.packet_flits, later_packets_[slot][offset / entry.packet_flits - 1]};
}

inline bool Scoreboard::identity_matches(const Arrival& arrival) const {
    const Header& header = arrival.header;
    return arrival.slot < entries_.size() && header.source == arrival.message.source &&
           header.message == arrival.message.id && header.offset < entries_[arrival.slot].flits;
}

inline bool Scoreboard::marks_match(const Arrival& arrival, std::uint32_t position) const {
    const Header& header = arrival.header;
    const Entry& entry = entries_[arrival.slot];
    // Packets of all cores arrive interleaved, so a branch on a flit's place would be guessed
    // wrong.
    const unsigned ends = header.offset + 1 == entry.flits ? 1 : 0;
    const unsigned tail = ends | (position + 1 == entry.packet_flits ? 1 : 0);
    const unsigned last = entry.packet_flits < packet_flits_ ? tail : ends;
    const unsigned head = position == 0 ? 1 : 0;
    return ((last ^ static_cast<unsigned>(header.last)) |
            (tail ^ static_cast<unsigned>(header.tail)) |
            (head ^ static_cast<unsigned>(header.head))) == 0;
}

inline bool Scoreboard::payload_matches(const Arrival& arrival) {
    write_payload(arrival.message, arrival.header.offset, expected_);
    return std::memcmp(expected_.data(), arrival.payload.data(), flit_bytes_) == 0;
}

bool Scoreboard::accept(const Arrival& arrival) {
    if (!identity_matches(arrival) || arrival.core != arrival.message.destination) {
        return false;
    }
    const Place place = place_of(arrival.slot, arrival.header.offset);
    if (place.position != place.arrived || !marks_match(arrival, place.position) ||
        !payload_matches(arrival)) {
        return false;
    }
    ++place.arrived;
    return true;
}

Failure Scoreboard::diagnose(const Arrival& arrival) {
    const Header& header = arrival.header;
    const auto found = [&](Status status, std::string_view what) {
        return arrival_failure(status, arrival, what);
    };
    if (!identity_matches(arrival)) {
        return found(Status::kWrongData, "although no such flit is under way");
    }
    if (arrival.core != arrival.message.destination) {
        return found(Status::kWrongData,
                     fmt::format("instead of core {}", arrival.message.destination));
    }
    const Place place = place_of(arrival.slot, header.offset);
    if (place.position < place.arrived) {
        return found(Status::kWrongData, "for the second time");
    }
    if (place.position > place.arrived) {
        return found(Status::kLostFlit,
                     fmt::format("without flit {}, which is lost or out of order",
                                 header.offset - place.position + place.arrived));
    }
    if (payload_matches(arrival)) {
        return found(Status::kWrongData, "with a wrong head, tail or last bit");
    }
    return found(Status::kWrongData, wrong_byte(expected_, arrival.payload, "was sent"));
}

Failure arrival_failure(Status status, const Arrival& arrival, std::string_view what) {
    const Header& header = arrival.header;
    return {status,
            fmt::format("in cycle {}, flit {} of message {} from core {} reached core {} {}",
                        arrival.cycle, header.offset, header.message, header.source, arrival.core,
                        what)};
}

std::string wrong_byte(std::span<const std::byte> expected, std::span<const std::byte> payload,
                       std::string_view expected_words) {
    const auto [right, got] = std::ranges::mismatch(expected, payload);
    return fmt::format("with {:#04x} in byte {} of its payload, where {:#04x} {}",
                       std::to_integer<unsigned>(*got), right - expected.begin(),
                       std::to_integer<unsigned>(*right), expected_words);
}

}  // namespace cubenoc
