// Which network interfaces a node has, and which of them takes a message.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include "hw/interface/parameters.hpp"

namespace cubenoc {

/// Where one network interface sits.
struct InterfaceSite {
    InterfaceParameters parameters;
    /// Nothing for a bypass, whose outputs are wired to its own inputs.
    std::optional<PortId> port;
    /// The first of the `parameters.cores` cores that it serves, or its memory.
    CoreId first_core{};
    /// The queue of its core c for virtual network n is first_queue + c * vnets + n.
    std::uint32_t first_queue = 0;

    /// The core to which it hands a flit.
    CoreId sink(const Header& header) const {
        return CoreId{index(first_core) + (parameters.cores > 1 ? header.core : 0U)};
    }
    /// Fills CorePins::stalled with `stalls(core, vnet)`.
    template <class Stalls>
    void write_stalls(std::vector<bool>& stalled, const Stalls& stalls) const {
        for (unsigned queue = 0; queue < stalled.size(); ++queue) {
            stalled[queue] = stalls(CoreId{index(first_core) + queue / parameters.vnets},
                                    queue % parameters.vnets);
        }
    }
};

/// Those on the cores' ports, in the order of the ports; then each core's bypass, if the node
/// shares a port; then those of the router's memories.
std::vector<InterfaceSite> node_sites(const Design& design, RouterId router);

/// Those of all nodes, in the order of the routers.
std::vector<InterfaceSite> network_sites(const Design& design);

/// Sets each `first_queue`, so that the queues of these sites follow each other. Returns their
/// number.
std::uint32_t number_queues(std::span<InterfaceSite> sites);

/// The place in `node_sites` of the interface on the endpoint's port 0.
unsigned first_site_of(const Topology& topology, CoreId endpoint);

/// The place in `node_sites` of the interface that takes `message`. It names the message's
/// injection port if that is unset: that of its pair on an ordered virtual network, and else
/// `turn`, which belongs to the source and moves on.
unsigned choose_site(const Design& design, Message& message, std::uint8_t& turn);

/// The header of the message's first flit, but for `head`, `tail` and `last`. Throws InvalidInput
/// for a field that is out of range.
Header first_header(const Design& design, const Message& message);

}  // namespace cubenoc
