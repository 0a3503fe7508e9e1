#include "testbench/experiment/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <queue>
#include <set>

#include "testbench/workload/needs.hpp"
#include "traffic/formats/readers.hpp"

namespace cubenoc {
namespace {

/// Slices of one track must not overlap, so each takes the first track of its group that is free.
class Tracks {
public:
    /// Slices come in the order of their starts.
    std::uint32_t place(Cycle start, Cycle end) {
        while (!busy_.empty() && busy_.top().first <= start) {
            free_.insert(busy_.top().second);
            busy_.pop();
        }
        const auto track = free_.empty() ? static_cast<std::uint32_t>(busy_.size())
                                         : free_.extract(free_.begin()).value();
        busy_.emplace(end, track);
        return track;
    }

private:
    using Use = std::pair<Cycle, std::uint32_t>;
    std::priority_queue<Use, std::vector<Use>, std::greater<>> busy_;
    std::set<std::uint32_t> free_;
};

/// Groups are the format's processes, and tracks its threads. Of users' text it gets only the names
/// of workloads, which need no escaping.
class TraceFile {
public:
    TraceFile(const std::filesystem::path& folder, std::size_t workloads)
        : file_(folder / "timeline.json"),
          next_thread_((kMaxCores + 2) * std::max<std::size_t>(workloads, 1)) {
        file_.write(fmt::format(
            R"({{"otherData":{{"format":{},"kind":"timeline","version":"{}"}},"traceEvents":[)",
            kJsonFormat, version()));
    }

    void begin_group(std::string_view name) {
        tracks_ = {};
        ++group_;
        first_thread_ = next_thread_;
        event(fmt::format(R"("ph":"M","name":"process_name","args":{{"name":"{}"}})", name));
    }

    /// From here on, slices belong to this workload. Perfetto colours a slice by its name, and
    /// Chrome's viewer by its `cname`, so each slice is named for the workload and has both.
    void set_workload(std::string_view name, std::size_t place) {
        constexpr std::array kColours{"thread_state_runnable",
                                      "thread_state_iowait",
                                      "thread_state_running",
                                      "terrible",
                                      "vsync_highlight_color",
                                      "rail_animation",
                                      "olive",
                                      "thread_state_uninterruptible"};
        workload_ = name;
        colour_ = kColours[place % kColours.size()];
    }

    void slice(std::string_view name, Cycle start, Cycle end, std::string_view arguments = "") {
        const std::uint32_t thread = first_thread_ + tracks_.place(start, end);
        next_thread_ = std::max(next_thread_, thread + 1);
        const std::string head =
            fmt::format(R"("ph":"X","tid":{},"name":"{}","ts":{},"dur":{})", thread,
                        workload_.empty() ? name : workload_, start, end - start);
        event(workload_.empty()
                  ? fmt::format(R"({},"args":{{{}}})", head, arguments)
                  : fmt::format(R"({},"cat":"{}","cname":"{}","args":{{"what":"{}"{}{}}})", head,
                                workload_, colour_, name, arguments.empty() ? "" : ",", arguments));
    }

    void commit() {
        file_.write("\n]}\n");
        file_.commit();
    }

private:
    void event(std::string_view fields) {
        file_.write(fmt::format("{}\n{{\"pid\":{},{}}}", separator_, group_, fields));
        separator_ = ",";
    }

