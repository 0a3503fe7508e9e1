// The nodes of a set of Chakra execution traces, one file for each rank.
#pragma once

#include "hw/base/require.hpp"
#include "traffic/chakra/node.hpp"
#include "traffic/chakra/process_groups.hpp"

namespace cubenoc::chakra {

/// Of all ranks together.
inline constexpr std::size_t kMaxNodes = std::size_t{1} << 23U;
inline constexpr std::size_t kMaxDependencies = std::size_t{1} << 26U;

struct TraceSet {
    /// By rank.
    std::vector<std::string> files;
    /// Rank after rank. A rank's nodes are in the order in which it issues them: each is behind
    /// those that it waits for, and otherwise the lowest id comes first.
    std::vector<Node> nodes;
    /// By rank: the groups that its own metadata lists.
    std::vector<ProcessGroups> own_groups;

    std::size_t dependencies = 0;
    /// Control dependencies that name no node or their own node, or that close a cycle.
    std::size_t skipped_dependencies = 0;
    /// Communication nodes that only stand for the host's call, and have become compute nodes.
    std::size_t host_calls = 0;

    std::uint32_t ranks() const { return static_cast<std::uint32_t>(files.size()); }
};

/// Adds the next rank. Throws InvalidInput.
void read_rank(TraceSet& set, std::string_view contents, const std::string& file);

/// Throws "w.3.et: node 17 ('all_reduce'): " and the formatted reason.
template <class... Args>
[[noreturn]] void refuse_node(const TraceSet& set, const Node& node,
                              fmt::format_string<Args...> format, Args&&... args) {
    refuse("{}: {}: {}", set.files[index(node.rank)], node_words(node),
           fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cubenoc::chakra
