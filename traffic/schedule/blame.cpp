#include "traffic/schedule/blame.hpp"

namespace cubenoc {
namespace {

std::string ranks_of(const Transfer& transfer) {
    if (transfer.more_dsts.size > 0) {
        return fmt::format("rank {} -> {} and {} more", transfer.src, transfer.dst,
                           transfer.more_dsts.size);
    }
    return transfer.src == transfer.dst ? fmt::format("on rank {}", transfer.src)
                                        : fmt::format("rank {} -> {}", transfer.src, transfer.dst);
}

}  // namespace

std::string describe(const Schedule& schedule, TransferId transfer) {
    const Transfer& item = schedule.transfers[transfer];
    if (schedule.terms && transfer < schedule.lines.size()) {
        return fmt::format("{} (line {})", schedule.terms->transfer(transfer, item.src),
                           schedule.lines[transfer]);
    }
    return fmt::format(
        "transfer {} (step {}, {}{})", transfer, item.step, ranks_of(item),
        transfer < schedule.lines.size() ? fmt::format(", line {}", schedule.lines[transfer]) : "");
}

std::string place_name(const Schedule& schedule, Rank rank, std::uint32_t number) {
    return schedule.terms ? schedule.terms->place(rank, number) : chunk_name(schedule, number);
}

std::string chunk_name(const Schedule& schedule, std::uint32_t number) {
    return schedule.terms ? schedule.terms->chunk(number) : fmt::format("chunk {}", number);
}

void refuse_schedule(const Schedule& schedule, std::string_view why) {
    refuse("{}{}{}", schedule.file, schedule.file.empty() ? "" : ": ", why);
}

void refuse_transfer(const Schedule& schedule, TransferId transfer, std::string_view why) {
    const Transfer& item = schedule.transfers[transfer];
    const std::string text =
        fmt::format("step {}, transfer {} ({}): {}", item.step, transfer, ranks_of(item), why);
    if (transfer < schedule.lines.size()) {
        refuse("{}:{}: {}", schedule.file, schedule.lines[transfer],
               schedule.terms
                   ? fmt::format("{}: {}", schedule.terms->transfer(transfer, item.src), why)
                   : text);
    }
    refuse_schedule(schedule, text);
}

}  // namespace cubenoc
