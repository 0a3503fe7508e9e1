// BookSim's listing of any network, in which a line such as `router 0 node 0 node 1 router 1 15`
// joins its first item to each of the others. A number behind an item is the latency towards it.
#pragma once

#include <cubenoc/topology.hpp>

#include <string_view>

namespace cubenoc {

struct Anynet {
    Graph graph;
    /// By node. Hosts are numbered router by router, and nodes as the listing likes.
    std::vector<std::uint32_t> hosts;
    /// "FILE:LINE" of the first node with a latency above 1, which the graph cannot hold; or empty.
    std::string slow_node;
};

/// Whether it begins as such a listing does.
bool is_anynet(std::string_view text);

/// `name` is for messages.
Anynet read_anynet(std::string_view text, const std::string& name);

}  // namespace cubenoc
