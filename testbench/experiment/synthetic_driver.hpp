// Synthetic traffic: warms the network up, measures, keeps up the load until the measured packets
// have arrived, and then lets the network run empty.
#pragma once

#include "hw/analysis/paths.hpp"
#include "testbench/experiment/backlog.hpp"
#include "testbench/experiment/driver.hpp"

namespace cubenoc {

struct SyntheticWorkload {
    SyntheticTraffic traffic;
    Window measured;
    /// In flits per core per cycle.
    double load = 0;
};

/// Reads `run.warmup_cycles`, `run.measure_cycles` and the traffic's keys.
SyntheticWorkload synthetic_workload(const Config& config, const Design& design);

class SyntheticDriver final : public Driver {
public:
    /// The workload must outlive it.
    SyntheticDriver(const Bench& bench, const SyntheticWorkload& workload);

    Json finish() override;
    void write_files(const std::filesystem::path& folder) const override;

private:
    enum class Phase : std::uint8_t {
        /// From cycle 0 to the end of the measurement.
        kSampling,
        /// The load stays on until the measured packets have arrived.
        kAwaiting,
        kEmptying,
        /// A saturated network that is slow to empty is searched for a deadlock, and left.
        kSearching,
    };

    Cycle drive(Cycle now) override;
    bool complete() const override;
    double share_done(Cycle now) const override;

    void count_arrival(const Message& packet, Cycle now);
    void sample(Cycle now);
    void await(Cycle now);
    void start_emptying(Cycle now);
    Json throughput() const;

    const SyntheticWorkload& workload_;
    Window measured_;
    Bottleneck busiest_;
    Sources sources_;
    Backlog backlog_;
    Phase phase_ = Phase::kSampling;
    /// The cycle in which the phase next acts, whatever the network does.
    Cycle deadline_;
    unsigned samples_ = 0;
    bool saturated_ = false;
    std::uint64_t measured_arrivals_ = 0;
    /// By source, the packets that arrived during the measurement.
    std::vector<std::uint64_t> accepted_;
};

}  // namespace cubenoc
