#include "rtl/cosim/ready_wires.hpp"

#include <fmt/core.h>

namespace cubenoc {

ReadyWires::ReadyWires(const Topology& topology, std::span<const ReadyInstance> instances,
                       const FlitShape& shape)
    : topology_(topology), ends_(topology.channels()) {
    for (const auto& [instance, ports] : instances) {
        for (unsigned port = 0; port < ports.ports.size(); ++port) {
            ends_[topology.channel(ports.ports[port])] =
                End{static_cast<unsigned>(nodes_.size()), port};
        }
        nodes_.push_back({instance, ReadyPins(*instance, ports.ports.size(), shape)});
    }
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        for (const PortId port : instances[node].ports.ports) {
            const std::optional<PortId> other = topology.peer(port);
            nodes_[node].peers.push_back(other ? end_of(*other) : std::nullopt);
        }
    }
}

void ReadyWires::mark_stale(unsigned node) {
    if (!std::exchange(nodes_[node].stale, true)) {
        stale_.push_back(node);
    }
}

void ReadyWires::offer(End end, const FlitPins& flit) {
    if (pins(end).offer(end.port, flit)) {
        mark_stale(end.instance);
    }
}

void ReadyWires::accept(End end, VcMask vcs) {
    if (pins(end).accept(end.port, vcs)) {
        mark_stale(end.instance);
    }
}

void ReadyWires::drive_peers(const Node& node) {
    for (unsigned port = 0; port < node.peers.size(); ++port) {
        const std::optional<End> other = node.peers[port];
        if (other && pins(*other).follow(other->port, node.pins, port)) {
            mark_stale(other->instance);
        }
    }
}

void ReadyWires::settle() {
    // Without a loop, a change passes each instance once at most on its way.
    const std::size_t most_evaluations = (nodes_.size() + 16) * nodes_.size() * 4;
    for (std::size_t evaluations = 0; !stale_.empty(); stale_.pop_front()) {
        Node& node = nodes_[stale_.front()];
        if (++evaluations > most_evaluations) {
            throw ProtocolError(
                fmt::format("cycle {}, {}: its pins and those of its neighbours keep changing each "
                            "other. Valid and ready form a combinational loop",
                            node.instance->now(), node.instance->name()));
        }
        node.stale = false;
        node.instance->follow();
        drive_peers(node);
    }
}

// The clock falls only once the wires rest, since some RTL checks its signals at that edge.
void ReadyWires::clock(Cycle now) {
    for (const Node& node : nodes_) {
        node.instance->settle();
        node.instance->rise(now);
    }
    for (const Node& node : nodes_) {
        drive_peers(node);
    }
}

void ReadyWires::reset() {
    stale_.clear();
    for (Node& node : nodes_) {
        node.stale = false;
        node.pins.clear();
        node.instance->reset();
    }
}

}  // namespace cubenoc
