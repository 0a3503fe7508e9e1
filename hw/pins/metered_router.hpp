// A router with pins, and all that a network asks of its routers. It is the model's until another
// device takes its place, whose counts then come from its pins.
#pragma once

#include <optional>

#include "hw/kernel/datapath.hpp"
#include "hw/pins/pin_meter.hpp"

namespace cubenoc {

class MeteredRouter {
public:
    /// The design outlives it.
    MeteredRouter(const Design& design, RouterId router)
        : design_(design), router_(router), device_(model_router(design, router)) {}

    void replace(std::unique_ptr<Device> device);
    bool replaced() const { return meter_.has_value(); }
    void probe(Datapath::Probe watcher) { watchers_.push_back(std::move(watcher)); }
    void reset();

    /// What it shows lags the switch by a cycle. Clocking it before the observers' turn then shows
    /// them what the fast kernel would.
    bool clocks_early() const;
    /// It must be clocked on the caller's thread. A probe may write where other probes do.
    bool shares_state() const { return probed() || device_->shares_state(); }
    /// As in Device. `out` must still hold the outputs of the last cycle.
    void capture(Cycle now, std::span<const PortPins> in) { device_->capture(now, in); }
    Activity clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out);

    /// If not, the `clock` that follows a `capture` needs no inputs.
    bool reads_inputs_twice() const { return probed() || replaced(); }
    /// An edge without valid inputs may be left out.
    bool can_skip_edges() const { return !probed() && device_->idle(); }
    /// It holds no flit and owes no credit.
    bool drained() const { return meter_ ? meter_->idle() : device_->idle(); }
    PortCounters counters(unsigned port, Cycle now) const;
    void list_waiting(std::vector<WaitingVc>& waiting) const;
    std::uint64_t credits_out() const;
    /// Those of `credits_out` that come home at an edge which has captured `in`, but is not
    /// clocked.
    std::uint64_t unseen_credits(std::span<const PortPins> in) const;

private:
    bool probed() const { return !watchers_.empty(); }

    const Design& design_;
    RouterId router_;
    std::unique_ptr<Device> device_;
    std::optional<PinMeter> meter_;
    std::vector<Datapath::Probe> watchers_;
};

}  // namespace cubenoc
