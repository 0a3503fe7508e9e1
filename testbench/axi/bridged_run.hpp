// What a run needs to send its workloads through AXI bridges.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/axi/bridged_network.hpp"
#include "rtl/own/router_choice.hpp"
#include "testbench/config/json.hpp"
#include "testbench/experiment/experiment.hpp"

namespace cubenoc {

/// Nothing for the native pins. Throws InvalidInput for a workload that AXI ports cannot carry.
std::optional<BridgeOptions> bridge_options_from(const Config& config, const Workloads& workloads,
                                                 const RunSettings& settings);

/// Throws InvalidInput for a router of the user's that cannot carry the bridges' packets.
void require_bridgeable(const Config& config, const PinChoice& pins);

/// Adds `axi` to a run's result, and takes out what holds only for the native pins.
void add_bridge_fields(Json& result, const AxiParameters& axi, const BridgeCounts& counts);

}  // namespace cubenoc
