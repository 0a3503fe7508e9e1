// The course of the open-ended workloads of a run. By themselves they warm the network up, are
// measured, and keep up their load until the measured packets have arrived. Beside finite workloads
// they are measured from cycle 0 until the last of those ends. The network then runs empty.
#pragma once

#include "testbench/experiment/open_driver.hpp"

namespace cubenoc {

class Measurement {
public:
    explicit Measurement(const Bench& bench);

    /// Makes the driver of an open-ended workload.
    OpenDriver& add(std::size_t place);

    /// As Observer::on_cycle. It comes before the drivers' turn.
    Cycle on_cycle(Cycle now, bool finite_workloads_done) {
        const bool waits = phase_ == Phase::kSampling && now < deadline_ && !beside_finite_;
        return waits ? deadline_ : act(now, finite_workloads_done);
    }

    /// Whether all that the result depends on has happened.
    bool complete() const;
    bool any_saturated() const;
    /// A saturated network that was slow to empty has been left with flits in it.
    bool left_undrained() const { return phase_ == Phase::kSearching; }

private:
    enum class Phase : std::uint8_t {
        /// From cycle 0 to the end of the measurement.
        kSampling,
        /// Until the measured packets have arrived.
        kAwaiting,
        kEmptying,
        /// A saturated network that is slow to empty is searched for a deadlock, and left.
        kSearching,
    };

    Cycle act(Cycle now, bool finite_workloads_done);
    void sample(Cycle now);
    void end_measurement(Cycle now);
    void await(Cycle now);
    Cycle grace_cycles() const;

    const Bench& bench_;
    /// Its end is kNever while finite workloads run.
    Window measured_;
    bool beside_finite_;
    std::vector<std::unique_ptr<OpenDriver>> drivers_;
    Phase phase_ = Phase::kSampling;
    /// The cycle in which the phase next acts, whatever the network does.
    Cycle deadline_;
    unsigned samples_ = 0;
};

}  // namespace cubenoc
