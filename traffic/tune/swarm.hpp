// Particle swarm optimisation over one encoding, and the random search that it is measured against.
#pragma once

#include <cubenoc/random.hpp>

#include "traffic/tune/encoding.hpp"
#include "traffic/tune/evaluator.hpp"

namespace cubenoc {

struct SearchStage {
    std::string name;
    Encoding encoding;
    /// Every coordinate lies between 0 and this.
    double reach_cycles = 0;
    /// The time of one message at its port: how far particles start from a seed.
    double nudge_cycles = 0;
    std::uint32_t evaluations = 0;
    std::uint32_t particles = 0;
};

/// The first particles start at `seeds`, and the others around the first seed; without seeds, all
/// start at random. Returns the best delays of this search.
Delays search_by_swarm(const SearchStage& stage, const std::vector<Delays>& seeds,
                       Evaluator& evaluator, Random& random);

/// Draws every candidate as a swarm without seeds draws its first.
void search_at_random(const SearchStage& stage, Evaluator& evaluator, Random& random);

}  // namespace cubenoc
