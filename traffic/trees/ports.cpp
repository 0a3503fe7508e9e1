#include "traffic/trees/ports.hpp"

#include <algorithm>
#include <map>

namespace cubenoc::trees {
namespace {

/// One rank's edges in one direction, by peer. Each is where its port is to be written.
using Side = std::map<Rank, std::vector<std::uint8_t*>>;

/// The peers with the most edges choose first.
void share_out(const Side& side, unsigned ports, std::size_t room) {
    std::vector<std::span<std::uint8_t* const>> peers;
    for (const auto& entry : side) {
        peers.emplace_back(entry.second);
    }
    std::ranges::stable_sort(peers, std::greater{}, [](auto edges) { return edges.size(); });
    std::vector<std::size_t> loads(ports);
    for (const std::span<std::uint8_t* const> edges : peers) {
        auto port = std::ranges::min_element(loads);
        for (std::uint8_t* const edge : edges) {
            port = *port < room ? port : std::ranges::min_element(loads);
            *edge = static_cast<std::uint8_t>(port - loads.begin());
            ++*port;
        }
    }
}

}  // namespace

void name_ports(std::span<Transfer> edges, unsigned ports, std::size_t room) {
    std::map<std::pair<Rank, bool>, Side> sides;
    for (Transfer& edge : edges) {
        sides[{edge.src, true}][edge.dst].push_back(&edge.src_port);
        sides[{edge.dst, false}][edge.src].push_back(&edge.dst_port);
    }
    for (const auto& entry : sides) {
        share_out(entry.second, ports, room);
    }
}

}  // namespace cubenoc::trees
