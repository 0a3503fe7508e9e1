#include "testbench/cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>

#include "testbench/cli/time_left.hpp"
#include "traffic/schedule/progress.hpp"

namespace cubenoc {
namespace {

using ProgressClock = std::chrono::steady_clock;

constexpr std::size_t kBarWidth = 20;

struct ProgressBar {
    bool enabled = false;
    bool visible = false;
    ProgressClock::time_point next_drawing;
    TimeLeft time_left;
} progress_bar;

/// It fits a terminal of 80 columns.
std::string bar_line(std::string_view task, std::uint64_t done, std::uint64_t total) {
    if (total == 0) {
        return fmt::format("{:.40} {}", task, done);
    }
    const double share = std::min(static_cast<double>(done) / static_cast<double>(total), 1.0);
    const std::optional<double> left = progress_bar.time_left.seconds();
    return fmt::format("[{:<{}}] {:3.0f}% {:.32}{:.19}",
                       std::string(static_cast<std::size_t>(share * kBarWidth), '#'), kBarWidth,
                       share * 100, task,
                       left ? fmt::format(", {} left", duration_words(*left)) : "");
}

}  // namespace

void enable_progress(bool enabled) {
    // A command that is over in a moment shows no bar at all.
    progress_bar = {enabled, false, ProgressClock::now() + std::chrono::milliseconds(250)};
    listen_to_planning(show_progress);
}

void show_progress(std::string_view task, std::uint64_t done, std::uint64_t total) {
    if (interrupted()) {
        throw Interrupted();
    }
    if (!progress_bar.enabled) {
        return;
    }
    const ProgressClock::time_point now = ProgressClock::now();
    progress_bar.time_left.note(
        {std::chrono::duration<double>(now.time_since_epoch()).count(), done, total});
    if (now >= progress_bar.next_drawing) {
        progress_bar.next_drawing = now + std::chrono::milliseconds(100);
        progress_bar.visible = true;
        std::fputs(("\r\033[K" + bar_line(task, done, total)).c_str(), stderr);
    }
}

void clear_progress() {
    if (std::exchange(progress_bar.visible, false)) {
        std::fputs("\r\033[K", stderr);
    }
}

}  // namespace cubenoc
