#include "testbench/monitors/wait_samples.hpp"

#include <algorithm>

#include "hw/base/bits.hpp"

namespace cubenoc {
namespace {

/// A sample looks at every router, so a large network has its first one later.
constexpr Cycle kLeastPeriodCycles = 61;
constexpr Cycle kRoutersPerCycle = 32;
constexpr unsigned kSamplesPerDoubling = 8;
/// A measurement of known length lasts for so many of its first periods, and so gets 16 samples.
constexpr Cycle kFirstPeriods = 24;

}  // namespace

WaitSamples::WaitSamples(const Fabric& fabric, Cycle least_cycles)
    : fabric_(&fabric),
      period_cycles_(
          std::max({kLeastPeriodCycles, fabric.design().topology->routers() / kRoutersPerCycle,
                    least_cycles / kFirstPeriods}) |
          1U),
      due_(fabric.now() + period_cycles_) {}

std::uint64_t WaitSamples::turn(PortId input, unsigned output) const {
    return std::uint64_t{fabric_->design().topology->channel(input)} * kMaxPorts + output;
}

void WaitSamples::sample(Cycle now) {
    const Topology& topology = *fabric_->design().topology;
    for (const WaitingVc& waiting : fabric_->waiting_vcs()) {
        without_credit_.resize(topology.channels());
        for (const unsigned output : Bits{waiting.outputs}) {
            cycles_of_turn_[turn(waiting.input, output)] += period_cycles_;
            without_credit_[topology.channel({waiting.input.router, output})] +=
                waiting.needs_vc ? 0 : period_cycles_;
        }
    }
    // An odd period does not keep step with packets.
    period_cycles_ =
        ++samples_ % kSamplesPerDoubling == 0 ? 2 * period_cycles_ + 1 : period_cycles_;
    due_ = now + period_cycles_;
}

Cycle WaitSamples::cycles_without_credit(PortId output) const {
    return without_credit_.empty() ? 0
                                   : without_credit_[fabric_->design().topology->channel(output)];
}

Cycle WaitSamples::cycles(PortId input, unsigned output) const {
    const auto found = cycles_of_turn_.find(turn(input, output));
    return found == cycles_of_turn_.end() ? 0 : found->second;
}

}  // namespace cubenoc
