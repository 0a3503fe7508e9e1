// Checks that each flit arrives once, at the right core, in order within its packet, and with the
// payload that was sent.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include "hw/flit/payload.hpp"
#include "testbench/monitors/failure.hpp"

namespace cubenoc {

class Scoreboard {
public:
    explicit Scoreboard(const Design& design);

    void expect(const Message& message, MessageSlot slot);
    /// False for a flit that is wrong; `diagnose` then says how. `identity` is the `identity_hash`
    /// of its header.
    bool accept(const Arrival& arrival, std::uint64_t identity);
    Failure diagnose(const Arrival& arrival);

private:
    struct Entry {
        std::uint32_t flits = 0;
        /// The flits of its first packet that have arrived; most messages have no other.
        std::uint16_t first_packet = 0;
        std::uint16_t packet_flits = 0;
        /// The same count for the other packets, which may overtake each other.
        std::vector<std::uint16_t> later_packets;
        /// (2^64 - 1) / packet_flits, which saves each of their flits a division.
        std::uint64_t reciprocal = 0;
    };
    /// Where a flit lies in its packet, and how many of that packet have arrived.
    struct Place {
        std::uint32_t position;
        std::uint16_t& arrived;
    };

    Place place_of(MessageSlot slot, std::uint32_t offset);
    bool identity_matches(const Arrival& arrival) const;
    bool marks_match(const Arrival& arrival, std::uint32_t position) const;

    unsigned packet_flits_;
    unsigned flit_bytes_;
    std::vector<Entry> entries_;
};

inline Scoreboard::Place Scoreboard::place_of(MessageSlot slot, std::uint32_t offset) {
    Entry& entry = entries_[slot];
    if (offset < entry.packet_flits) {
        return {offset, entry.first_packet};
    }
    __extension__ using Wide = unsigned __int128;
    const auto packet =
        static_cast<std::uint32_t>(Wide{entry.reciprocal} * (offset + std::uint64_t{1}) >> 64U);
    return {offset - packet * entry.packet_flits, entry.later_packets[packet - 1]};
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
    const bool ends = header.offset + 1 == entry.flits;
    const bool tail = ends | (position + 1 == entry.packet_flits);
    const bool last = entry.packet_flits < packet_flits_ ? tail : ends;
    return (last == header.last) & (tail == header.tail) & ((position == 0) == header.head);
}

inline bool Scoreboard::accept(const Arrival& arrival, std::uint64_t identity) {
    if (!identity_matches(arrival) || arrival.core != arrival.message.destination) {
        return false;
    }
    const Place place = place_of(arrival.slot, arrival.header.offset);
    if (place.position != place.arrived || !marks_match(arrival, place.position) ||
        !is_payload_of(arrival.message, arrival.header.offset, identity, arrival.payload)) {
        return false;
    }
    ++place.arrived;
    return true;
}

/// "in cycle 9, flit 3 of message 7 from core 2 reached core 5 ", and `what`.
Failure arrival_failure(Status status, const Arrival& arrival, std::string_view what);
/// "with 0x01 in byte 3 of its payload, where 0x02 ", and `expected_words`. The two differ.
std::string wrong_byte(std::span<const std::byte> expected, std::span<const std::byte> payload,
                       std::string_view expected_words);

}  // namespace cubenoc
