// Checks that each member of a tree gets each flit once and in order: a multicast's as it was sent,
// and a reduction's as the members' parts add up.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include <deque>
#include <map>

#include "testbench/monitors/failure.hpp"

namespace cubenoc {

class TreeScoreboard {
public:
    /// The design outlives it.
    explicit TreeScoreboard(const Design& design) : design_(design) {}

    void expect(const Message& message, MessageSlot slot);
    std::optional<Failure> check(const Arrival& arrival);

private:
    struct Reduction {
        std::vector<Message> parts;
        /// The flits of the result from `first` on, each with the members that still lack it. The
        /// parts' data may be gone by the time that the last member has it.
        std::deque<std::pair<std::vector<std::byte>, std::size_t>> results;
        std::uint32_t first = 0;
    };
    struct Entry {
        std::uint32_t next_offset = 0;
        std::shared_ptr<Reduction> reduction;
    };
    /// The reductions of a tree that lack parts, from number `complete` on, and each member's parts
    /// so far.
    struct Turns {
        std::deque<std::shared_ptr<Reduction>> open;
        std::uint64_t complete = 0;
        std::map<CoreId, std::uint64_t> parts;
    };

    std::vector<std::byte> payload_of(const Message& message, std::uint32_t offset) const;
    std::vector<std::byte> result_of(Reduction& reduction, std::uint32_t offset) const;

    const Design& design_;
    /// By message slot.
    std::vector<Entry> entries_;
    std::map<TreeId, Turns> turns_;
};

}  // namespace cubenoc
