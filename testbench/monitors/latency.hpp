// The latencies of the packets that were created in the measurement, and of their flits.
#pragma once

#include <cubenoc/message.hpp>

#include "testbench/monitors/histogram.hpp"

namespace cubenoc {

/// The cycles from `begin` up to, but without, `end`.
struct Window {
    Cycle begin = 0;
    Cycle end = kNever;

    bool holds(Cycle cycle) const { return cycle - begin < end - begin; }
};

struct LatencyMonitor {
    Window measured;
    /// The workload is saturated, so that latencies only grow, and none is kept.
    bool unbounded = false;
    /// Creation to the tail's arrival; the sum of the next two.
    Histogram packet;
    /// Creation to the head's injection, and from there to the tail's arrival.
    Histogram queueing;
    Histogram network;
    /// A flit's own injection to its arrival.
    Histogram flit;

    void record(const Arrival& arrival) {
        const Cycle created = arrival.message.created;
        if (!measured.holds(created) || unbounded) {
            return;
        }
        flit.add(arrival.cycle - arrival.injected);
        if (arrival.header.tail) {
            packet.add(arrival.cycle - created);
            queueing.add(arrival.head_injected - created);
            network.add(arrival.cycle - arrival.head_injected);
        }
    }
    /// `packets.measured` and `latency`.
    void add_fields(Json& result) const;
};

/// One for each workload of a run. A message's stream tells its workload.
class LatencyMonitors {
public:
    /// `workload_of_stream` rises from 0. Streams past its end belong to the last workload.
    explicit LatencyMonitors(std::vector<std::uint8_t> workload_of_stream = {0})
        : workload_of_stream_(std::move(workload_of_stream)),
          monitors_(workload_of_stream_.back() + 1U) {}

    std::size_t workload_of(const Message& message) const {
        return message.stream < workload_of_stream_.size() ? workload_of_stream_[message.stream]
                                                           : workload_of_stream_.back();
    }
    LatencyMonitor& of(const Message& message) {
        return message.stream == 0 ? monitors_.front() : monitors_[workload_of(message)];
    }
    LatencyMonitor& operator[](std::size_t workload) { return monitors_[workload]; }
    const LatencyMonitor& operator[](std::size_t workload) const { return monitors_[workload]; }

    /// Shows the latencies of all workloads together.
    void with_total(const std::function<void(const LatencyMonitor&)>& read) const;

private:
    std::vector<std::uint8_t> workload_of_stream_;
    std::vector<LatencyMonitor> monitors_;
};

}  // namespace cubenoc
