// The hardware between the cores' queues and their sinks. Fabric steps one. The fast kernel's is
// the default; a structural network and co-simulation bring their own, or swap single routers.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/pins/device.hpp"

namespace cubenoc {

class Terminals;

/// A planted fault: called for each flit that enters a router, it may change the payload, and
/// returns false to drop the flit.
using Tamper =
    std::function<bool(PortId input, const Header& header, std::span<std::byte> payload)>;

class Datapath {
public:
    explicit Datapath(Terminals& terminals) : terminals_(terminals) {}
    virtual ~Datapath() = default;

    Terminals& terminals() const { return terminals_; }

    virtual void reset() = 0;
    /// The first half of a cycle: flits arrive, through Terminals::deliver.
    virtual void arrive(Cycle now) = 0;
    /// The second half: flits are injected, through Terminals::take, and all else moves.
    virtual void advance(Cycle now) = 0;
    /// No flit or credit is under way, so cycles may be skipped while the queues stay empty.
    virtual bool idle() const = 0;

    /// As in Fabric.
    virtual std::uint64_t switched_flits() const = 0;
    virtual PortCounters counters(PortId port, Cycle now) const = 0;
    virtual std::vector<WaitingVc> waiting_vcs() const = 0;
    virtual std::uint64_t credits_out() const = 0;
    virtual double mobility() const = 0;

    /// Throws InvalidInput if no other datapath can take its place.
    virtual void require_replaceable() const {}

    /// The fast kernel has these; another may leave them out, and they then throw.
    /// The device is clocked in every simulated cycle, and the flits' real bits cross its pins.
    virtual void replace_router(RouterId router, std::unique_ptr<Device> device);
    virtual void tamper(Tamper fault);
    /// After each cycle, shows what was on a router's pins in that cycle. A router may have
    /// several probes.
    using Probe =
        std::function<void(Cycle, std::span<const PortPins> in, std::span<const PortPins> out)>;
    virtual void probe(RouterId router, Probe watcher);

protected:
    /// Throws unless the topology has that router and the network is idle.
    void require_swappable(const Topology& topology, RouterId router) const;

private:
    Terminals& terminals_;
};

}  // namespace cubenoc
