#include "testbench/experiment/measurement.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// The backlog must rise in each of this many parts of the measurement.
constexpr unsigned kBacklogParts = 4;

}  // namespace

Measurement::Measurement(const Bench& bench)
    : bench_(bench),
      measured_(bench.settings.measured),
      beside_finite_(measured_.end == kNever),
      deadline_(measured_.begin) {
    if (measured_.begin > 0) {
        bench.monitor.channels().begin_warm_up();
    }
}

/// How long a source may take to send its measured packets, and a saturated network to empty.
Cycle Measurement::grace_cycles() const {
    constexpr Cycle kLeast = 10000;
    return std::max(measured_.end - measured_.begin, kLeast);
}

OpenDriver& Measurement::add(std::size_t place) {
    return *drivers_.emplace_back(std::make_unique<OpenDriver>(
        bench_, place, measured_, beside_finite_ ? kNever : measured_.end + grace_cycles()));
}

Cycle Measurement::act(Cycle now, bool finite_workloads_done) {
    while (phase_ == Phase::kSampling && now >= deadline_) {
        sample(now);
    }
    if (phase_ == Phase::kSampling && beside_finite_ && finite_workloads_done) {
        for (const auto& driver : drivers_) {
            driver->sample(now);
            driver->stop_creating(now);
        }
        end_measurement(now);
    }
    if (phase_ == Phase::kAwaiting) {
        await(now);
    }
    if (phase_ == Phase::kSampling || phase_ == Phase::kAwaiting) {
        return deadline_;
    }
    Watchdog& watchdog = bench_.monitor.watchdog();
    if (phase_ == Phase::kEmptying && now >= deadline_) {
        phase_ = Phase::kSearching;
        watchdog.search_soon();
    } else if (phase_ == Phase::kSearching && !watchdog.searching()) {
        bench_.fabric.stop();
    }
    return kNever;
}

void Measurement::sample(Cycle now) {
    for (const auto& driver : drivers_) {
        driver->sample(now);
    }
    if (samples_ == 0) {
        bench_.monitor.channels().begin_measurement(
            beside_finite_ ? 0 : measured_.end - measured_.begin);
    }
    if (beside_finite_) {
        deadline_ = kNever;
    } else if (++samples_ <= kBacklogParts) {
        deadline_ = measured_.begin + (measured_.end - measured_.begin) * samples_ / kBacklogParts;
    } else {
        end_measurement(now);
    }
}

void Measurement::end_measurement(Cycle now) {
    measured_.end = now;
    bench_.monitor.channels().end_measurement();
    for (const auto& driver : drivers_) {
        // A finite workload can make a backlog grow for as long as it lasts.
        driver->end_measurement(now, !beside_finite_);
        if (beside_finite_ && driver->saturated()) {
            driver->halt();
        }
    }
    phase_ = Phase::kAwaiting;
    deadline_ = now + grace_cycles();
}

void Measurement::await(Cycle now) {
    if (now >= deadline_) {
        std::ranges::for_each(drivers_, &OpenDriver::judge_backlog);
    } else if (!std::ranges::all_of(drivers_, &OpenDriver::settled)) {
        return;
    }
    std::ranges::for_each(drivers_, &OpenDriver::halt);
    phase_ = Phase::kEmptying;
    deadline_ = any_saturated() ? now + grace_cycles() : kNever;
}

bool Measurement::complete() const {
    return phase_ != Phase::kSampling && std::ranges::all_of(drivers_, &OpenDriver::settled);
}

bool Measurement::any_saturated() const {
    return std::ranges::any_of(drivers_, &OpenDriver::saturated);
}

}  // namespace cubenoc
