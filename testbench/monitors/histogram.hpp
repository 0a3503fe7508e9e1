// Counts of latencies, from which percentiles are read without keeping the samples.
#pragma once

#include <cubenoc/types.hpp>

#include <functional>
#include <vector>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// Each value below kExactBelow has a bin of its own. Larger ones are rounded up to 17 significant
/// bits, which bounds the memory; the mean and the maximum are always exact.
class Histogram {
public:
    static constexpr Cycle kExactBelow = Cycle{1} << 22U;

    void add(Cycle value) {
        if (value < exact_.size()) [[likely]] {
            ++exact_[value];
        } else {
            add_beyond(value);
        }
    }

    Histogram& operator+=(const Histogram& other);

    std::uint64_t count() const;
    // These three need a count above 0.
    double mean() const;
    Cycle max() const;
    /// The least value that at least `percent` percent of the samples do not exceed.
    Cycle percentile(unsigned percent) const;

    /// Visits the bins that are not empty, in rising order.
    void for_each(const std::function<void(Cycle value, std::uint64_t count)>& visit) const;

private:
    __extension__ using Sum = unsigned __int128;

    void add_beyond(Cycle value);

    std::vector<std::uint64_t> exact_;
    std::vector<std::uint64_t> rounded_;
    Sum rounded_sum_ = 0;
    Cycle rounded_max_ = 0;
};

/// `mean`, `p50`, `p99` and `max`, each null without a sample.
Json statistics(const Histogram& histogram);

}  // namespace cubenoc
