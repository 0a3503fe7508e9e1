// Counts of latencies, from which percentiles are read without keeping the samples.
#pragma once

#include <cubenoc/types.hpp>

#include <functional>
#include <map>
#include <vector>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// Each value below kExactBelow has a bin of its own. Larger ones are rounded up to 17 significant
/// bits, which bounds the memory; the mean and the maximum are always exact.
class Histogram {
public:
    static constexpr Cycle kExactBelow = Cycle{1} << 22U;

    void add(Cycle value) {
        if (value < short_.size()) [[likely]] {
            ++short_[value];
        } else {
            add_many(value, 1);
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

    /// The packets of a long message have as many different latencies, each of them rare. From this
    /// value on, a bin therefore has 16 bits, and a map holds what does not fit.
    static constexpr Cycle kLongFrom = Cycle{1} << 16U;

    [[gnu::noinline]] void add_many(Cycle value, std::uint64_t samples);
    void for_each_exact(const std::function<void(Cycle value, std::uint64_t count)>& visit) const;

    std::vector<std::uint64_t> short_;
    std::vector<std::uint16_t> long_;
    std::map<Cycle, std::uint64_t> long_overflow_;
    std::vector<std::uint64_t> rounded_;
    Sum rounded_sum_ = 0;
    Cycle rounded_max_ = 0;
};

/// `mean`, `p50`, `p99` and `max`, each null without a sample.
Json statistics(const Histogram& histogram);

}  // namespace cubenoc
