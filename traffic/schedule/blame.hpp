// Messages that name the place in a schedule that is at fault.
#pragma once

#include <cubenoc/schedule.hpp>

#include "hw/base/require.hpp"

namespace cubenoc {

/// For a schedule that was translated from a file with steps and buffers of its own. Each of its
/// ranks ends with a transfer that only moves the rank's results to their places.
class Schedule::Terms {
public:
    virtual ~Terms() = default;
    /// `rank` is its source.
    virtual std::string transfer(TransferId id, Rank rank) const = 0;
    virtual std::string place(Rank rank, std::uint32_t number) const = 0;
    virtual std::string chunk(std::uint32_t number) const = 0;
};

/// "transfer 17 (step 3, rank 2 -> 5, line 40)".
std::string describe(const Schedule& schedule, TransferId transfer);
/// A place in a rank's memory, and the data that belongs in a place. Both are "chunk 6", unless the
/// schedule has terms.
std::string place_name(const Schedule& schedule, Rank rank, std::uint32_t number);
std::string chunk_name(const Schedule& schedule, std::uint32_t number);

[[noreturn]] void refuse_schedule(const Schedule& schedule, std::string_view why);
[[noreturn]] void refuse_transfer(const Schedule& schedule, TransferId transfer,
                                  std::string_view why);

/// Throws "ring.json:40: step 3, transfer 17 (rank 2 -> 5): " and the formatted reason.
template <class... Args>
[[noreturn]] void refuse_transfer(const Schedule& schedule, TransferId transfer,
                                  fmt::format_string<Args...> format, Args&&... args) {
    refuse_transfer(schedule, transfer, fmt::format(format, std::forward<Args>(args)...));
}

/// The same for a fault of the whole schedule.
template <class... Args>
[[noreturn]] void refuse_schedule(const Schedule& schedule, fmt::format_string<Args...> format,
                                  Args&&... args) {
    refuse_schedule(schedule, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cubenoc
