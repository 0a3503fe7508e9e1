// What a result says about the network.
#pragma once

#include <cubenoc/routing.hpp>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// The object `network`. Its lists of disabled parts include those that were drawn.
Json network_fields(const Topology& topology);

/// Of such an object: "routers 19, 44; links 3-4". Empty if nothing is disabled.
std::string disabled_words(const Json& network);

/// The list `trees`, or null for a design without any.
Json tree_fields(const Design& design);
/// Of such a list: "16 trees in 2 slots".
std::string tree_words(const Json& trees);

}  // namespace cubenoc
