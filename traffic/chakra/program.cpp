#include "traffic/chakra/program.hpp"

#include <algorithm>
#include <array>

#include "io/words.hpp"
#include "traffic/chakra/group_finder.hpp"
#include "traffic/schedule/dependencies.hpp"

namespace cubenoc::chakra {
namespace {

std::uint64_t size_of(const TraceSet& set, const Node& node) {
    if (!node.comm_size) {
        refuse_node(set, node,
                    "its size is unknown, as it has no comm_size. Add that attribute; for a "
                    "PyTorch run, link the host's trace with the device's before you convert it");
    }
    if (*node.comm_size < 0) {
        refuse_node(set, node, "comm_size is {}; it must not be negative", *node.comm_size);
    }
    return static_cast<std::uint64_t>(*node.comm_size);
}

/// The n-th collective of one kind and size that a member issues in a group meets the n-th of each
/// other member. So members may list independent collectives in different orders.
class CollectiveMatcher {
public:
    CollectiveMatcher(Program& program, GroupFinder& groups)
        : program_(program), set_(program.set), groups_(groups) {}

    void run() {
        for (NodeIndex at = 0; at < set_.nodes.size(); ++at) {
            if (set_.nodes[at].type == NodeType::collective) {
                join(at);
            }
        }
        for (Call& call : program_.calls) {
            require_all_members(call);
            settle_size(call);
        }
    }

private:
    /// The calls of one group, kind and size, and how many of them each member has joined.
    struct Series {
        std::vector<std::uint32_t> calls;
        std::vector<std::uint32_t> joined;
    };

    void join(NodeIndex at) {
        const Node& node = set_.nodes[at];
        const std::optional<CollectiveKind> kind = kind_of(node);
        if (!kind) {
            refuse_node(set_, node, "comm_type is {}; Chakra's schema has 0 to 9", node.comm_type);
        }
        const std::uint64_t size = kind == CollectiveKind::barrier ? 0 : size_of(set_, node);
        const auto [group, member] = groups_.seat_of(node);
        const std::size_t members = program_.groups[group].members.size();
        // The members of an all-to-all may send different amounts, or nothing.
        const bool uneven = kind == CollectiveKind::alltoall;
        if (members == 1 || (size == 0 && !uneven && kind != CollectiveKind::barrier)) {
            ++(members == 1 ? program_.lone_nodes : program_.empty_nodes);
            return;
        }
        Series& series = series_[{group, *kind, uneven ? 0 : size}];
        series.joined.resize(members);
        const std::uint32_t turn = series.joined[member]++;
        if (turn == series.calls.size()) {
            series.calls.push_back(program_.calls.size());
            program_.calls.push_back({*kind, size, group, std::vector(members, kNoIndex)});
            seats_ += members;
        }
        program_.calls[series.calls[turn]].nodes[member] = at;
        // Some seat must then stay empty, and more calls would only use up memory.
        if (seats_ > 2 * set_.nodes.size() + kMaxNodes) {
            refuse_node(set_, node,
                        "the other members of {} have far fewer collectives; check that all files "
                        "are whole and from one run",
                        program_.groups[group].words);
        }
    }

    static bool is_complete(const Call& call) {
        return std::ranges::count(call.nodes, kNoIndex) == 0;
    }

    static std::string call_words(const Call& call) {
        return call.kind == CollectiveKind::barrier
                   ? name(call.kind)
                   : fmt::format("{} of {}", name(call.kind), counted(call.comm_size, "byte"));
    }

    /// What the member has in the same group that is also left over, and was perhaps meant.
    std::string leftover_words(std::uint32_t group, std::size_t member) const {
        for (const Call& call : program_.calls) {
            if (call.group == group && call.nodes[member] != kNoIndex && !is_complete(call)) {
                return fmt::format(", where {}, with its {}, is left over too",
                                   node_words(set_.nodes[call.nodes[member]]), call_words(call));
            }
        }
        return {};
    }

    void require_all_members(const Call& call) const {
        if (is_complete(call)) {
            return;
        }
        const Group& group = program_.groups[call.group];
        const std::size_t absent = std::ranges::find(call.nodes, kNoIndex) - call.nodes.begin();
        refuse_node(set_, set_.nodes[std::ranges::min(call.nodes)],
                    "its {} in {} has no partner in {}{}. Every member must have the same "
                    "collectives; check the groups, and that all files are whole and from one run",
                    call_words(call), group.words, set_.files[index(group.members[absent])],
                    leftover_words(call.group, absent));
    }

    void settle_size(Call& call) {
        if (call.kind == CollectiveKind::alltoall) {
            const auto size = [&](NodeIndex at) { return size_of(set_, set_.nodes[at]); };
            const auto [least, most] = std::ranges::minmax(call.nodes, {}, size);
            call.comm_size = size(most);
            program_.uneven_calls += size(least) == size(most) ? 0 : 1;
        }
    }

