// Scores candidates on all threads, and remembers the best that any method has found.
#pragma once

#include "traffic/tune/tuner.hpp"

namespace cubenoc {

class Evaluator {
public:
    Evaluator(const std::function<Fitness()>& make_fitness, const TuneOptions& options);

    struct Candidate {
        Delays delays;
        /// A time beyond this is of no interest.
        Cycle limit = kNever;
    };

    /// Scores candidates 0 to `count` - 1. Any thread may call `candidate`.
    std::vector<Score> score(const std::string& stage, std::size_t count,
                             const std::function<Candidate(std::size_t)>& candidate);

    /// Stopped, or at the bound.
    bool done() const;
    const Tuning& tuning() const { return tuning_; }

private:
    const std::function<Fitness()>& make_fitness_;
    const TuneOptions& options_;
    /// One for each thread, made when that thread first has work.
    std::vector<Fitness> fitness_;
    Tuning tuning_;
    Score best_;
};

}  // namespace cubenoc
