// What the routers' counters say of the links: use, buffer occupancy and the causes of stalls.
#pragma once

#include <cubenoc/fabric.hpp>

#include <array>

#include "testbench/config/json.hpp"
#include "testbench/monitors/wait_samples.hpp"

namespace cubenoc {

/// The stalls of PortCounters, by cause.
struct Stalls {
    static constexpr std::array<const char*, 4> kCauses{"vc_busy", "vc_arbitration", "credit",
                                                        "switch"};
    std::array<std::uint64_t, kCauses.size()> cycles{};
    bool known = true;

    Stalls& operator+=(const PortCounters& counters);
    std::uint64_t total() const;
    const char* main_cause() const;
    /// Null unless they are known.
    Json json() const;
};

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
    explicit ChannelMonitor(const Fabric& fabric) : fabric_(fabric), waits_(fabric) {}

    void on_cycle(Cycle now) { waits_.on_cycle(now); }

    /// Without these calls, the measurement is from cycle 0 until now.
    void begin_measurement(Cycle least_cycles = 0);
    void end_measurement();
    /// A measurement will begin later, so what happens until then needs no watching.
    void begin_warm_up() { waits_.stop(); }
    /// The cycles of a measurement that has not been ended, when the last credits do not count.
    void set_run_cycles(Cycle cycles) { run_cycles_ = cycles; }

    /// At least 1.
    Cycle measured_cycles() const;
    PortCounters measured(PortId port) const;
    double utilisation(PortId output) const;
    ChannelUse use(PortId output) const;
    /// At all inputs of a router, in the measurement.
    Stalls stalls(RouterId router) const;
    const WaitSamples& waits() const { return waits_; }
    /// `flits.hops`, `links`, `buffers` and `stalls`.
    void add_fields(Json& result) const;

private:
    std::vector<PortCounters> snapshot() const;

    const Fabric& fabric_;
    WaitSamples waits_;
    std::vector<PortCounters> at_begin_;
    std::vector<PortCounters> at_end_;
    Cycle begin_ = 0;
    Cycle end_ = kNever;
    Cycle run_cycles_ = kNever;
};

/// The share of `cycles` for which so many flits keep a port busy, at its own rate.
double utilisation_of(const Topology& topology, PortId port, std::uint64_t flits, Cycle cycles);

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
