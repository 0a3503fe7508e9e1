// The progress bar, and Ctrl-C. Outside the `cubenoc` program, as in a host's simulation, these
// functions do nothing.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace cubenoc {

class Interrupted : public std::runtime_error {
public:
    Interrupted() : std::runtime_error("interrupted") {}
};

/// Whether the user has asked to stop. A program that has not unwound a second later is ended.
bool interrupted();

/// Shows how far `task` has come and the time left, if standard error is a terminal; a `total` of 0
/// is unknown. Cheap enough to call thousands of times a second. Throws Interrupted once the user
/// has asked to stop.
void show_progress(std::string_view task, std::uint64_t done, std::uint64_t total);

/// Wipes the bar, before other text is printed.
void clear_progress();
/// Either way, the planning that this thread does from now on calls `show_progress`.
void enable_progress(bool enabled);

}  // namespace cubenoc
