#include "traffic/schedule/tree_use.hpp"

#include <algorithm>
#include <map>

#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/structure.hpp"

namespace cubenoc {
namespace {

/// Sorted.
std::vector<Rank> checked_members(const Schedule& schedule, std::size_t number) {
    const RankTree& tree = schedule.trees[number];
    std::vector<Rank> members = tree.members;
    std::ranges::sort(members);
    if (members.size() < 2) {
        refuse_schedule(schedule, "tree {} needs at least 2 members", number);
    }
    if (index(members.back()) >= schedule.ranks) {
        refuse_schedule(schedule, "tree {} has rank {}; the schedule has ranks 0 to {}", number,
                        members.back(), schedule.ranks - 1);
    }
    if (const auto twice = std::ranges::adjacent_find(members); twice != members.end()) {
        refuse_schedule(schedule, "tree {} has rank {} twice", number, *twice);
    }
    if (tree.root && !std::ranges::binary_search(members, *tree.root)) {
        refuse_schedule(schedule, "the root of tree {} is rank {}, which is none of its members",
                        number, *tree.root);
    }
    return members;
}

/// Its source and its destinations, sorted.
std::vector<Rank> checked_ends(const Schedule& schedule, TransferId id) {
    const Transfer& transfer = schedule.transfers[id];
    std::vector<Rank> ends = destinations(schedule, transfer);
    ends.push_back(transfer.src);
    std::ranges::sort(ends);
    if (const auto twice = std::ranges::adjacent_find(ends); twice != ends.end()) {
        refuse_transfer(schedule, id, "rank {} is {}", *twice,
                        *twice == transfer.src
                            ? "the source of a multicast, and so cannot be among its destinations"
                            : "among its destinations twice");
    }
    return ends;
}

void check_part(const Schedule& schedule, TransferId id, std::span<const Rank> members) {
    const Transfer& part = schedule.transfers[id];
    if (schedule.ordering != Ordering::steps) {
        refuse_transfer(schedule, id, "combine needs a schedule that is ordered by its steps");
    }
    if (!std::ranges::binary_search(members, part.src)) {
        refuse_transfer(schedule, id, "rank {} is no member of tree {}", part.src, part.tree);
    }
    if (part.more_dsts.size > 0 ||
        (part.dst != part.src && part.dst != schedule.trees[part.tree].root)) {
        refuse_transfer(schedule, id,
                        "the dst of a combine is its own src, or the root of tree {}{}", part.tree,
                        schedule.trees[part.tree].root ? "" : ", which then needs the field root");
    }
}

void check_on_tree(const Schedule& schedule, TransferId id,
                   std::span<const std::vector<Rank>> members) {
    const Transfer& transfer = schedule.transfers[id];
    if (transfer.tree >= members.size()) {
        refuse_transfer(schedule, id, "{}; the schedule has {} trees",
                        transfer.tree == kNoTree ? "combine needs a tree"
                                                 : fmt::format("it is on tree {}", transfer.tree),
                        members.size());
    }
    if (transfer.src_port != kAny || transfer.dst_port != kAny) {
        refuse_transfer(schedule, id, "it names a port, but takes that of its tree");
    }
    if (transfer.op == Op::combine) {
        check_part(schedule, id, members[transfer.tree]);
    } else if (checked_ends(schedule, id) != members[transfer.tree]) {
        refuse_transfer(schedule, id, "its src and dst are not exactly the members of tree {}",
                        transfer.tree);
    }
}

/// Puts a part that gets the result first.
void check_sum(const Schedule& schedule, std::vector<TransferId>& parts) {
    const auto is_silent = [&](TransferId id) {
        return schedule.transfers[id].src != schedule.transfers[id].dst;
    };
    const auto silent = static_cast<std::size_t>(std::ranges::count_if(parts, is_silent));
    std::iter_swap(parts.begin(), std::ranges::find_if_not(parts, is_silent));
    const auto shape = [&](TransferId id) {
        const Transfer& part = schedule.transfers[id];
        return std::tuple(part.step, part.collective, chunks_moved(schedule, part));
    };
    for (const TransferId id : parts) {
        if (shape(id) != shape(parts.front())) {
            refuse_transfer(
                schedule, id,
                "its turn on tree {} makes it part of one sum with {}, but the two differ "
                "in step, collective or number of chunks. All members must use a tree in the same "
                "order",
                schedule.transfers[id].tree, describe(schedule, parts.front()));
        }
    }
    if (silent != 0 && silent + 1 != parts.size()) {
        refuse_transfer(
            schedule, *std::ranges::find_if(parts, is_silent),
            "it sends its sum to the root alone, but another part of that sum does not");
    }
}

/// `sent` has what each member sends on one tree, in order.
void match_on_tree(const Schedule& schedule, TreeId tree,
                   std::map<Rank, std::vector<TransferId>>& sent, TreeUse& use) {
    const std::size_t first_sum = use.sums.size();
    for (const auto& [rank, own] : sent) {
        std::size_t sum = first_sum;
        for (std::size_t turn = 0; turn < own.size(); ++turn) {
            use.next[own[turn]] = turn + 1 < own.size() ? own[turn + 1] : kNoIndex;
            if (schedule.transfers[own[turn]].op == Op::combine) {
                use.sums.resize(std::max(use.sums.size(), sum + 1));
                use.sums[sum].push_back(own[turn]);
                use.sum_of[own[turn]] = static_cast<std::uint32_t>(sum++);
            }
        }
    }
    for (std::vector<TransferId>& parts : std::span(use.sums).subspan(first_sum)) {
        if (const std::size_t members = schedule.trees[tree].members.size();
            parts.size() < members) {
            refuse_transfer(schedule, parts.front(),
                            "only {} of the {} members of tree {} send a part of this sum, so it "
                            "would never end",
                            parts.size(), members, tree);
        }
        check_sum(schedule, parts);
    }
}

}  // namespace

void check_trees(const Schedule& schedule) {
    if (schedule.trees.size() >= kNoTree) {
        refuse_schedule(schedule, "the schedule has {} trees; the limit is {}",
                        schedule.trees.size(), kNoTree - 1);
    }
    std::vector<std::vector<Rank>> members;
    while (members.size() < schedule.trees.size()) {
        members.push_back(checked_members(schedule, members.size()));
    }
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        const Transfer& transfer = schedule.transfers[id];
        if (transfer.tree != kNoTree || transfer.op == Op::combine) {
            check_on_tree(schedule, id, members);
        } else if (transfer.more_dsts.size > 0) {
            checked_ends(schedule, id);
        } else {
            continue;
        }
        if (transfer.path.size > 0 || schedule.conflict_free) {
            refuse_transfer(schedule, id, "{} has one source and one destination, and no tree",
                            schedule.conflict_free ? "a transfer of a conflict_free schedule"
                                                   : "a transfer with a path");
        }
    }
}

