// What the builders of topologies share: reading topology.k, and refusing a shape past the limits.
#pragma once

#include <cubenoc/topology.hpp>

#include "hw/base/require.hpp"

#include <fmt/format.h>

namespace cubenoc {

/// topology.k, for a kind that is not a cube.
inline unsigned single_radix(const Shape& shape, std::string_view kind) {
    const std::vector<unsigned> k = shape.k();
    if (k.size() != 1) {
        refuse("topology.k is {}; for topology.kind={} it must be one number", fmt::join(k, "x"),
               kind);
    }
    return k.front();
}

/// topology.k for each dimension.
inline std::vector<unsigned> cube_radix(const Shape& shape) {
    std::vector<unsigned> radix = shape.k();
    if (radix.size() == 1) {
        const unsigned dimensions = shape.n();
        require_range("topology.n", dimensions, 1, kMaxDimensions);
        return std::vector<unsigned>(dimensions, radix.front());
    }
    return radix;
}

/// Links each pair of the `count` routers that lie `stride` apart from `first` on. Each gets its
/// new edges in the order of the others' numbers.
inline void connect_all(Graph& graph, std::uint32_t first, unsigned count, std::uint32_t stride) {
    for (unsigned a = 0; a < count; ++a) {
        for (unsigned b = a + 1; b < count; ++b) {
            connect(graph, RouterId{first + a * stride}, RouterId{first + b * stride});
        }
    }
}

/// For a graph that topology.k and topology.n describe, before it is built.
inline void require_fits(std::string_view description, std::uint64_t routers, std::uint64_t ports) {
    if (routers > kMaxRouters) {
        refuse("the {} has more than the {} routers that are possible; lower topology.k",
               description, kMaxRouters);
    }
    if (ports > kMaxPorts) {
        refuse("the {} needs routers of {} ports, but at most {} are possible; lower topology.k",
               description, ports, kMaxPorts);
    }
}

/// The product of the radices, or the first partial product past kMaxRouters.
inline std::uint64_t capped_product(const std::vector<unsigned>& radix) {
    std::uint64_t product = 1;
    for (const unsigned k : radix) {
        product *= product > kMaxRouters ? 1 : k;
    }
    return product;
}

}  // namespace cubenoc
