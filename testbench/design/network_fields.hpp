// What a result says about the network.
#pragma once

#include <cubenoc/topology.hpp>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// The object `network`. Its lists of disabled parts include those that were drawn.
Json network_fields(const Topology& topology);

/// Of such an object: "routers 19, 44; links 3-4". Empty if nothing is disabled.
std::string disabled_words(const Json& network);

}  // namespace cubenoc
