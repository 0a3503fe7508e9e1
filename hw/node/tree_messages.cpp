#include "hw/node/tree_messages.hpp"

#include "hw/base/require.hpp"
#include "hw/flit/tree_adder.hpp"

namespace cubenoc {

void TreeMessages::clear() {
    entries_.clear();
    trees_.assign(trees_of(design_).size(), {});
    due_.clear();
    in_flight_ = multicasts_ = awaiting_members_ = 0;
}

std::uint64_t TreeMessages::queue_of(CoreId core, unsigned tree_slot,
                                     std::optional<CoreId> source) {
    return (std::uint64_t{index(core)} * kMaxVcs + tree_slot) << 32U |
           (source ? index(*source) : kMaxCores);
}

std::size_t TreeMessages::next_reduction(TreeId tree, CoreId member) const {
    const auto sent = trees_[tree].parts_sent.find(member);
    return sent == trees_[tree].parts_sent.end() ? 0 : sent->second - trees_[tree].ended;
}

std::uint64_t TreeMessages::awaiting_on(TreeId tree) const {
    const TreeState& state = trees_[tree];
    const bool waits = !state.reductions.empty() &&
                       state.reductions.front().parts < trees_of(design_)[tree].members.size();
    return waits ? state.can_wait : 0;
}

void TreeMessages::require_match(const Message& part) const {
    const std::size_t place = next_reduction(part.tree, part.source);
    if (place == trees_[part.tree].reductions.size()) {
        return;
    }
    const Message& first = trees_[part.tree].reductions[place].first;
    if (first.bytes != part.bytes || first.operation != part.operation ||
        first.to_root != part.to_root) {
        refuse(
            "message {} from core {} and message {} from core {} are parts of one reduction on "
            "tree {}, but differ in their size, operation or to_root. All members must use a tree "
            "in the same order",
            part.id, part.source, first.id, first.source, part.tree);
    }
}

void TreeMessages::add(const Message& message, std::span<const MessageSlot> slots,
                       std::span<const CoreId> receivers) {
    awaiting_members_ -= awaiting_on(message.tree);
    const bool reduces = is_reduction(message.operation);
    const bool can_wait = reduces || next_reduction(message.tree, message.source) > 0;
    const auto sending = std::make_shared<Sending>(Sending{{slots.begin(), slots.end()}});
    for (std::size_t place = 0; place < slots.size(); ++place) {
        const std::uint64_t queue =
            queue_of(receivers[place], trees_of(design_).slot_of(message.tree),
                     reduces ? std::nullopt : std::optional(message.source));
        entries_.resize(std::max<std::size_t>(entries_.size(), slots[place] + 1));
        entries_[slots[place]] = {sending, message.tree, queue, std::nullopt, can_wait};
        if (!reduces || receivers[place] == message.source) {
            due_[queue].push_back(slots[place]);
        }
    }
    if (reduces) {
        add_part(message, slots.front());
    }
    in_flight_ += slots.size();
    multicasts_ += reduces ? 0 : slots.size();
    trees_[message.tree].can_wait += can_wait ? slots.size() : 0;
    awaiting_members_ += awaiting_on(message.tree);
}

void TreeMessages::add_part(const Message& part, MessageSlot slot) {
    TreeState& state = trees_[part.tree];
    const Tree& tree = trees_of(design_)[part.tree];
    const std::size_t place = next_reduction(part.tree, part.source);
    if (place == state.reductions.size()) {
        state.reductions.push_back({part, 0, part.to_root ? 1 : tree.members.size()});
    }
    ++state.reductions[place].parts;
    if (part.to_root && part.source != tree.root) {
        state.reductions[place].silent.push_back(slot);
    }
    entries_[slot].reduction = state.parts_sent[part.source]++;
}

std::optional<MessageSlot> TreeMessages::due(CoreId core, unsigned tree_slot,
                                             const Header& header) const {
    const auto queue = due_.find(
        queue_of(core, tree_slot,
                 is_reduction(header.operation) ? std::nullopt : std::optional(header.source)));
    return queue == due_.end() ? std::nullopt : std::optional(queue->second.front());
}

std::vector<MessageSlot> TreeMessages::retire(MessageSlot slot) {
    const Entry entry = entries_[slot];
    const auto queue = due_.find(entry.queue);
    queue->second.pop_front();
    if (queue->second.empty()) {
        due_.erase(queue);
    }
    awaiting_members_ -= awaiting_on(entry.tree);
    TreeState& state = trees_[entry.tree];
    std::vector<MessageSlot> ended;
    if (entry.reduction) {
        Reduction& reduction = state.reductions[*entry.reduction - state.ended];
        ended = std::move(reduction.silent);
        --reduction.results_left;
    }
    for (; !state.reductions.empty() && state.reductions.front().results_left == 0; ++state.ended) {
        state.reductions.pop_front();
    }
    ended.push_back(slot);
    for (const MessageSlot one : ended) {
        entries_[one] = {};
    }
    in_flight_ -= ended.size();
    multicasts_ -= entry.reduction ? 0 : 1;
    state.can_wait -= entry.can_wait ? ended.size() : 0;
    awaiting_members_ += awaiting_on(entry.tree);
    return ended;
}

}  // namespace cubenoc
