// Which output the flits at each input port wait for. The routers count stalls only by input, so
// this looks at the waiting VCs now and then, ever more rarely as a measurement goes on.
#pragma once

#include <cubenoc/fabric.hpp>

#include <unordered_map>

namespace cubenoc {

class WaitSamples {
public:
    /// For a measurement that begins in the fabric's present cycle, and takes at least so long.
    explicit WaitSamples(const Fabric& fabric, Cycle least_cycles = 0);

    void on_cycle(Cycle now) {
        if (now >= due_) [[unlikely]] {
            sample(now);
        }
    }
    void stop() { due_ = kNever; }

    /// The cycles for which the VCs of `input` are estimated to have waited for that output port.
    Cycle cycles(PortId input, unsigned output) const;
    /// The same for all VCs that waited for a credit of that port, whose far buffers were full.
    Cycle cycles_without_credit(PortId output) const;

private:
    void sample(Cycle now);
    std::uint64_t turn(PortId input, unsigned output) const;

    const Fabric* fabric_;
    Cycle period_cycles_;
    Cycle due_;
    unsigned samples_ = 0;
    std::unordered_map<std::uint64_t, Cycle> cycles_of_turn_;
    /// By channel; empty until a VC has waited.
    std::vector<Cycle> without_credit_;
};

}  // namespace cubenoc
