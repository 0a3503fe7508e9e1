#include "testbench/monitors/tree_scoreboard.hpp"

#include <algorithm>

#include "hw/design/tree_table.hpp"
#include "hw/flit/tree_adder.hpp"
#include "testbench/monitors/scoreboard.hpp"

namespace cubenoc {

void TreeScoreboard::expect(const Message& message, MessageSlot slot) {
    entries_.resize(std::max<std::size_t>(entries_.size(), slot + 1));
    entries_[slot] = {};
    if (!is_reduction(message.operation)) {
        return;
    }
    Turns& turns = turns_[message.tree];
    const std::uint64_t place = turns.parts[message.source]++ - turns.complete;
    if (place == turns.open.size()) {
        turns.open.push_back(std::make_shared<Reduction>());
    }
    entries_[slot].reduction = turns.open[place];
    turns.open[place]->parts.push_back(message);
    if (turns.open.front()->parts.size() == trees_of(design_)[message.tree].members.size()) {
        turns.open.pop_front();
        ++turns.complete;
    }
}

std::vector<std::byte> TreeScoreboard::payload_of(const Message& message,
                                                  std::uint32_t offset) const {
    std::vector<std::byte> payload(design_.topology->link().flit_bytes);
    write_payload(message, offset, payload);
    return payload;
}

std::vector<std::byte> TreeScoreboard::result_of(Reduction& reduction, std::uint32_t offset) const {
    const Message& first = reduction.parts.front();
    if (offset - reduction.first == reduction.results.size()) {
        std::vector<std::byte> sum = payload_of(first, offset);
        for (const Message& part : std::span(reduction.parts).subspan(1)) {
            reduce_into(first.operation, sum, payload_of(part, offset));
        }
        reduction.results.emplace_back(std::move(sum), first.to_root ? 1 : reduction.parts.size());
    }
    auto& [payload, lacking] = reduction.results[offset - reduction.first];
    std::vector<std::byte> result = payload;
    if (--lacking == 0) {
        reduction.results.pop_front();
        ++reduction.first;
    }
    return result;
}

std::optional<Failure> TreeScoreboard::check(const Arrival& arrival) {
    const Message& message = arrival.message;
    const Header& header = arrival.header;
    Entry& entry = entries_[arrival.slot];
    const std::uint32_t due = entry.next_offset++;
    const auto found = [&](Status status, std::string_view what) {
        return arrival_failure(status, arrival, fmt::format("on tree {} {}", message.tree, what));
    };
    if (header.operation != message.operation ||
        (!entry.reduction && header.message != message.id)) {
        return found(Status::kWrongData, "although no such flit is due there");
    }
    if (header.offset != due) {
        return header.offset < due
                   ? found(Status::kWrongData, "for the second time")
                   : found(Status::kLostFlit,
                           fmt::format("without flit {}, which is lost or out of order", due));
    }
    if (entry.reduction &&
        entry.reduction->parts.size() < trees_of(design_)[message.tree].members.size()) {
        return found(Status::kWrongData, "before all members had sent their parts");
    }
    const std::vector<std::byte> expected =
        entry.reduction ? result_of(*entry.reduction, due) : payload_of(message, due);
    if (std::ranges::equal(expected, arrival.payload)) {
        return std::nullopt;
    }
    return found(Status::kWrongData, wrong_byte(expected, arrival.payload,
                                                entry.reduction ? "is the result" : "was sent"));
}

}  // namespace cubenoc
