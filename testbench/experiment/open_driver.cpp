#include "testbench/experiment/open_driver.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "testbench/workload/memory_bounds.hpp"

namespace cubenoc {
namespace {

Bottleneck busiest_part(const Workload& workload, const Design& design) {
    const auto* const accesses = std::get_if<MemoryWorkload>(&workload.traffic);
    return accesses != nullptr
               ? bottleneck(*accesses, design)
               : bottleneck(design, channel_loads(design, workload.offered()->demand));
}

}  // namespace

OpenDriver::OpenDriver(const Bench& bench, std::size_t place, Window measured, Cycle last_creation)
    : Driver(bench, place),
      pacer_(&make_traffic()),
      measured_(measured),
      last_creation_(last_creation),
      busiest_(busiest_part(workload(), bench.fabric.design())),
      backlog_(*pacer_),
      // Above the bound the backlog cannot but grow, and with it the latencies and their
      // histograms.
      saturated_(workload().offered()->load > 1 / busiest_.load * (1 + 1e-9)),
      accepted_(pacer_->sources().size()) {
    latency().measured = measured;
    latency().unbounded = saturated_;
}

Pacer& OpenDriver::make_traffic() {
    if (const auto* const synthetic = std::get_if<SyntheticWorkload>(&workload().traffic)) {
        const auto on_delivered = [this](const Delivery& delivery, Cycle now) {
            count_arrival(delivery.source, delivery.packet.packet_flits, delivery.work_created,
                          now);
            measured_replies_ +=
                delivery.is_reply && measured_.holds(delivery.packet.created) ? 1 : 0;
        };
        return sources_.emplace(bench().fabric, synthetic->traffic, on_delivered).pacer();
    }
    const auto on_completed = [this](const Completion& request, Cycle now) {
        count_arrival(request.source, pacer_->sources()[request.source].flits, request.created,
                      now);
        if (measured_.holds(now)) {
            meter_.record(request, now);
        }
    };
    const auto& accesses = std::get<MemoryWorkload>(workload().traffic);
    return requests_
        .emplace(bench().fabric, bench().memories.of(accesses.memory), accesses.traffic,
                 on_completed)
        .pacer();
}

void OpenDriver::count_arrival(std::uint32_t source, unsigned flits, Cycle created, Cycle now) {
    accepted_[source] += measured_.holds(now) ? flits : 0;
    measured_arrivals_ += measured_.holds(created) ? 1 : 0;
}

Cycle OpenDriver::on_cycle(Cycle now) {
    if (start() == kNever) {
        note_start(now);
        pacer_->start(now, last_creation_);
    }
    return sources_ ? sources_->on_cycle(now) : requests_.value().on_cycle(now);
}

void OpenDriver::end_measurement(Cycle now, bool judge_growth) {
    latency().measured.end = measured_.end = now;
    note_done(now);
    saturated_ = start() != kNever && (saturated_ || (judge_growth && backlog_.grew()));
}

Cycle OpenDriver::measured_cycles() const {
    return start() == kNever || done() == kNever ? 0 : done() - std::max(start(), measured_.begin);
}

void OpenDriver::note_lagging_flows() {
    for (std::uint32_t number = 0; number < accepted_.size(); ++number) {
        if (const Source& source = pacer_->sources()[number]; source.destination) {
            lagging_flows_[{source.core, *source.destination}] |= backlog_.lags(number);
        }
    }
}

bool OpenDriver::carried(CoreId source, CoreId destination) const {
    const auto flow = lagging_flows_.find({source, destination});
    return !saturated_ || (flow != lagging_flows_.end() && !flow->second);
}

void OpenDriver::check_the_end() {
    if (saturated_) {
        latency() = {.measured = measured_, .unbounded = true};
        note_lagging_flows();
    }
    if (requests_ && !requests_->wrong_data().empty()) {
        bench().monitor.fail(
            {Status::kWrongData, "in " + workload().name + ", " + requests_->wrong_data()});
    }
}

Json OpenDriver::throughput() const {
    Json fields = {{"offered", nullptr},        {"accepted", nullptr},
                   {"slowest_source", nullptr}, {"bound", 1 / busiest_.load},
                   {"bound_by", busiest_.name}, {"bound_for", holds_for(busiest_)}};
    if (measured_cycles() == 0) {
        return fields;
    }
    const auto* const synthetic = std::get_if<SyntheticWorkload>(&workload().traffic);
    const double of_mix = synthetic == nullptr ? 0 : mean_flits(synthetic->traffic.mix);
    double offered = 0;
    std::uint64_t accepted = 0;
    std::map<CoreId, std::uint64_t> by_sender;
    for (std::uint32_t number = 0; number < accepted_.size(); ++number) {
        const Source& source = pacer_->sources()[number];
        offered +=
            static_cast<double>(backlog_.created(number)) * (of_mix > 0 ? of_mix : source.flits);
        accepted += accepted_[number];
        if (source.injection.packets_per_cycle > 0) {
            by_sender[source.core] += accepted_[number];
        }
    }
    const auto rate = [&](auto flits, std::size_t cores) {
        return static_cast<double>(flits) / (static_cast<double>(std::max<std::size_t>(cores, 1)) *
                                             static_cast<double>(measured_cycles()));
    };
    std::uint64_t least = accepted;
    for (const auto& sender : by_sender) {
        least = std::min(least, sender.second);
    }
    fields["offered"] = rate(offered, by_sender.size());
    fields["accepted"] = rate(accepted, by_sender.size());
    fields["slowest_source"] = rate(least, 1);
    return fields;
}

void OpenDriver::add_fields(Json& fields) const {
    fields["throughput"] = throughput();
    if (!bench().workloads.simple) {
        fields["saturated"] = saturated_;
    }
    if (!sources_) {
        meter_.add_fields(fields, std::get<MemoryWorkload>(workload().traffic), measured_cycles());
        return;
    }
    if (done() != kNever) {
        fields["packets"]["measured"] = backlog_.created() + measured_replies_;
    }
    if (std::get<SyntheticWorkload>(workload().traffic).traffic.throttle) {
        fields["throttle"] = {{"closed_cycles", sources_->throttled_cycles()}};
    }
}

}  // namespace cubenoc
