// From the keys cosim.* to what co-simulation needs to know.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/cosim/cosimulation.hpp"

namespace cubenoc {

/// From cosim.sources, which must be set, and the keys that go with it.
RouterChoice own_router_from(const Config& config);
/// Only which parts are RTL, and whose router they have.
CosimOptions rtl_choice_from(const Config& config, const Topology& topology);
bool lockstep_from(const Config& config);

/// Reads the keys that have an effect; those of waveforms only with `wave`. It builds nothing.
CosimOptions cosim_options_from(const Config& config, const Design& design, bool wave);

}  // namespace cubenoc
