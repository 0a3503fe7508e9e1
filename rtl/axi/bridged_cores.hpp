// What sits on the AXI pins in co-simulation: models that carry the workloads' messages as bursts
// or as frames.
#pragma once

#include "hw/pins/parcels.hpp"
#include "rtl/axi/bridged_network.hpp"
#include "rtl/axi/channels.hpp"

namespace cubenoc {

/// All of it outlives the models.
struct CoreBench {
    const BridgeOptions& options;
    std::span<const BridgeInstance> instances;
    Parcels& parcels;
    ChannelContext& context;
    BridgeCounts& counts;
};

/// Both halves of a cycle throw ProtocolError for a transfer that no core has sent.
class BridgedCores {
public:
    virtual ~BridgedCores() = default;
    /// The first half: takes what the bridges offer, and delivers its flits.
    virtual void receive(Cycle now) = 0;
    /// The second half: injects flits, and offers their bytes to the bridges.
    virtual void send(Cycle now) = 0;
    /// No transaction is open.
    virtual bool idle() const = 0;
};

std::unique_ptr<BridgedCores> burst_cores(const CoreBench& bench);
std::unique_ptr<BridgedCores> stream_cores(const CoreBench& bench);

}  // namespace cubenoc
