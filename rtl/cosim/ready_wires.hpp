// Instances with valid/ready ports, wired to each other with nothing between. A ready may follow a
// valid within a cycle, and a valid a ready, so the instances are evaluated until the wires rest.
#pragma once

#include <deque>

#include "rtl/cosim/ready_pins.hpp"
#include "rtl/own/instance_ports.hpp"

namespace cubenoc {

struct ReadyInstance {
    std::shared_ptr<Instance> instance;
    InstancePorts ports;
};

class ReadyWires {
public:
    /// A port of one of the instances, both by their places.
    struct End {
        unsigned instance = 0;
        unsigned port = 0;
    };

    ReadyWires(const Topology& topology, std::span<const ReadyInstance> instances,
               const FlitShape& shape);

    /// Unset for a port that no instance has.
    std::optional<End> end_of(PortId port) const { return ends_[topology_.channel(port)]; }
    std::optional<End> peer(End end) const { return nodes_[end.instance].peers[end.port]; }
    ReadyPins& pins(End end) { return nodes_[end.instance].pins; }

    /// These two drive a port that has no peer.
    void offer(End end, const FlitPins& flit);
    void accept(End end, VcMask vcs);

    /// Lets all outputs follow the inputs. Throws ProtocolError if they never rest.
    void settle();
    /// Ends the cycle that has settled, and begins cycle `now`.
    void clock(Cycle now);
    void reset();

private:
    struct Node {
        std::shared_ptr<Instance> instance;
        ReadyPins pins;
        std::vector<std::optional<End>> peers;
        /// Its inputs have changed since its last evaluation.
        bool stale = false;
    };

    void mark_stale(unsigned node);
    void drive_peers(const Node& node);

    const Topology& topology_;
    std::vector<Node> nodes_;
    /// By channel.
    std::vector<std::optional<End>> ends_;
    std::deque<unsigned> stale_;
};

}  // namespace cubenoc
