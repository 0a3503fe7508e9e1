// The messages that are in flight on trees. Routers copy and join their flits, so a flit that
// arrives carries no mark of its message. Instead, each core gets the multicasts of one source in
// the order of their sending, and the results of reductions in the order of its own parts.
#pragma once

#include <cubenoc/message.hpp>

#include <deque>
#include <list>

#include "hw/design/tree_table.hpp"

namespace cubenoc {

class TreeMessages {
public:
    /// The design outlives it.
    explicit TreeMessages(const Design& design) : design_(design) { clear(); }
    void clear();

    /// Throws InvalidInput if the message differs from the other members' parts of its reduction.
    void require_match(const Message& part) const;
    /// `slots` are those of one message: for a multicast, one for each of `receivers`.
    void add(const Message& message, std::span<const MessageSlot> slots,
             std::span<const CoreId> receivers);

    void note_injection(MessageSlot slot, Cycle now) {
        entries_[slot].sending->injected.push_back(now);
    }
    /// All slots of the message that was queued under `slot`.
    std::span<const MessageSlot> slots_of(MessageSlot slot) const {
        return entries_[slot].sending->slots;
    }
    /// When each flit that has left its queue did so.
    std::span<const Cycle> injections(MessageSlot slot) const {
        return entries_[slot].sending->injected;
    }

    /// The message to which a flit belongs that reaches `core` in a tree slot.
    std::optional<MessageSlot> due(CoreId core, unsigned tree_slot, const Header& header) const;
    /// That message has all its flits. Returns it, and the parts of a reduction that end with it.
    std::vector<MessageSlot> retire(MessageSlot slot);

    std::uint64_t in_flight() const { return in_flight_; }
    /// Those that a reduction holds up for which some member has not sent its part.
    std::uint64_t awaiting_members() const { return awaiting_members_; }
    bool has_multicasts() const { return multicasts_ > 0; }

private:
    struct Sending {
        std::vector<MessageSlot> slots;
        std::vector<Cycle> injected;
    };
    struct Entry {
        std::shared_ptr<Sending> sending;
        TreeId tree = kNoTree;
        /// Its place in `due_`.
        std::uint64_t queue = 0;
        /// Of a part: the number of its reduction.
        std::optional<std::uint64_t> reduction;
        /// It is a part, or a multicast that was sent behind one.
        bool can_wait = false;
    };
    struct Reduction {
        /// The first part that was sent.
        Message first;
        std::size_t parts = 0;
        /// The members that have not had their result.
        std::size_t results_left = 0;
        /// The parts whose members get no result.
        std::vector<MessageSlot> silent;
    };
    struct TreeState {
        /// Those that have not ended, from number `ended` on.
        std::deque<Reduction> reductions;
        std::uint64_t ended = 0;
        /// By member.
        std::unordered_map<CoreId, std::uint64_t> parts_sent;
        std::uint64_t can_wait = 0;
    };

    /// `source` is unset for results.
    static std::uint64_t queue_of(CoreId core, unsigned tree_slot, std::optional<CoreId> source);
    /// The member's next part belongs to the reduction at this place of TreeState::reductions.
    std::size_t next_reduction(TreeId tree, CoreId member) const;
    std::uint64_t awaiting_on(TreeId tree) const;
    void add_part(const Message& part, MessageSlot slot);

    const Design& design_;
    /// By message slot, and by tree.
    std::vector<Entry> entries_;
    std::vector<TreeState> trees_;
    std::unordered_map<std::uint64_t, std::list<MessageSlot>> due_;
    std::uint64_t in_flight_ = 0;
    std::uint64_t multicasts_ = 0;
    std::uint64_t awaiting_members_ = 0;
};

}  // namespace cubenoc
