#include "hw/base/require.hpp"
#include "traffic/formats/csv.hpp"
#include "traffic/formats/readers.hpp"
#include "traffic/formats/text.hpp"
#include "traffic/formats/transfer_names.hpp"
#include "traffic/schedule/dependencies.hpp"
#include "traffic/schedule/structure.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Sets one field of each hop from a column that lists a number, or a star, for each.
void read_hop_column(const CsvRow& row, std::string_view column, std::uint8_t Waypoint::*field,
                     std::vector<Waypoint>& way) {
    const std::vector<std::string_view> words = row.words(column);
    if (!words.empty() && words.size() + 1 != way.size()) {
        row.refuse(fmt::format("{} has {} entries; it needs one for each link of the path", column,
                               words.size()));
    }
    for (std::size_t hop = 0; hop < words.size(); ++hop) {
        const std::optional<std::uint64_t> number = whole_number(words[hop]);
        if (words[hop] != "*" && number.value_or(kMaxPorts) >= kMaxPorts) {
            row.refuse(fmt::format("{} has '{}'; each entry must be * or from 0 to {}", column,
                                   excerpt(words[hop]), kMaxPorts - 1));
        }
        way[hop].*field = static_cast<std::uint8_t>(number.value_or(kAny));
    }
}

std::vector<Waypoint> trace_path(const CsvRow& row) {
    std::vector<Waypoint> way;
    for (const std::uint64_t router : row.numbers("path", kMaxRouters - 1)) {
        way.push_back({static_cast<RouterId>(router)});
    }
    read_hop_column(row, "lanes", &Waypoint::lane, way);
    read_hop_column(row, "classes", &Waypoint::vc_class, way);
    return way;
}

std::vector<Rank> trace_destinations(const CsvRow& row) {
    if (const std::string_view text = row.text("dst");
        text.find_first_of(",;-", 1) != std::string_view::npos) {
        row.refuse(fmt::format(
            "dst is '{}'; it must be a rank, or several that are separated by spaces alone",
            excerpt(text)));
    }
    if (row.words("dst").size() < 2) {
        return {static_cast<Rank>(row.number("dst", kMaxCores - 1))};
    }
    std::vector<Rank> ranks;
    for (const std::uint64_t rank : row.numbers("dst", kMaxCores - 1)) {
        ranks.push_back(static_cast<Rank>(rank));
    }
    return ranks;
}

Transfer trace_transfer(const CsvRow& row) {
    return {.step = static_cast<std::uint32_t>(row.number_or("step", kMaxSteps - 1, 0)),
            .src = static_cast<Rank>(row.number("src", kMaxCores - 1)),
            .op = Op::send,
            .src_port = static_cast<std::uint8_t>(row.number_or("src_port", kMaxPorts - 1, kAny)),
            .dst_port = static_cast<std::uint8_t>(row.number_or("dst_port", kMaxPorts - 1, kAny)),
            .vnet = static_cast<std::uint8_t>(row.number_or("vnet", kMaxVnets - 1, 0)),
            .bytes = row.size("bytes", kMaxBytes),
            // A row that waits for others often has no time of its own.
            .cycle = row.text("after").empty() ? row.number("cycle", kMaxStartCycle)
                                               : row.number_or("cycle", kMaxStartCycle, 0),
            .delay_cycles = row.number_or("delay_cycles", kMaxStartCycle, 0),
            .stream = static_cast<std::uint8_t>(row.number_or("stream", kMaxStreams - 1, 0)),
            .packet_flits =
                static_cast<std::uint16_t>(row.number_or("packet_flits", kMaxPacketFlits, 0))};
}

void read_trace_draws(const CsvRow& row, Schedule& schedule) {
    if (!row.text("ties").empty()) {
        last_draws(schedule).ties = row.number("ties", 0xffff);
    }
    if (!row.text("intermediate").empty()) {
        last_draws(schedule).intermediate =
            static_cast<RouterId>(row.number("intermediate", kMaxRouters - 1));
    }
}

}  // namespace

Schedule read_trace(std::string_view text, const std::string& file) {
    const CsvColumns columns{
        {"cycle", "src", "dst", "bytes"},
        {"id", "after", "delay_cycles", "step", "vnet", "src_port", "dst_port", "ties",
         "intermediate", "path", "lanes", "classes", "stream", "packet_flits"},
        {"id", "after"}};
    Schedule schedule{.ordering = Ordering::after, .file = file};
    TransferNames names;
    std::vector<TransferId> earlier;
    const auto read_row = [&](const CsvRow& row) {
        const Sync sync = row.text("step").empty() ? Sync::dataflow : Sync::barrier;
        if (std::exchange(schedule.sync, sync) != sync && !schedule.transfers.empty()) {
            row.refuse("some rows have a step and others have none; give it for all, or for none");
        }
        earlier.clear();
        for (const std::string_view name : row.words("after")) {
            earlier.push_back(names.mention(name));
        }
        const Transfer transfer = trace_transfer(row);
        add_multicast(schedule, transfer, trace_destinations(row), earlier, trace_path(row));
        schedule.lines.push_back(row.line());
        schedule.ranks =
            std::max(schedule.ranks, index(highest_rank(schedule, schedule.transfers.back())) + 1);
        if (!row.text("id").empty()) {
            names.define(schedule, row.text("id"));
        }
        read_trace_draws(row, schedule);
    };
    read_csv(text, file, columns, read_row,
             [&](const std::string& warning) { schedule.warnings.push_back(warning); });
    if (schedule.transfers.empty()) {
        refuse("{}: the trace has no rows below its header", file);
    }
    if (!schedule.draws.empty()) {
        schedule.draws.resize(schedule.transfers.size());
    }
    names.resolve(schedule, false);
    if (schedule.sync == Sync::dataflow) {
        number_steps_by_depth(schedule);
    }
    return schedule;
}

}  // namespace cubenoc
