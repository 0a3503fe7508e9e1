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

/// Its `op`, as files spell it, or "compute".
std::string_view op_name(const Transfer& transfer);

/// For people: "5", "63 ranks" for a multicast, or "tree 0" for a part that gets its sum.
std::string destination_words(const Transfer& transfer);

/// Those of the transfer that was added last.
inline RoutingDraws& last_draws(Schedule& schedule) {
    schedule.draws.resize(schedule.transfers.size());
    return schedule.draws.back();
}

}  // namespace cubenoc
