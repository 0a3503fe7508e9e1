// flows.csv: the latency and the throughput of each workload from each source to each destination.
#pragma once

#include <map>

#include "testbench/experiment/driver.hpp"

namespace cubenoc {

class FlowTable final : public Observer {
public:
    /// It takes each workload's measurement from `latency`, which must outlive it.
    explicit FlowTable(const LatencyMonitors& latency) : latency_(latency) {}

    void on_flit(const Arrival& arrival) override;
    /// `drivers` are in the order of the workloads.
    void write(const std::filesystem::path& folder, const std::vector<Driver*>& drivers) const;

private:
    struct Pair {
        /// Those that arrived during the measurement.
        std::uint64_t flits = 0;
        /// The measured packets by their latency. There can be millions of pairs, each with few.
        std::map<Cycle, std::uint64_t> packets;
    };

    const LatencyMonitors& latency_;
    /// By workload, source and destination.
    std::map<std::tuple<std::size_t, CoreId, CoreId>, Pair> pairs_;
};

}  // namespace cubenoc
