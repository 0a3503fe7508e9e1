#include "testbench/cli/time_left.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cubenoc {

void TimeLeft::note(const ProgressSample& sample) {
    if (sample.total != last_.total || sample.done < last_.done) {
        first_ = sample;
    }
    last_ = sample;
}

std::optional<double> TimeLeft::seconds() const {
    const double elapsed = last_.seconds - first_.seconds;
    if (elapsed < 1 || last_.done == first_.done || last_.done >= last_.total) {
        return std::nullopt;
    }
    return elapsed * static_cast<double>(last_.total - last_.done) /
           static_cast<double>(last_.done - first_.done);
}

std::string duration_words(double seconds) {
    constexpr double kMostInOneUnit = 99;
    if (seconds <= kMostInOneUnit) {
        return fmt::format("{:.0f} s", std::ceil(seconds));
    }
    const double minutes = std::ceil(seconds / 60);
    return minutes <= kMostInOneUnit ? fmt::format("{:.0f} min", minutes)
                                     : fmt::format("{:.0f} h {:.0f} min", std::floor(minutes / 60),
                                                   std::fmod(minutes, 60));
}

}  // namespace cubenoc
