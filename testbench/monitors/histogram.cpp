#include "testbench/monitors/histogram.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <limits>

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

constexpr std::uint64_t kFullBin = std::numeric_limits<std::uint16_t>::max();

template <class Count>
Count& bin_at(std::vector<Count>& bins, std::size_t place) {
    bins.resize(std::max(bins.size(), place + 1));
    return bins[place];
}

}  // namespace

Histogram& Histogram::operator+=(const Histogram& other) {
    other.for_each_exact([this](Cycle value, std::uint64_t samples) { add_many(value, samples); });
    rounded_.resize(std::max(rounded_.size(), other.rounded_.size()));
    std::ranges::transform(other.rounded_, rounded_, rounded_.begin(), std::plus());
    rounded_sum_ += other.rounded_sum_;
    rounded_max_ = std::max(rounded_max_, other.rounded_max_);
    return *this;
}

void Histogram::add_many(Cycle value, std::uint64_t samples) {
    if (value < kLongFrom) {
        bin_at(short_, value) += samples;
    } else if (value >= kExactBelow) {
        bin_at(rounded_, rounded_bin(value)) += samples;
        rounded_sum_ += Sum{value} * samples;
        rounded_max_ = std::max(rounded_max_, value);
    } else if (std::uint16_t& bin = bin_at(long_, value - kLongFrom); samples <= kFullBin - bin) {
        bin += samples;
    } else {
        long_overflow_[value] += samples - (kFullBin - bin);
        bin = kFullBin;
    }
}

void Histogram::for_each_exact(const std::function<void(Cycle, std::uint64_t)>& visit) const {
    for (Cycle value = 0; value < short_.size(); ++value) {
        if (short_[value] > 0) {
            visit(value, short_[value]);
        }
    }
    for (std::size_t bin = 0; bin < long_.size(); ++bin) {
        if (long_[bin] > 0) {
            const auto more = long_overflow_.find(kLongFrom + bin);
            visit(kLongFrom + bin, long_[bin] + (more == long_overflow_.end() ? 0 : more->second));
        }
    }
}

void Histogram::for_each(const std::function<void(Cycle, std::uint64_t)>& visit) const {
    for_each_exact(visit);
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
    for_each_exact([&](Cycle value, std::uint64_t samples) { sum += Sum{value} * samples; });
    return static_cast<double>(sum) / static_cast<double>(count());
}

Cycle Histogram::max() const {
    if (!rounded_.empty()) {
        return rounded_max_;
    }
    return long_.empty() ? short_.size() - 1 : kLongFrom + long_.size() - 1;
}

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
