#include "traffic/chakra/schedule_writer.hpp"

#include <algorithm>

#include "traffic/collectives/job.hpp"
#include "traffic/schedule/pools.hpp"

namespace cubenoc::chakra {

std::uint32_t ScheduleWriter::depth_of(const Transfers& transfers) const {
    std::uint32_t depth = 0;
    for (const TransferId id : transfers) {
        depth = std::max(depth, depths_[id]);
    }
    return depth;
}

// As in a trace, a step is a depth in messages, and compute joins the step before it.
TransferId ScheduleWriter::add_plain(NodeIndex node, Transfer transfer, const Transfers& waits) {
    schedule_.ids.push_back(std::to_string(program_.set.nodes[node].id));
    transfer.op = Op::send;
    depths_.push_back(depth_of(waits) + (is_message(transfer) ? 1 : 0));
    transfer.step = std::max(depths_.back(), 1U) - 1;
    return add(schedule_, transfer, waits);
}

void ScheduleWriter::join(Transfers& transfers, NodeIndex node) {
    if (transfers.size() > 1) {
        const Rank rank = program_.set.nodes[node].rank;
        transfers = Transfers{add_plain(node, {.src = rank, .dst = rank}, transfers)};
    }
}

ScheduleWriter::Transfers ScheduleWriter::waits_of(NodeIndex node,
                                                   std::optional<NodeIndex> previous) {
    const std::vector<Node>& nodes = program_.set.nodes;
    Transfers waits;
    const auto wait_for = [&](NodeIndex earlier) {
        join(ends_[earlier], earlier);
        waits.insert(waits.end(), ends_[earlier].begin(), ends_[earlier].end());
    };
    std::ranges::for_each(nodes[node].after, wait_for);
    if (previous) {
        wait_for(*previous);
    }
    std::ranges::sort(waits);
    waits.erase(std::unique(waits.begin(), waits.end()), waits.end());
    return waits;
}

void ScheduleWriter::write_busy(NodeIndex node, Cycle cycles, std::optional<NodeIndex> previous) {
    const Rank rank = program_.set.nodes[node].rank;
    ends_[node] = waits_of(node, previous);
    if (cycles > 0) {
        ends_[node] = {
            add_plain(node, {.src = rank, .dst = rank, .delay_cycles = cycles}, ends_[node])};
    }
}

void ScheduleWriter::write_send(NodeIndex node, std::uint64_t bytes) {
    const Node& send = program_.set.nodes[node];
    const Rank peer{static_cast<std::uint32_t>(send.peer.value_or(0))};
    ends_[node] = {
        add_plain(node, {.src = send.rank, .dst = peer, .bytes = bytes}, waits_of(node, {}))};
}

void ScheduleWriter::write_call(const Call& call, const Schedule& part, const Call* previous) {
    const std::vector<Rank>& members = program_.groups[call.group].members;
    // For each member: nothing, or the transfer with which it enters the call.
    std::vector<Transfers> entries;
    std::uint32_t first_step = 0;
    for (std::size_t member = 0; member < members.size(); ++member) {
        Transfers& entry = entries.emplace_back(
            waits_of(call.nodes[member],
                     previous == nullptr ? std::nullopt : std::optional(previous->nodes[member])));
        join(entry, call.nodes[member]);
        first_step = std::max(first_step, depth_of(entry));
        ends_[call.nodes[member]] = entry;
    }
    auto id = static_cast<TransferId>(schedule_.transfers.size());
    const bool all_in_order = members.size() == schedule_.ranks && std::ranges::is_sorted(members);
    append_schedule(schedule_, part, first_step, all_in_order ? std::span<const Rank>() : members);
    for (const Transfer& original : part.transfers) {
        Transfer& transfer = schedule_.transfers[id];
        Transfers waits = entries[index(original.src)];
        std::ranges::copy(after(schedule_, transfer), std::back_inserter(waits));
        transfer.after = append_to_pool(schedule_.after_pool, waits);
        depths_.push_back(transfer.step + 1);
        const NodeIndex source = call.nodes[index(original.src)];
        schedule_.ids.push_back(std::to_string(program_.set.nodes[source].id));
        ends_[source].push_back(id);
        each_destination(part, original,
                         [&](Rank dst) { ends_[call.nodes[index(dst)]].push_back(id); });
        ++id;
    }
}

}  // namespace cubenoc::chakra
