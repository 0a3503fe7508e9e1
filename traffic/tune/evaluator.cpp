#include "traffic/tune/evaluator.hpp"

#include <algorithm>
#include <atomic>
#include <future>

namespace cubenoc {

Evaluator::Evaluator(const std::function<Fitness()>& make_fitness, const TuneOptions& options)
    : make_fitness_(make_fitness), options_(options) {}

std::vector<Score> Evaluator::score(const std::string& stage, std::size_t count,
                                    const std::function<Candidate(std::size_t)>& candidate) {
    const std::size_t threads = std::clamp<std::size_t>(options_.threads, 1, count);
    while (fitness_.size() < threads) {
        fitness_.push_back(make_fitness_());
    }
    std::vector<Score> scores(count);
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::size_t thread) {
        for (std::size_t number = next++; number < count && !options_.stop(); number = next++) {
            const Candidate tried = candidate(number);
            scores[number] = fitness_[thread](tried.delays, tried.limit);
        }
    };
    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < threads; ++thread) {
        others.push_back(std::async(std::launch::async, work, thread));
    }
    work(0);
    for (std::future<void>& other : others) {
        other.get();
    }

    // In the candidates' order, so that it does not matter which thread was first.
    for (std::size_t number = 0; number < count; ++number) {
        tuning_.evaluations += scores[number] != Score{} || !options_.stop() ? 1 : 0;
        if (scores[number].cycles < best_.cycles) {
            tuning_.history.push_back({tuning_.evaluations, scores[number].cycles, stage});
        }
        if (scores[number] < best_) {
            best_ = scores[number];
            tuning_.tuned_cycles = best_.cycles;
            tuning_.delays = candidate(number).delays;
        }
    }
    options_.progress(tuning_.evaluations, best_.cycles);
    return scores;
}

bool Evaluator::done() const { return best_.cycles <= options_.bound_cycles || options_.stop(); }

}  // namespace cubenoc
