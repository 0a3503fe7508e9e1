// How long a task will still take, from the progress that it has reported.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace cubenoc {

struct ProgressSample {
    /// From any fixed moment.
    double seconds = 0;
    std::uint64_t done = 0;
    /// 0 if it is unknown.
    std::uint64_t total = 0;
};

class TimeLeft {
public:
    /// A sample with another total, or with less done, begins a new task.
    void note(const ProgressSample& sample);

    /// At the task's mean rate so far. Nothing until it has advanced, and has run for a second.
    std::optional<double> seconds() const;

private:
    ProgressSample first_;
    ProgressSample last_;
};

/// Rounded up: "45 s", "12 min", "3 h 5 min".
std::string duration_words(double seconds);

}  // namespace cubenoc
