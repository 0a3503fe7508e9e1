// A node of a Chakra execution trace, with those fields and attributes that bear on its timing.
#pragma once

#include <cubenoc/schedule.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cubenoc::chakra {

/// With the schema's numbers.
enum class NodeType : std::uint8_t {
    invalid,
    metadata,
    memory_load,
    memory_store,
    compute,
    send,
    receive,
    collective
};

/// A position in a list of nodes.
using NodeIndex = std::uint32_t;

struct Node {
    std::uint64_t id = 0;
    /// Shortened, and fit for a message.
    std::string name;
    NodeType type = NodeType::invalid;
    Rank rank{};
    bool is_cpu_op = false;
    std::uint64_t duration_micros = 0;
    std::uint64_t num_ops = 0;

    std::int64_t comm_type = 0;
    std::optional<std::int64_t> comm_size;
    /// `comm_dst` of a send, and `comm_src` of a receive.
    std::optional<std::int64_t> peer;
    std::int64_t comm_tag = 0;
    std::string pg_name;
    /// `involved_dim` as a bit for each dimension, if it leaves a dimension out.
    std::optional<std::uint32_t> dimensions;

    /// The nodes that it waits for.
    std::vector<NodeIndex> after;
};

/// A node as its file has it, with ids for its dependencies.
struct DecodedNode {
    Node node;
    std::vector<std::uint64_t> data_deps;
    std::vector<std::uint64_t> ctrl_deps;
    /// The node's input values, if they may be PyTorch's list of process groups.
    std::string group_list;
};

/// These throw InvalidInput, with a reason but no place, for a message of another form.
DecodedNode decode_node(std::string_view message);
void check_metadata(std::string_view message);

/// "node 17 ('all_reduce')".
std::string node_words(const Node& node);

}  // namespace cubenoc::chakra
