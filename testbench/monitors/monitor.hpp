// All checks and measurements of a run behind one observer, so that a flit costs one virtual call.
#pragma once

#include "testbench/monitors/channels.hpp"
#include "testbench/monitors/latency.hpp"
#include "testbench/monitors/message_log.hpp"
#include "testbench/monitors/scoreboard.hpp"
#include "testbench/monitors/tree_scoreboard.hpp"
#include "testbench/monitors/watchdog.hpp"

namespace cubenoc {

/// Attached to the fabric for its lifetime. The first failure stops the fabric.
class Monitor final : public Observer {
public:
    /// `sink_patience` is the Watchdog's.
    Monitor(Fabric& fabric, Cycle sink_patience, LatencyMonitors latency = LatencyMonitors());
    ~Monitor() override;
    Monitor(const Monitor&) = delete;
    Monitor& operator=(const Monitor&) = delete;

    void on_sent(const Message& message, MessageSlot slot, Cycle now) override;
    void on_injected(const Message& message, MessageSlot slot, Cycle now) override;
    void on_flit(const Arrival& arrival) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    Cycle on_cycle(Cycle now) override;

    void fail(Failure failure);
    const std::optional<Failure>& failure() const { return failure_; }
    /// Fails unless every message has arrived and every credit is back.
    void require_drained();

    LatencyMonitors& latency() { return latency_; }
    const LatencyMonitors& latency() const { return latency_; }
    ChannelMonitor& channels() { return channels_; }
    const ChannelMonitor& channels() const { return channels_; }
    Watchdog& watchdog() { return watchdog_; }
    /// The first call starts the log, and comes before the first message.
    MessageLog& messages() { return messages_ ? *messages_ : messages_.emplace(fabric_.design()); }

    /// A run's result, with null in the fields that the workload fills in.
    Json result(Cycle cycles) const;

private:
    bool accept_on_tree(const Arrival& arrival);
    void reject(const Arrival& arrival);

    Fabric& fabric_;
    Scoreboard scoreboard_;
    TreeScoreboard tree_scoreboard_;
    LatencyMonitors latency_;
    ChannelMonitor channels_;
    Watchdog watchdog_;
    std::optional<MessageLog> messages_;
    std::uint64_t digest_ = 0;
    std::optional<Failure> failure_;
};

}  // namespace cubenoc
