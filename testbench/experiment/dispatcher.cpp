#include "testbench/experiment/dispatcher.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "hw/base/bits.hpp"
#include "testbench/experiment/timeline.hpp"

namespace cubenoc {
namespace {

/// About a millisecond of the model's time, and a tenth of a second with RTL routers.
constexpr std::uint32_t kRouterCyclesPerPoll = 1U << 14U;

Json cycle_or_null(Cycle cycle) { return cycle == kNever ? Json() : Json(cycle); }

}  // namespace

Dispatcher::Dispatcher(const Bench& bench)
    : bench_(bench),
      measurement_(bench),
      drivers_(bench.workloads.list.size()),
      poll_period_(1 + kRouterCyclesPerPoll / bench.fabric.design().topology->routers()) {
    for (const std::size_t place : bench.workloads.order) {
        const Workload& workload = bench.workloads.list[place];
        if (workload.offered() != nullptr) {
            drivers_[place] = open_.emplace_back(&measurement_.add(place));
        } else {
            const auto make = workload.plan() != nullptr ? schedule_driver : request_driver;
            drivers_[place] = finite_.emplace_back(make(bench, place)).get();
        }
    }
    if (!finite_.empty()) {
        bench.monitor.messages();
    }
    // Behind the players, so that a transfer that completes in a cycle counts in that cycle.
    bench.fabric.attach_owner(*this);
}

Dispatcher::~Dispatcher() { bench_.fabric.detach(*this); }

Cycle Dispatcher::on_cycle(Cycle now) {
    if (--until_poll_ == 0) {
        poll(now);
    }
    Cycle next = kNever;
    for (const auto& driver : finite_) {
        next = std::min(next, drive(*driver, now));
    }
    if (!open_.empty()) {
        next = std::min(next, measurement_.on_cycle(now, finite_end() != kNever));
    }
    for (Driver* const driver : open_) {
        next = std::min(next, drive(*driver, now));
    }
    return bench_.settings.max_cycles == kNever ? next : std::min(next, watch_the_time(now));
}

Cycle Dispatcher::drive(Driver& driver, Cycle now) const {
    if (driver.start() == kNever) {
        Cycle due = driver.workload().not_before_cycle;
        for (const std::size_t earlier : driver.workload().after) {
            due = std::max(due, drivers_[earlier]->done());
        }
        // An open-ended workload is done without a start if the measurement ends before its turn.
        if (driver.done() != kNever || due > now) {
            return driver.done() == kNever ? due : kNever;
        }
    }
    return driver.on_cycle(now);
}

Cycle Dispatcher::finite_end() const {
    Cycle end = 0;
    for (const auto& driver : finite_) {
        end = std::max(end, driver->done());
    }
    return end;
}

double Dispatcher::share_done(Cycle now) const {
    if (finite_.empty()) {
        return std::min(
            1.0, static_cast<double>(now) / static_cast<double>(bench_.settings.measured.end));
    }
    double shares = 0;
    for (const auto& driver : finite_) {
        shares += driver->share_done();
    }
    return shares / static_cast<double>(finite_.size());
}

void Dispatcher::poll(Cycle now) {
    until_poll_ = poll_period_;
    const RunOptions& options = bench_.options;
    if (options.interrupted && options.interrupted()) {
        bench_.monitor.fail({Status::kInterrupted, fmt::format("interrupted in cycle {}", now)});
    } else if (options.progress) {
        options.progress(share_done(now), now);
    }
}

Cycle Dispatcher::watch_the_time(Cycle now) {
    const Cycle max_cycles = bench_.settings.max_cycles;
    if (finite_.empty() ? measurement_.complete() : finite_end() != kNever) {
        return kNever;
    }
    if (now >= max_cycles) {
        bench_.monitor.fail(
            {Status::kTimeout,
             fmt::format("run.max_cycles is {}, and by then {:.0f}% of the work was done",
                         max_cycles, std::min(99.0, 100 * share_done(now)))});
    }
    return max_cycles;
}

Cycle Dispatcher::run_cycles() const {
    if (!finite_.empty() && finite_end() != kNever) {
        return finite_end();
    }
    const std::optional<Failure>& failure = bench_.monitor.failure();
    return failure && failure->status == Status::kTimeout ? bench_.settings.max_cycles
                                                          : bench_.fabric.now();
}

Json Dispatcher::fields_of(const Driver& driver) const {
    Json fields{{"description", driver.workload().description()},
                {"vnets", Json::array()},
                {"start", cycle_or_null(driver.start())},
                {"done", cycle_or_null(driver.start() == kNever ? kNever : driver.done())}};
    for (const unsigned vnet : Bits{driver.workload().vnets(bench_.fabric.design())}) {
        fields["vnets"].push_back(vnet);
    }
    driver.latency().add_fields(fields);
    for (const char* const name :
         {"throughput", "collective", "critical_path", "training", "throttle", "energy"}) {
        fields[name] = nullptr;
    }
    driver.add_fields(fields);
    return fields;
}

Json Dispatcher::finish() {
    Monitor& monitor = bench_.monitor;
    if (!monitor.failure() && !measurement_.left_undrained()) {
        monitor.require_drained();
    }
    for (const std::size_t place : bench_.workloads.order) {
        drivers_[place]->check_the_end();
    }
    const Cycle cycles = run_cycles();
    if (!finite_.empty()) {
        monitor.channels().set_run_cycles(cycles);
    }
    Json result = monitor.result(cycles);
    if (finite_.empty() && measurement_.any_saturated()) {
        result["status"] =
            monitor.failure() ? result["status"] : Json(status_name(Status::kSaturated));
        LatencyMonitor().add_fields(result);
    }
    if (drivers_.size() == 1) {
        drivers_.front()->add_fields(result);
    }
    if (!bench_.workloads.simple) {
        std::uint64_t packets = 0;
        for (const Driver* const driver : drivers_) {
            const Json& fields = result["workloads"][driver->workload().name] = fields_of(*driver);
            packets += fields["packets"]["measured"].get<std::uint64_t>();
        }
        result["packets"]["measured"] = packets;
    }
    if (!finite_.empty() && !monitor.failure()) {
        explanation_.emplace(bench_, finite_).add_fields(result);
    }
    return result;
}

void Dispatcher::write_files(const std::filesystem::path& folder, bool critical_path) {
    if (explanation_ && critical_path) {
        explanation_->write_table(folder);
    }
    std::vector<Playing> playings;
    for (const auto& driver : finite_) {
        std::ranges::move(driver->take_playings(), std::back_inserter(playings));
    }
    write_steps(folder, playings);
    write_transfers(folder, playings);
    if (!bench_.options.timeline) {
        return;
    }
    Timeline timeline{.playings = playings, .cycles = run_cycles()};
    if (finite_.empty()) {
        timeline.measured = bench_.settings.measured;
    }
    for (const Driver* const driver : bench_.workloads.simple ? std::vector<Driver*>() : drivers_) {
        timeline.workloads.push_back({driver->workload().name, driver->start(), driver->done()});
    }
    write_timeline(folder, timeline);
}

}  // namespace cubenoc
