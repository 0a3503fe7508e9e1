// Ends a run in which an open-ended workload with priority leaves a finite one no turn. The network
// then keeps moving, so the watchdog sees nothing wrong, but the run would never end.
#pragma once

#include "testbench/experiment/driver.hpp"

namespace cubenoc {

/// Attached to the fabric for its lifetime, if any workload can starve.
class StarvationWatch final : public Observer {
public:
    /// The bench must outlive it. Sinks are taken to accept a flit within `sink_patience` cycles.
    StarvationWatch(const Bench& bench, Cycle sink_patience);
    StarvationWatch(const StarvationWatch&) = delete;
    StarvationWatch& operator=(const StarvationWatch&) = delete;
    ~StarvationWatch() override { bench_.fabric.detach(*this); }

    void on_sent(const Message& message, MessageSlot slot, Cycle now) override;
    void on_flit(const Arrival& arrival) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    Cycle on_cycle(Cycle now) override;

private:
    struct Watched {
        /// The open-ended workloads that outrank it, if it is finite.
        std::vector<std::string> rivals;
        std::uint64_t messages = 0;
        /// Since when messages have been under way, and no flit of them has arrived.
        Cycle waiting_since = 0;
    };

    Watched& watched(const Message& message);

    const Bench& bench_;
    Cycle patience_cycles_;
    /// In the order of the workloads.
    std::vector<Watched> watched_;
};

}  // namespace cubenoc
