// Writes a program's nodes and calls as transfers, in the order in which they start. Each
// transfer has the id of its node in the file of its source.
#pragma once

#include "traffic/chakra/program.hpp"

namespace cubenoc::chakra {

class ScheduleWriter {
public:
    /// Both outlive this.
    ScheduleWriter(const Program& program, Schedule& schedule)
        : program_(program), schedule_(schedule), ends_(program.set.nodes.size()) {}

    // Each comes behind all that it waits for. It waits for its own dependencies and for
    // `previous`, which had its unit before it.

    /// A node that takes no time needs no transfer.
    void write_busy(NodeIndex node, Cycle cycles, std::optional<NodeIndex> previous);
    void write_send(NodeIndex node, std::uint64_t bytes);
    /// The ranks of `part` are the positions in the group.
    void write_call(const Call& call, const Schedule& part, const Call* previous);

private:
    using Transfers = std::vector<TransferId>;

    Transfers waits_of(NodeIndex node, std::optional<NodeIndex> previous);
    /// Replaces several transfers by one of `node` that waits for them all.
    void join(Transfers& transfers, NodeIndex node);
    std::uint32_t depth_of(const Transfers& transfers) const;
    TransferId add_plain(NodeIndex node, Transfer transfer, const Transfers& waits);

    const Program& program_;
    Schedule& schedule_;
    /// By node: the transfers with which it ends.
    std::vector<Transfers> ends_;
    /// By transfer: the first step that a message behind it may have.
    std::vector<std::uint32_t> depths_;
};

}  // namespace cubenoc::chakra
