#include "hw/topology/connectivity.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "hw/base/require.hpp"

namespace cubenoc {
namespace {

constexpr std::size_t kItemsListed = 12;

/// The first few of `count` items, and how many more there are.
std::string some_of(std::vector<std::string> items, std::uint64_t count, const char* separator) {
    items.resize(std::min(items.size(), kItemsListed));
    if (count > items.size()) {
        items.push_back(fmt::format("and {} more", count - items.size()));
    }
    return fmt::to_string(fmt::join(items, separator));
}

/// "router 0 (0,0)", "routers 2, 3, 5 to 15".
std::string part_words(const Topology& topology, const std::vector<RouterId>& part) {
    if (part.size() == 1) {
        return "router " + topology.name(part.front());
    }
    std::vector<std::string> runs;
    for (std::size_t first = 0, last = 0; first < part.size(); first = ++last) {
        while (last + 1 < part.size() && index(part[last + 1]) == index(part[last]) + 1) {
            ++last;
        }
        runs.push_back(first == last ? fmt::to_string(part[first])
                                     : fmt::format("{} to {}", part[first], part[last]));
    }
    return "routers " + some_of(runs, runs.size(), ", ");
}

/// Of the routers with cores.
std::string unreachable_pairs(const Topology& topology, std::vector<std::vector<RouterId>> parts) {
    std::uint64_t pairs = 0;
    std::vector<std::string> listed;
    std::vector<RouterId> earlier;
    for (std::vector<RouterId>& part : parts) {
        std::erase_if(part, [&](RouterId router) { return topology.cores(router) == 0; });
        const std::size_t here = earlier.size() * part.size();
        for (std::size_t pair = 0; pair < here && listed.size() < kItemsListed; ++pair) {
            listed.push_back(topology.name(earlier[pair / part.size()]) + " and " +
                             topology.name(part[pair % part.size()]));
        }
        pairs += here;
        earlier.insert(earlier.end(), part.begin(), part.end());
    }
    return some_of(listed, pairs, "; ");
}

}  // namespace

std::vector<std::vector<RouterId>> connected_parts(const Topology& topology, bool across_dies) {
    std::vector<std::vector<RouterId>> parts;
    std::vector<bool> seen(topology.routers());
    for (std::uint32_t first = 0; first < topology.routers(); ++first) {
        if (seen[first] || topology.cores(RouterId{first}) == 0) {
            continue;
        }
        std::vector<RouterId> part{RouterId{first}};
        seen[first] = true;
        for (std::size_t next = 0; next < part.size(); ++next) {
            for (const Edge& edge : topology.edges(part[next])) {
                if (edge.connected && (across_dies || edge.cycles_per_flit == 0) &&
                    !seen[index(edge.peer)]) {
                    seen[index(edge.peer)] = true;
                    part.push_back(edge.peer);
                }
            }
        }
        std::ranges::sort(part);
        parts.push_back(std::move(part));
    }
    return parts;
}

void check_connected(const Topology& topology) {
    const auto parts = connected_parts(topology, true);
    if (parts.size() > 1) {
        std::vector<std::string> pieces;
        for (std::size_t part = 0; part < std::min(parts.size(), kItemsListed); ++part) {
            pieces.push_back(part_words(topology, parts[part]));
        }
        refuse(
            "the {} is disconnected: it falls into {} parts: {}.\nUnreachable pairs of routers: {}",
            topology.graph().description, parts.size(), some_of(pieces, parts.size(), "; "),
            unreachable_pairs(topology, parts));
    }
    for (std::uint32_t memory = 0; memory < topology.memories(); ++memory) {
        const RouterId router = topology.graph().memories[memory];
        if (!std::ranges::binary_search(parts.front(), router)) {
            refuse("memory {} is on router {}, which {}", memory, topology.name(router),
                   topology.graph().routers[index(router)].disabled
                       ? "is disabled"
                       : fmt::format("no core of the {} can reach", topology.graph().description));
        }
    }
}

}  // namespace cubenoc
