// What the routers' counters say of the links: use, buffer occupancy and the causes of stalls.
#pragma once

#include <cubenoc/fabric.hpp>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// One direction of a link, with the buffers at its far end; or a core's port, with its own.
struct ChannelUse {
    /// What left by the port, over the whole run.
    std::uint64_t flits = 0;
    /// The rest covers the measurement. Flits a cycle:
    double utilisation = 0;
    /// In all VCs of the port together, and the most in one VC at any time of the run.
    double mean_buffered_flits = 0;
    PortCounters buffers;
};

class ChannelMonitor {
public:
    explicit ChannelMonitor(const Fabric& fabric) : fabric_(fabric) {}

    /// Without these calls, the measurement is from cycle 0 until now.
    void begin_measurement();
    void end_measurement();
    /// The cycles of a measurement that has not been ended, when the last credits do not count.
    void set_run_cycles(Cycle cycles) { run_cycles_ = cycles; }

    /// At least 1.
    Cycle measured_cycles() const;
    PortCounters measured(PortId port) const;
    ChannelUse use(PortId output) const;
    /// `flits.hops`, `links`, `buffers` and `stalls`.
    void add_fields(Json& result) const;

private:
    std::vector<PortCounters> snapshot() const;

    const Fabric& fabric_;
    std::vector<PortCounters> at_begin_;
    std::vector<PortCounters> at_end_;
    Cycle begin_ = 0;
    Cycle end_ = kNever;
    Cycle run_cycles_ = kNever;
};

/// Calls `visit(PortId)` for every port, in the order of Topology::channel.
template <class Visit>
void for_each_port(const Topology& topology, Visit&& visit) {
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        for (unsigned port = 0; port < topology.ports(RouterId{router}); ++port) {
            visit(PortId{RouterId{router}, port});
        }
    }
}

}  // namespace cubenoc
