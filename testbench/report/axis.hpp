// An axis of a chart: where a value lies on it, and its ticks.
#pragma once

#include <string>
#include <vector>

namespace cubenoc::report {

struct Tick {
    double value = 0;
    std::string label;
};

struct Axis {
    std::string label;
    /// The largest value that must fit.
    double high = 1;
    /// Ticks only at whole numbers.
    bool whole = false;
    /// For the y axis: the lowest value is at the top.
    bool downwards = false;
    /// False leaves out its ticks.
    bool ticks = true;
    /// The smallest value that must fit. A logarithmic axis needs one above 0.
    double low = 0;
    bool logarithmic = false;
    /// These ticks, in place of round numbers.
    std::vector<Tick> named;
};

class Scale {
public:
    /// It has round ticks for at most so many intervals, unless the axis names its own.
    Scale(Axis axis, double intervals);

    /// 0 at the low end and 1 at the high end. A value off the axis lies beyond those.
    double share(double value) const;
    const Axis& axis() const { return axis_; }
    const std::vector<Tick>& ticks() const { return ticks_; }
    /// Of the widest tick's label, in pixels.
    double label_width() const;

private:
    double stretched(double value) const;
    void fit_linear(double intervals);
    void fit_logarithmic(double intervals);

    Axis axis_;
    std::vector<Tick> ticks_;
};

}  // namespace cubenoc::report
