// Puts Verilated AXI bridges between a run's workloads and its network.
//
// There are then two fabrics. The workloads and the monitors keep the outer one, whose datapath is
// the cores' AXI pins. The inner one is the network between the bridges, as a model or as RTL.
#pragma once

#include <cubenoc/fabric.hpp>

#include "rtl/axi/bridges.hpp"
#include "rtl/cosim/module.hpp"

namespace cubenoc {

struct BridgeOptions {
    /// Its map has a region at every endpoint that a workload addresses.
    AxiParameters axi;
    /// By stream: the data of each request of a memory workload, and 0 for any other workload.
    std::vector<std::uint64_t> request_bytes;
    /// The chance that a core stalls one of its channels in a cycle.
    double stall_chance = 0;
    std::uint64_t seed = 1;
    /// For so long a message may wait in the bridges while no flit moves.
    Cycle quiet_cycles = 0;
    /// If no beat moves either for so long while a transaction is open, the run has hung.
    Cycle hang_cycles = kNever;
};

struct BridgeInstance {
    BridgeKind kind;
    CoreId endpoint{};
    std::shared_ptr<Instance> instance;
};

/// What has crossed the cores' pins. Reads and writes are bursts.
struct BridgeCounts {
    std::uint64_t reads = 0;
    std::uint64_t writes = 0;
    std::uint64_t frames = 0;
    std::uint64_t beats = 0;
};

/// A bridge's module for co-simulation, with its checker.
SvModule checked_module(const Bridges& bridges, BridgeKind kind);

/// Replaces the datapath of `outer`, which is empty. `inner` has the bridges' design. A hang, and a
/// transfer that nobody sent, come out of the outer Fabric::step as ProtocolError.
void wire_through_bridges(Fabric& outer, std::shared_ptr<Fabric> inner, const Bridges& bridges,
                          std::vector<BridgeInstance> instances, BridgeOptions options,
                          std::shared_ptr<BridgeCounts> counts);

}  // namespace cubenoc
