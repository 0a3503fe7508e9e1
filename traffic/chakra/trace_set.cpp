#include "traffic/chakra/trace_set.hpp"

#include <algorithm>
#include <unordered_set>

#include "traffic/chakra/graph.hpp"
#include "traffic/chakra/message_stream.hpp"

namespace cubenoc::chakra {
namespace {

bool communicates(const Node& node) {
    return node.type == NodeType::send || node.type == NodeType::receive ||
           node.type == NodeType::collective;
}

/// Reads the file of the set's last rank.
class RankReader {
public:
    explicit RankReader(TraceSet& set) : set_(set), file_(set.files.back()) {}

    void read(std::string_view contents) {
        MessageStream stream(contents, file_);
        const std::optional<std::string_view> metadata = stream.next();
        if (!metadata) {
            refuse("{}: the file is empty, or truncated before its metadata", file_);
        }
        decoding(stream, [&] { check_metadata(*metadata); });
        while (const std::optional<std::string_view> message = stream.next()) {
            decoding(stream, [&] { decoded_.push_back(decode_node(*message)); });
            admit(decoded_.back());
        }
        std::ranges::sort(decoded_, {}, [](const DecodedNode& one) { return one.node.id; });
        mark_host_calls();
        append(issue_order());
    }

private:
    template <class Decode>
    static void decoding(const MessageStream& stream, const Decode& decode) {
        try {
            decode();
        } catch (const InvalidInput& fault) {
            stream.refuse_damaged(fault.what());
        }
    }

    void admit(DecodedNode& decoded) {
        decoded.node.rank = Rank{set_.ranks() - 1};
        if (!ids_.insert(decoded.node.id).second) {
            refuse_node(set_, decoded.node, "an earlier node has the same id; the file is damaged");
        }
        set_.dependencies += decoded.data_deps.size() + decoded.ctrl_deps.size();
        if (set_.nodes.size() + decoded_.size() > kMaxNodes ||
            set_.dependencies > kMaxDependencies) {
            refuse(
                "{}: with this file the set passes the limit of {} nodes or of {} dependencies; "
                "trace fewer steps, layers or ranks",
                file_, kMaxNodes, kMaxDependencies);
        }
        if (!decoded.group_list.empty() && set_.own_groups.back().empty()) {
            set_.own_groups.back() = pytorch_process_groups(decoded.group_list);
        }
    }

    /// PyTorch's traces have a node on the host for each call, beside the one on the device that
    /// has the size and moves the data.
    void mark_host_calls() {
        const auto on_device = [](const DecodedNode& one) {
            return communicates(one.node) && !one.node.is_cpu_op;
        };
        if (std::ranges::none_of(decoded_, on_device)) {
            return;
        }
        for (DecodedNode& one : decoded_) {
            if (communicates(one.node) && one.node.is_cpu_op && !one.node.comm_size) {
                one.node.type = NodeType::compute;
                ++set_.host_calls;
            }
        }
    }

    /// kNoIndex if there is no such node.
    NodeIndex position_of(std::uint64_t id) const {
        const auto found = std::ranges::lower_bound(
            decoded_, id, {}, [](const DecodedNode& one) { return one.node.id; });
        return found == decoded_.end() || found->node.id != id
                   ? kNoIndex
                   : static_cast<NodeIndex>(found - decoded_.begin());
    }

    /// Fills in each node's `after`, and returns the number of dependencies that it left out.
    std::size_t link(bool with_control) {
        std::size_t skipped = 0;
        for (auto& [node, data_deps, ctrl_deps, group_list] : decoded_) {
            node.after.clear();
            for (const std::uint64_t id : data_deps) {
                node.after.push_back(position_of(id));
                if (node.after.back() == kNoIndex) {
                    refuse_node(set_, node,
                                "it needs the data of node {}, which the file does not have; the "
                                "file is truncated or damaged",
                                id);
                }
            }
            for (const std::uint64_t id : ctrl_deps) {
                if (with_control && id != node.id && position_of(id) != kNoIndex) {
                    node.after.push_back(position_of(id));
                } else {
                    ++skipped;
                }
            }
        }
        return skipped;
    }

    SortedGraph sorted() const {
        return sort_graph({decoded_.size(), [&](const auto& emit) {
                               for (NodeIndex later = 0; later < decoded_.size(); ++later) {
                                   for (const NodeIndex earlier : decoded_[later].node.after) {
                                       emit(earlier, later);
                                   }
                               }
                           }});
    }

    /// In PyTorch's traces a control dependency names the operator's caller, which can end after
    /// the operator. Where that closes a cycle, the data dependencies alone give the order.
    std::vector<NodeIndex> issue_order() {
        std::size_t skipped = link(true);
        SortedGraph graph = sorted();
        const auto on_host = [](const DecodedNode& one) { return one.node.is_cpu_op; };
        if (!graph.cycle.empty() && std::ranges::any_of(decoded_, on_host)) {
            skipped = link(false);
            graph = sorted();
        }
        if (!graph.cycle.empty()) {
            refuse("{}: dependency cycle: {}. Remove one of these dependencies", file_,
                   cycle_words(graph.cycle,
                               [&](NodeIndex at) { return node_words(decoded_[at].node); }));
        }
        set_.skipped_dependencies += skipped;
        return std::move(graph.order);
    }

    void append(const std::vector<NodeIndex>& order) {
        std::vector<NodeIndex> moved_to(order.size());
        for (const NodeIndex at : order) {
            moved_to[at] = static_cast<NodeIndex>(set_.nodes.size());
            Node& node = set_.nodes.emplace_back(std::move(decoded_[at].node));
            for (NodeIndex& earlier : node.after) {
                earlier = moved_to[earlier];
            }
        }
    }

    TraceSet& set_;
    const std::string& file_;
    std::vector<DecodedNode> decoded_;
    std::unordered_set<std::uint64_t> ids_;
};

}  // namespace

void read_rank(TraceSet& set, std::string_view contents, const std::string& file) {
    set.files.push_back(file);
    set.own_groups.emplace_back();
    RankReader(set).read(contents);
}

}  // namespace cubenoc::chakra