    AtomicFile file_;
    std::string_view separator_;
    std::string_view workload_;
    std::string_view colour_;
    Tracks tracks_;
    std::uint32_t group_ = 0;
    /// A thread's number is unique in the file, and is no process's.
    std::uint32_t first_thread_ = 0;
    std::uint32_t next_thread_;
};

void add_phases(TraceFile& trace, Window measured, Cycle cycles) {
    trace.begin_group("phases");
    const Cycle begin = std::min(measured.begin, cycles);
    const Cycle end = std::min(measured.end, cycles);
    trace.slice("warm-up", 0, begin);
    trace.slice("measurement", begin, end);
    trace.slice("drain", end, cycles);
}

/// These two take the repeats of one workload. `prefix` begins the names of their groups.
void add_steps(TraceFile& trace, const std::string& prefix, std::span<const Playing> playings) {
    trace.begin_group(prefix + "steps");
    for (const Playing& playing : playings) {
        const std::vector<StepTimes>& steps = playing.steps;
        std::vector<std::pair<Cycle, std::size_t>> order;
        for (std::size_t step = 0; step < steps.size(); ++step) {
            if (steps[step].start <= steps[step].done && steps[step].done != kNever) {
                order.emplace_back(steps[step].start, step);
            }
        }
        std::ranges::sort(order);
        for (const auto& [start, step] : order) {
            trace.slice(fmt::format("step {}", step), start, steps[step].done,
                        fmt::format(R"("transfers":{},"bytes":{})", steps[step].transfers,
                                    steps[step].bytes));
        }
    }
}

/// When a transfer's slice begins. Compute takes its time as a delay before its start.
Cycle slice_start(const Transfer& transfer, const TransferTimes& times) {
    return is_message(transfer) ? times.sent : times.start - transfer.delay_cycles;
}

void add_transfers(TraceFile& trace, const std::string& prefix, std::span<const Playing> playings) {
    const Plan& plan = *playings.front().workload->plan();
    const std::vector<Transfer>& transfers = plan.schedule().transfers;
    std::vector<std::tuple<Rank, Cycle, TransferId, std::size_t>> order;
    for (const Playing& playing : playings) {
        for (TransferId id = 0; id < transfers.size(); ++id) {
            if (playing.times[id].done != kNever) {
                order.emplace_back(transfers[id].src, slice_start(transfers[id], playing.times[id]),
                                   id, playing.repeat);
            }
        }
    }
    std::ranges::sort(order);
    std::optional<Rank> group;
    for (const auto& [rank, start, id, repeat] : order) {
        if (group != rank) {
            group = rank;
            trace.begin_group(
                fmt::format("{}rank {} (core {})", prefix, rank, plan.mapping()[index(rank)]));
        }
        const Transfer& transfer = transfers[id];
        const TransferTimes& times = playings[repeat].times[id];
        trace.slice(is_message(transfer)
                        ? fmt::format("{} to {}", op_name(transfer), destination_words(transfer))
                        : std::string(op_name(transfer)),
                    start, times.done,
                    fmt::format(R"("transfer":{},"step":{},"bytes":{},"ready":{})", id,
                                transfer.step, plan.bytes(id), times.start));
    }
}

void add_workload(TraceFile& trace, const Timeline& timeline, std::size_t place) {
    const Timeline::Span& workload = timeline.workloads[place];
    if (workload.start == kNever) {
        return;
    }
    trace.set_workload(workload.name, place);
    trace.begin_group(workload.name);
    trace.slice("all", workload.start, workload.done == kNever ? timeline.cycles : workload.done);
    const auto is_own = [&](const Playing& one) { return one.workload->name == workload.name; };
    const auto first = std::ranges::find_if(timeline.playings, is_own);
    const std::span playings(first, std::find_if_not(first, timeline.playings.end(), is_own));
    if (!playings.empty()) {
        add_steps(trace, workload.name + ": ", playings);
        add_transfers(trace, workload.name + ": ", playings);
    }
}

}  // namespace

void write_timeline(const std::filesystem::path& folder, const Timeline& timeline) {
    TraceFile trace(folder, timeline.workloads.size());
    if (timeline.measured) {
        add_phases(trace, *timeline.measured, timeline.cycles);
    } else if (timeline.workloads.empty()) {
        add_steps(trace, "", timeline.playings);
        add_transfers(trace, "", timeline.playings);
    }
    for (std::size_t place = 0; place < timeline.workloads.size(); ++place) {
        add_workload(trace, timeline, place);
    }
    trace.commit();
}

}  // namespace cubenoc