    Program& program_;
    const TraceSet& set_;
    GroupFinder& groups_;
    std::map<std::tuple<std::uint32_t, CollectiveKind, std::uint64_t>, Series> series_;
    std::size_t seats_ = 0;
};

/// Chakra's converter for PyTorch gives a send or a receive only its group. In a group of two
/// ranks, that tells the peer.
void find_peers_in_pairs(Program& program, GroupFinder& groups) {
    for (Node& node : program.set.nodes) {
        if ((node.type == NodeType::send || node.type == NodeType::receive) && !node.peer &&
            !node.pg_name.empty()) {
            const auto [group, member] = groups.seat_of(node);
            if (const std::vector<Rank>& ranks = program.groups[group].members; ranks.size() == 2) {
                node.peer = index(ranks[1 - member]);
            }
        }
    }
}

Rank peer_of(const TraceSet& set, const Node& node) {
    const std::string_view attribute = node.type == NodeType::send ? "comm_dst" : "comm_src";
    if (!node.peer) {
        refuse_node(set, node,
                    "its peer is unknown, as it has no {} and is in no group of two ranks. Add "
                    "that attribute",
                    attribute);
    }
    if (*node.peer < 0 || *node.peer >= set.ranks()) {
        refuse_node(set, node,
                    "{} is rank {}, whose file is missing: the set has only {}. Put the files of "
                    "all ranks in one folder",
                    attribute, *node.peer, counted(set.ranks(), "rank"));
    }
    return Rank{static_cast<std::uint32_t>(*node.peer)};
}

/// The nodes of one source, destination and tag, in the order in which they are issued.
struct Channel {
    std::vector<NodeIndex> sends;
    std::vector<NodeIndex> receives;
};

void require_partners(const TraceSet& set, const Channel& channel) {
    const std::size_t pairs = std::min(channel.sends.size(), channel.receives.size());
    const bool sends = channel.sends.size() > pairs;
    const std::vector<NodeIndex>& longer = sends ? channel.sends : channel.receives;
    if (longer.size() > pairs) {
        const Node& node = set.nodes[longer[pairs]];
        refuse_node(set, node,
                    "it has no partner: this rank has {} rank {} with the tag {}, but {} has {}. "
                    "Check that all files are whole and from one run",
                    sends ? counted(longer.size(), "send") + " to"
                          : counted(longer.size(), "receive") + " from",
                    *node.peer, node.comm_tag, set.files[*node.peer],
                    counted(pairs, sends ? "such receive" : "such send"));
    }
}

void pair_up(TraceSet& set, NodeIndex send_index, Node& receive) {
    Node& send = set.nodes[send_index];
    send.comm_size = send.comm_size ? send.comm_size : receive.comm_size;
    const std::uint64_t size = size_of(set, send);
    if (receive.comm_size && receive.comm_size != send.comm_size) {
        refuse_node(set, send,
                    "it sends {}, but its receive, {} of {}, expects {}. Give both one size, or "
                    "give the messages between these ranks different tags",
                    counted(size, "byte"), node_words(receive), set.files[index(receive.rank)],
                    *receive.comm_size);
    }
    receive.after.push_back(send_index);
}

void match_messages(TraceSet& set) {
    std::map<std::tuple<Rank, Rank, std::int64_t>, Channel> channels;
    for (NodeIndex at = 0; at < set.nodes.size(); ++at) {
        const Node& node = set.nodes[at];
        if (node.type == NodeType::send) {
            channels[{node.rank, peer_of(set, node), node.comm_tag}].sends.push_back(at);
        } else if (node.type == NodeType::receive) {
            channels[{peer_of(set, node), node.rank, node.comm_tag}].receives.push_back(at);
        }
    }
    for (const auto& [ends, channel] : channels) {
        require_partners(set, channel);
        for (std::size_t turn = 0; turn < channel.sends.size(); ++turn) {
            pair_up(set, channel.sends[turn], set.nodes[channel.receives[turn]]);
        }
    }
}

}  // namespace

std::optional<CollectiveKind> kind_of(const Node& node) {
    using enum CollectiveKind;
    // The ninth is REDUCE_SCATTER_BLOCK.
    constexpr std::array kKinds{allreduce, reduce,   allgather,     gather,        scatter,
                                broadcast, alltoall, reducescatter, reducescatter, barrier};
    if (node.comm_type < 0 || node.comm_type >= std::ssize(kKinds)) {
        return std::nullopt;
    }
    return kKinds.at(node.comm_type);
}

Program match_ranks(TraceSet set, const Grouping& grouping) {
    if (set.nodes.empty()) {
        refuse("{}: no file of the set has a node; they may be truncated", set.files.front());
    }
    Program program{.set = std::move(set)};
    GroupFinder groups(program, grouping);
    CollectiveMatcher(program, groups).run();
    find_peers_in_pairs(program, groups);
    match_messages(program.set);
    return program;
}

}  // namespace cubenoc::chakra
