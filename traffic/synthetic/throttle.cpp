#include "traffic/synthetic/throttle.hpp"

#include <algorithm>

namespace cubenoc {

bool Throttle::admits(Cycle now, double mobility) {
    if (now < next_cycle_) {
        return open_;
    }
    const Cycle skipped = std::min<Cycle>(now - next_cycle_, side_band_.size());
    for (Cycle cycle = 0; cycle < skipped; ++cycle) {
        shift(kEmptyNetwork);
    }
    shift(mobility);
    next_cycle_ = now + 1;
    return open_;
}

void Throttle::shift(double mobility) {
    side_band_[oldest_] = mobility;
    oldest_ = (oldest_ + 1) % side_band_.size();
    open_ = side_band_[oldest_] >= (open_ ? parameters_.stop_below : parameters_.resume_at);
    closed_cycles_ += open_ ? 0 : 1;
}

}  // namespace cubenoc
