// An open-ended workload: synthetic traffic, steady flows, or memory traffic at a load. It keeps
// the counts from which a Measurement tells whether the network carries it.
#pragma once

#include <map>

#include "testbench/experiment/backlog.hpp"
#include "testbench/experiment/driver.hpp"
#include "testbench/experiment/memory_meter.hpp"

namespace cubenoc {

class OpenDriver final : public Driver {
public:
    /// Its sources create nothing from `last_creation` on.
    OpenDriver(const Bench& bench, std::size_t place, Window measured, Cycle last_creation);

    Cycle on_cycle(Cycle now) override;
    void check_the_end() override;
    void add_fields(Json& fields) const override;
    Cycle measured_cycles() const override;
    bool carried(CoreId source, CoreId destination) const override;

    /// See Backlog::sample.
    void sample(Cycle now) { backlog_.sample(now); }
    /// After the last sample. With `judge_growth`, a backlog that kept growing is saturation.
    void end_measurement(Cycle now, bool judge_growth);
    /// Only the backlog is still sent.
    void stop_creating(Cycle now) { pacer_->stop_creating(now); }
    /// The time for the measured work is up, so a source that still holds some is saturated.
    void judge_backlog() { saturated_ = saturated_ || backlog_.outlasts(); }
    /// Nothing more is sent.
    void halt() { pacer_->halt(); }

    bool saturated() const { return saturated_; }
    /// After the measurement: it is saturated, or all that was measured has arrived.
    bool settled() const { return saturated_ || measured_arrivals_ == backlog_.created(); }

private:
    Pacer& make_traffic();
    void count_arrival(std::uint32_t source, unsigned flits, Cycle created, Cycle now);
    void note_lagging_flows();
    Json throughput() const;

    /// One of the two is set.
    std::optional<Sources> sources_;
    std::optional<Requests> requests_;
    Pacer* pacer_;
    Window measured_;
    Cycle last_creation_;
    Bottleneck busiest_;
    Backlog backlog_;
    MemoryMeter meter_;
    bool saturated_ = false;
    std::uint64_t measured_arrivals_ = 0;
    /// Of synthetic traffic.
    std::uint64_t measured_replies_ = 0;
    /// By source, the flits that arrived during the measurement, with those of their replies.
    std::vector<std::uint64_t> accepted_;
    /// For each pair of cores with steady flows, whether one of them fell behind.
    std::map<std::pair<CoreId, CoreId>, bool> lagging_flows_;
};

}  // namespace cubenoc
