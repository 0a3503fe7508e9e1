#include "testbench/monitors/histogram.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>

#include "hw/base/arithmetic.hpp"

namespace cubenoc {
namespace {

/// Each doubling of the value has 2^kFractionBits rounded bins.
constexpr unsigned kFractionBits = 16;
constexpr unsigned kFirstShift = std::countr_zero(Histogram::kExactBelow) - kFractionBits;
constexpr Cycle kLeadingBit = Cycle{1} << kFractionBits;

std::size_t rounded_bin(Cycle value) {
    const auto shift = static_cast<unsigned>(std::bit_width(value)) - 1 - kFractionBits;
    return (shift - kFirstShift) * kLeadingBit + (value >> shift) - kLeadingBit;
}

Cycle top_of_rounded_bin(std::size_t bin) {
    return ((kLeadingBit + bin % kLeadingBit + 1) << (bin / kLeadingBit + kFirstShift)) - 1;
}

void add_bins(std::vector<std::uint64_t>& bins, const std::vector<std::uint64_t>& more) {
    bins.resize(std::max(bins.size(), more.size()));
    std::transform(more.begin(), more.end(), bins.begin(), bins.begin(), std::plus());
}

}  // namespace

Histogram& Histogram::operator+=(const Histogram& other) {
    add_bins(exact_, other.exact_);
    add_bins(rounded_, other.rounded_);
    rounded_sum_ += other.rounded_sum_;
    rounded_max_ = std::max(rounded_max_, other.rounded_max_);
    return *this;
}

void Histogram::add_beyond(Cycle value) {
    if (value < kExactBelow) {
        exact_.resize(value + 1);
        ++exact_[value];
        return;
    }
    const std::size_t bin = rounded_bin(value);
    rounded_.resize(std::max(rounded_.size(), bin + 1));
    ++rounded_[bin];
    rounded_sum_ += value;
    rounded_max_ = std::max(rounded_max_, value);
}

void Histogram::for_each(const std::function<void(Cycle, std::uint64_t)>& visit) const {
    for (Cycle value = 0; value < exact_.size(); ++value) {
        if (exact_[value] > 0) {
            visit(value, exact_[value]);
        }
    }
    for (std::size_t bin = 0; bin < rounded_.size(); ++bin) {
        if (rounded_[bin] > 0) {
            visit(std::min(top_of_rounded_bin(bin), rounded_max_), rounded_[bin]);
        }
    }
}

std::uint64_t Histogram::count() const {
    std::uint64_t total = 0;
    for_each([&](Cycle /*value*/, std::uint64_t samples) { total += samples; });
    return total;
}

double Histogram::mean() const {
    Sum sum = rounded_sum_;
    for (Cycle value = 0; value < exact_.size(); ++value) {
        sum += Sum{value} * exact_[value];
    }
    return static_cast<double>(sum) / static_cast<double>(count());
}

Cycle Histogram::max() const { return rounded_.empty() ? exact_.size() - 1 : rounded_max_; }

Cycle Histogram::percentile(unsigned percent) const {
    const std::uint64_t rank = ceil_div(count() * percent, 100);
    std::uint64_t below = 0;
    Cycle found = 0;
    for_each([&](Cycle value, std::uint64_t samples) {
        found = below < rank ? value : found;
        below += samples;
    });
    return found;
}

Json statistics(const Histogram& histogram) {
    if (histogram.count() == 0) {
        return {{"mean", nullptr}, {"p50", nullptr}, {"p99", nullptr}, {"max", nullptr}};
    }
    return {{"mean", histogram.mean()},
            {"p50", histogram.percentile(50)},
            {"p99", histogram.percentile(99)},
            {"max", histogram.max()}};
}

}  // namespace cubenoc
