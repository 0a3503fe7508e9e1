#include "testbench/experiment/synthetic_driver.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

#include "testbench/config/key.hpp"
#include "testbench/experiment/synthetic_keys.hpp"
#include "testbench/experiment/tables.hpp"
#include "testbench/experiment/timeline.hpp"

namespace cubenoc {
namespace {

const Keys kMeasurementKeys{
    {.name = "run.warmup_cycles",
     .fallback = "5000",
     .high = 1e12,
     .unit = "cycles",
     .help = "Synthetic traffic runs this long before the measurement.",
     .applies = "to synthetic traffic (traffic.load)"},
    {.name = "run.measure_cycles",
     .fallback = "20000",
     .low = 1,
     .high = 1e12,
     .unit = "cycles",
     .help = "Packets created in these cycles are measured. The run goes on until they arrive.",
     .applies = "to synthetic traffic (traffic.load)"},
};

/// The backlog must rise in each of this many parts of the measurement.
constexpr unsigned kParts = 4;

/// How long a source may take to send its measured packets, and a saturated network to empty.
Cycle grace_cycles(const Window& measured) {
    constexpr Cycle kLeast = 10000;
    return std::max(measured.end - measured.begin, kLeast);
}

}  // namespace

SyntheticWorkload synthetic_workload(const Config& config, const Design& design) {
    const Cycle warmup = config.integer("run.warmup_cycles");
    SyntheticWorkload workload{.traffic = synthetic_traffic_from(config, design),
                               .measured = {warmup, warmup + config.integer("run.measure_cycles")},
                               .load = config.real("traffic.load")};
    workload.traffic.injection.end = workload.measured.end + grace_cycles(workload.measured);
    return workload;
}

SyntheticDriver::SyntheticDriver(const Bench& bench, const SyntheticWorkload& workload)
    : Driver(bench),
      workload_(workload),
      measured_(workload.measured),
      sources_(bench.fabric, workload.traffic,
               [this](const Message& packet, Cycle now) { count_arrival(packet, now); }),
      backlog_(workload.traffic),
      deadline_(measured_.begin),
      accepted_(workload.traffic.pattern.cores()) {
    const Design& design = bench.fabric.design();
    busiest_ = bottleneck(design, channel_loads(design, demand_of(workload.traffic.pattern)));
    // Above the bound the backlog cannot but grow, and with it the latencies and their histograms.
    saturated_ = workload.load > 1 / busiest_.load * (1 + 1e-9);
    bench.monitor.latency().measured = saturated_ ? Window{0, 0} : measured_;
    bench.fabric.attach_owner(*this);
}

void SyntheticDriver::count_arrival(const Message& packet, Cycle now) {
    accepted_[index(packet.source)] += measured_.holds(now) ? 1 : 0;
    measured_arrivals_ += measured_.holds(packet.created) ? 1 : 0;
}

Cycle SyntheticDriver::drive(Cycle now) {
    while (phase_ == Phase::kSampling && now >= deadline_) {
        sample(now);
    }
    if (phase_ == Phase::kAwaiting) {
        await(now);
    }
    if (phase_ == Phase::kSampling || phase_ == Phase::kAwaiting) {
        return std::min(sources_.on_cycle(now), deadline_);
    }
    Watchdog& watchdog = bench().monitor.watchdog();
    if (phase_ == Phase::kEmptying && now >= deadline_) {
        phase_ = Phase::kSearching;
        watchdog.search_soon();
    } else if (phase_ == Phase::kSearching && !watchdog.searching()) {
        bench().fabric.stop();
    }
    return kNever;
}

void SyntheticDriver::sample(Cycle now) {
    backlog_.sample(sources_, now);
    if (samples_ == 0) {
        bench().monitor.channels().begin_measurement();
    }
    if (++samples_ <= kParts) {
        deadline_ = measured_.begin + (measured_.end - measured_.begin) * samples_ / kParts;
        return;
    }
    bench().monitor.channels().end_measurement();
    saturated_ = saturated_ || backlog_.grew();
    phase_ = Phase::kAwaiting;
    deadline_ = workload_.traffic.injection.end;
}

void SyntheticDriver::await(Cycle now) {
    if (now >= deadline_) {
        saturated_ = backlog_.outlasts(sources_);
    }
    if (saturated_ || now >= deadline_ || measured_arrivals_ == backlog_.packets_created()) {
        start_emptying(now);
    }
}

void SyntheticDriver::start_emptying(Cycle now) {
    phase_ = Phase::kEmptying;
    deadline_ = saturated_ ? now + grace_cycles(measured_) : kNever;
}

bool SyntheticDriver::complete() const {
    return phase_ != Phase::kSampling &&
           (saturated_ || measured_arrivals_ == backlog_.packets_created());
}

double SyntheticDriver::share_done(Cycle now) const {
    return std::min(1.0, static_cast<double>(now) / static_cast<double>(measured_.end));
}

Json SyntheticDriver::throughput() const {
    Json fields = {{"offered", nullptr},        {"accepted", nullptr},
                   {"slowest_source", nullptr}, {"bound", 1 / busiest_.load},
                   {"bound_by", busiest_.name}, {"bound_for", holds_for(busiest_)}};
    if (phase_ != Phase::kSampling) {
        const auto rate = [&](std::uint64_t packets, std::size_t cores) {
            return static_cast<double>(packets * bench().fabric.design().packet_flits) /
                   (static_cast<double>(cores) *
                    static_cast<double>(measured_.end - measured_.begin));
        };
        fields["offered"] = rate(backlog_.packets_created(), accepted_.size());
        fields["accepted"] =
            rate(std::reduce(accepted_.begin(), accepted_.end()), accepted_.size());
        fields["slowest_source"] = rate(std::ranges::min(accepted_), 1);
    }
    return fields;
}

Json SyntheticDriver::finish() {
    Monitor& monitor = bench().monitor;
    if (!monitor.failure() && phase_ != Phase::kSearching) {
        monitor.require_drained();
    }
    if (saturated_) {
        monitor.latency() = {};
    }
    Json result = monitor.result(elapsed_cycles());
    if (saturated_ && !monitor.failure()) {
        result["status"] = status_name(Status::kSaturated);
    }
    if (phase_ != Phase::kSampling) {
        result["packets"]["measured"] = backlog_.packets_created();
    }
    result["throughput"] = throughput();
    if (workload_.traffic.throttle) {
        result["throttle"] = {{"closed_cycles", sources_.throttled_cycles()}};
    }
    return result;
}

void SyntheticDriver::write_files(const std::filesystem::path& folder) const {
    write_steps(folder, {});
    write_no_transfers(folder);
    if (bench().options.timeline) {
        write_timeline(folder, measured_, elapsed_cycles());
    }
}

}  // namespace cubenoc