TreeUse match_sums(const Schedule& schedule) {
    std::map<TreeId, std::map<Rank, std::vector<TransferId>>> sent;
    for (const Transfer& transfer : schedule.transfers) {
        if (transfer.op == Op::combine) {
            sent.try_emplace(transfer.tree);
        }
    }
    if (sent.empty()) {
        return {};
    }
    const Lists steps = transfers_by_step(schedule);
    for (std::uint32_t step = 0; step < steps.keys(); ++step) {
        for (const TransferId id : steps[step]) {
            if (const auto tree = sent.find(schedule.transfers[id].tree); tree != sent.end()) {
                tree->second[schedule.transfers[id].src].push_back(id);
            }
        }
    }
    TreeUse use;
    use.sum_of = use.next = std::vector(schedule.transfers.size(), kNoIndex);
    for (auto& [tree, by_member] : sent) {
        match_on_tree(schedule, tree, by_member, use);
    }
    return use;
}

// A sum's first part stands for all of them, and the others follow it.
std::vector<WaitNode> order_with_sums(const Schedule& schedule, const TreeUse& use,
                                      const WaitGraph& graph) {
    const auto each_wait = [&](const auto& emit) {
        for (WaitNode node = 0; node < graph.followers.keys(); ++node) {
            for (const WaitNode follower : graph.followers[node]) {
                emit(node, use.lead(follower));
            }
            if (use.lead(node) != node) {
                emit(use.lead(node), node);
            }
            if (node < use.next.size() && use.next[node] != kNoIndex) {
                emit(node, use.lead(use.next[node]));
            }
        }
    };
    try {
        return sort_dependencies(schedule, {graph.followers.keys(), each_wait}).order;
    } catch (const InvalidInput& cycle) {
        refuse(
            "{}. A part of a sum also waits for all that the sum's other parts wait for, and a "
            "transfer on a tree for those that its source sends there before it",
            cycle.what());
    }
}

}  // namespace cubenoc
