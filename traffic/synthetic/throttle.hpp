// Entropy throttling: sources hold new packets back while few of the occupied buffers move.
#pragma once

#include <cubenoc/types.hpp>

#include <vector>

namespace cubenoc {

struct ThrottleParameters {
    /// Sources stop when the mobility that they hear of is below `stop_below`, and go on when it is
    /// at least `resume_at`.
    double stop_below = 0;
    double resume_at = 0;
    /// How long the side-band takes to gather the figure and to spread it.
    unsigned delay_cycles = 0;
};

class Throttle {
public:
    explicit Throttle(const ThrottleParameters& parameters)
        : parameters_(parameters), side_band_(parameters.delay_cycles + 1, kEmptyNetwork) {}

    /// Takes Fabric::mobility as it stands in cycle `now`, and tells whether sources may send in
    /// that cycle. In cycles that were skipped since the last call the network was empty. A second
    /// call in one cycle repeats the answer.
    bool admits(Cycle now, double mobility);

    /// Cycles in which it has held the sources back.
    std::uint64_t closed_cycles() const { return closed_cycles_; }

private:
    static constexpr double kEmptyNetwork = 1;

    void shift(double mobility);

    ThrottleParameters parameters_;
    /// A shift register; `oldest_` is its output.
    std::vector<double> side_band_;
    std::size_t oldest_ = 0;
    Cycle next_cycle_ = 0;
    bool open_ = true;
    std::uint64_t closed_cycles_ = 0;
};

}  // namespace cubenoc
