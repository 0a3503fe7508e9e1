// The problem that an algorithm's request poses, and the limits of the search.
#pragma once

#include <cubenoc/algorithm.hpp>

#include "traffic/steps/problem.hpp"

namespace cubenoc::steps {

/// Throws InvalidInput past the limits.
Problem problem_of(const Request& request);

/// For people: two routers with ranks that no source route can join, if there are any.
std::optional<std::string> path_past_a_source_route(const Problem& problem);

}  // namespace cubenoc::steps
