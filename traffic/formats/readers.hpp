// The readers behind `read_schedule`, one for each format.
#pragma once

#include <cubenoc/schedule.hpp>

namespace cubenoc {

inline constexpr unsigned kScheduleFormat = 1;

Schedule read_schedule_json(std::string_view text, const std::string& file, std::uint64_t bytes);
/// Without `root`, a rooted collective has the one that its steps imply.
Schedule read_msccl(std::string_view text, const std::string& file, std::uint64_t bytes,
                    std::optional<std::uint32_t> root = std::nullopt);
Schedule read_trace(std::string_view text, const std::string& file);

/// Those of the transfer that was added last.
inline RoutingDraws& last_draws(Schedule& schedule) {
    schedule.draws.resize(schedule.transfers.size());
    return schedule.draws.back();
}

}  // namespace cubenoc
