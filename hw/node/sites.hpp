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
    /// The queue of its core c for virtual network n is first_queue + c * `core_vnets` + n.
    std::uint32_t first_queue = 0;
    /// A bit for each virtual network on which flits can come, the slots of its trees included.
    VcMask live_vnets = 0;

    /// The core to which it hands a flit.
    CoreId sink(const Header& header) const {
        return core(parameters.cores > 1 ? header.core : 0U);
    }
    /// The cores, counted within the interface, to which it hands a flit of a tree.
    PortMask tree_sinks(const Header& header, unsigned slot) const {
        const PortMask members = shared_cores(parameters.shared_straps, slot);
        return members == 0        ? 1
               : header.eject == 0 ? members
                                   : bit<PortMask>(header.core % kMaxPorts);
    }
    /// At a shared port a multicast also comes back to its own source, which ignores it.
    bool is_echo(const Header& header, CoreId sink) const {
        return parameters.cores > 1 && header.operation == TreeOperation::multicast &&
               header.source == sink;
    }
    CoreId core(unsigned number) const { return CoreId{index(first_core) + number}; }
    /// Fills CorePins::stalled with `stalls(core, vnet)`.
    template <class Stalls>
    void write_stalls(std::vector<bool>& stalled, const Stalls& stalls) const {
        for (unsigned number = 0; number < parameters.cores; ++number) {
            for (const unsigned vnet : Bits{live_vnets}) {
                stalled[number * core_vnets(parameters) + vnet] = stalls(core(number), vnet);
            }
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
/// injection port if that is unset: that of its tree, that of its pair on an ordered virtual
/// network, and else `turn`, which belongs to the source and moves on.
unsigned choose_site(const Design& design, Message& message, std::uint8_t& turn);

/// The message's virtual network or, on a tree, the one that stands for the tree's slot.
unsigned queue_vnet(const Design& design, const Message& message);

/// Throws InvalidInput unless the message can be sent to each of these, and none is listed twice.
void require_multicast(const Design& design, Message message, std::span<const CoreId> destinations);

/// The header of the message's first flit, but for `head`, `tail` and `last`. Throws InvalidInput
/// for a field that is out of range.
Header first_header(const Design& design, const Message& message);

}  // namespace cubenoc
