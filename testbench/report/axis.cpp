#include "testbench/report/axis.hpp"

#include <algorithm>
#include <cmath>

#include "testbench/report/labels.hpp"

namespace cubenoc::report {
namespace {

constexpr double kTinyValue = 1e-100;
constexpr double kWidestTickLabel = 110;

Tick round_tick(double value) {
    return {value, std::abs(value) >= 1e6 && std::abs(value) < 1e15 ? figure(value / 1e6) + "M"
                                                                    : figure(value)};
}

}  // namespace

Scale::Scale(Axis axis, double intervals) : axis_(std::move(axis)) {
    axis_.high = axis_.high > kTinyValue && axis_.high < 1 / kTinyValue ? axis_.high : 1;
    axis_.low = std::abs(axis_.low) < 1 / kTinyValue ? std::min(axis_.low, axis_.high) : 0;
    if (axis_.logarithmic) {
        fit_logarithmic(intervals);
    } else {
        fit_linear(intervals);
    }
    for (const Tick& tick : axis_.named) {
        ticks_.push_back({tick.value, shortened(tick.label, kWidestTickLabel)});
    }
    std::erase_if(ticks_, [&](const Tick& tick) {
        return !axis_.ticks || !(std::abs(share(tick.value) - 0.5) <= 0.5 + 1e-9);
    });
}

/// The step is 1, 2 or 5 times a power of ten, and the axis is stretched to a tick.
void Scale::fit_linear(double intervals) {
    if (axis_.high - axis_.low < 1e-9 * axis_.high) {
        axis_.low = 0;
    }
    if (!axis_.named.empty()) {
        return;
    }
    const double least = (axis_.high - axis_.low) / intervals;
    const double power = std::pow(10, std::floor(std::log10(least)));
    double step = 10 * power;
    for (const double factor : {5, 2, 1}) {
        step = factor * power >= least ? factor * power : step;
    }
    step = axis_.whole ? std::max(step, 1.0) : step;
    const double first = std::floor(axis_.low / step + 1e-9);
    const double last = std::max(std::ceil(axis_.high / step - 1e-9), first + 1);
    axis_.low = first * step;
    axis_.high = axis_.downwards ? axis_.high : last * step;
    for (int tick = 0; tick <= last - first; ++tick) {
        ticks_.push_back(round_tick((first + tick) * step));
    }
}

/// The ticks are powers of ten, or of two on a short axis. There is some room at both ends.
void Scale::fit_logarithmic(double intervals) {
    axis_.low = axis_.low > kTinyValue ? axis_.low : axis_.high / 1000;
    const double room = std::max(std::pow(axis_.high / axis_.low, 0.04), 1.1);
    axis_.low /= room;
    axis_.high *= room;
    const double base = axis_.high / axis_.low > 300 ? 10 : 2;
    const double first = std::ceil(std::log(axis_.low) / std::log(base));
    const double last = std::floor(std::log(axis_.high) / std::log(base));
    const int stride = static_cast<int>((last - first) / (2 * intervals)) + 1;
    for (int power = 0; axis_.named.empty() && power <= last - first; power += stride) {
        ticks_.push_back(round_tick(std::pow(base, first + power)));
    }
}

double Scale::stretched(double value) const {
    return axis_.logarithmic ? std::log(std::max(value, kTinyValue)) : value;
}

double Scale::share(double value) const {
    return (stretched(value) - stretched(axis_.low)) /
           (stretched(axis_.high) - stretched(axis_.low));
}

double Scale::label_width() const {
    double widest = 0;
    for (const Tick& tick : ticks_) {
        widest = std::max(widest, text_width(tick.label));
    }
    return widest;
}

}  // namespace cubenoc::report
