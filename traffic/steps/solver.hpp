// Finds a schedule with as few steps as it can: constructions first, then local search and SAT,
// under several symmetries, until a bound is met or the effort is spent.
#pragma once

#include "traffic/steps/bounds.hpp"
#include "traffic/steps/effort.hpp"
#include "traffic/steps/problem.hpp"

namespace cubenoc::steps {

enum class Proof : std::uint8_t {
    none,
    /// It has as many steps as the bound.
    bound,
    /// It is above the bound, but no schedule on the allowed paths has fewer steps.
    paths
};

struct Solution {
    Schedule schedule;
    StepBound bound;
    Proof proof = Proof::none;
    /// For people: "local search".
    std::string method;
    /// The order of the group under which the schedule looks the same.
    std::size_t symmetry = 1;
};

/// Returns a valid schedule however small the effort.
Solution solve(const Problem& problem, std::uint64_t seed, Effort& effort);

}  // namespace cubenoc::steps
