// What the ranks of a Chakra set do together: their collective nodes are matched within process
// groups, and their receives with sends.
#pragma once

#include "traffic/chakra/trace_set.hpp"

namespace cubenoc::chakra {

struct Group {
    /// For people: "the group '5'", "the group of all ranks".
    std::string words;
    std::vector<Rank> members;
};

/// One collective of one group.
struct Call {
    CollectiveKind kind = CollectiveKind::allreduce;
    /// One rank's input, as in the trace.
    std::uint64_t comm_size = 0;
    std::uint32_t group = 0;
    /// The node of each member.
    std::vector<NodeIndex> nodes;
};

struct Program {
    /// Each send has a valid `peer` and `comm_size`, and its receive waits for it.
    TraceSet set;
    std::vector<Group> groups;
    /// A collective of one rank, or of no bytes, moves nothing and has no call.
    std::vector<Call> calls;

    /// Some collective is for all ranks, and nothing in the set says how many those are.
    bool open_ended = false;
    /// Collective nodes without a call.
    std::size_t lone_nodes = 0;
    std::size_t empty_nodes = 0;
    /// Calls whose members give different sizes, of which the largest counts.
    std::size_t uneven_calls = 0;
};

/// Where the ranks of a collective node's group come from, beside the set's own metadata.
struct Grouping {
    ProcessGroups given;
    /// The end of the message about a group that nothing lists.
    std::string advice;
    /// For `involved_dim`: the digits of a rank's number, lowest first. Empty if there are none.
    std::vector<unsigned> dimensions;
};

/// Throws InvalidInput, naming the file and the node, for a node that lacks a size, a peer or a
/// partner.
Program match_ranks(TraceSet set, const Grouping& grouping);

/// Nothing for a `comm_type` that Chakra's schema does not have.
std::optional<CollectiveKind> kind_of(const Node& node);

}  // namespace cubenoc::chakra
