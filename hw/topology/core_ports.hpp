// Where the ports of a node's cores lie among the ports of its router.
#pragma once

#include <cubenoc/parameters.hpp>

namespace cubenoc {

/// For the core at `place` among its router's cores. It counts from the end of the link ports.
constexpr unsigned core_port_offset(const NodeParameters& node, unsigned place, unsigned port) {
    return node.shared ? 0 : place * node.ports + port;
}

}  // namespace cubenoc
