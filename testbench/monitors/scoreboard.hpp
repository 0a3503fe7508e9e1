// Checks that each flit arrives once, at the right core, in order within its packet, and with the
// payload that was sent.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include "testbench/monitors/failure.hpp"

namespace cubenoc {

class Scoreboard {
public:
    explicit Scoreboard(const Design& design);

    void expect(const Message& message, MessageSlot slot);
    /// False for a flit that is wrong; `diagnose` then says how.
    bool accept(const Arrival& arrival);
    Failure diagnose(const Arrival& arrival);

private:
    struct Entry {
        std::uint32_t flits = 0;
        /// The flits of its first packet that have arrived; most messages have no other.
        std::uint16_t first_packet = 0;
        std::uint16_t packet_flits = 0;
    };
    /// Where a flit lies in its packet, and how many of that packet have arrived.
    struct Place {
        std::uint32_t position;
        std::uint16_t& arrived;
    };

    Place place_of(MessageSlot slot, std::uint32_t offset);
    bool identity_matches(const Arrival& arrival) const;
    bool marks_match(const Arrival& arrival, std::uint32_t position) const;
    bool payload_matches(const Arrival& arrival);

    unsigned packet_flits_;
    unsigned flit_bytes_;
    std::vector<Entry> entries_;
    /// By slot, the same count for the other packets, which may overtake each other.
    std::vector<std::vector<std::uint16_t>> later_packets_;
    std::vector<std::byte> expected_;
};

/// "in cycle 9, flit 3 of message 7 from core 2 reached core 5 ", and `what`.
Failure arrival_failure(Status status, const Arrival& arrival, std::string_view what);
/// "with 0x01 in byte 3 of its payload, where 0x02 ", and `expected_words`. The two differ.
std::string wrong_byte(std::span<const std::byte> expected, std::span<const std::byte> payload,
                       std::string_view expected_words);

}  // namespace cubenoc
