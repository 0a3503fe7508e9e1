#include "testbench/monitors/scoreboard.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cubenoc {

Scoreboard::Scoreboard(const Design& design)
    : packet_flits_(design.packet_flits), flit_bytes_(design.topology->link().flit_bytes) {}

void Scoreboard::expect(const Message& message, MessageSlot slot) {
    if (slot >= entries_.size()) {
        entries_.resize(slot + 1);
    }
    Entry& entry = entries_[slot];
    entry.first_packet = 0;
    entry.flits = entry.packet_flits =
        message.packet_flits == 0 ? packet_flits_ : message.packet_flits;
    // The common case, one full packet, needs no division.
    if (message.bytes != std::uint64_t{entry.flits} * flit_bytes_) {
        entry.flits = static_cast<std::uint32_t>(flits_for(message.bytes, flit_bytes_));
        entry.later_packets.assign((entry.flits - 1) / entry.packet_flits, 0);
        entry.reciprocal = ~std::uint64_t{0} / entry.packet_flits;
    }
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
    std::vector<std::byte> expected(flit_bytes_);
    write_payload(arrival.message, header.offset, expected);
    if (std::ranges::equal(expected, arrival.payload)) {
        return found(Status::kWrongData, "with a wrong head, tail or last bit");
    }
    return found(Status::kWrongData, wrong_byte(expected, arrival.payload, "was sent"));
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
