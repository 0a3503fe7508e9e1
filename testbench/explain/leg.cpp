#include "testbench/explain/leg.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

constexpr std::size_t kSeparateLegs = 1U << 16U;

void join(Leg& earlier, const Leg& later) {
    earlier.count += later.count;
    earlier.whole.end = later.whole.end;
    earlier.waiting.end = later.waiting.end;
    earlier.crossing.end = later.crossing.end;
    std::ranges::transform(earlier.delays, later.delays, earlier.delays.begin(), std::plus());
    earlier.wait_cycles += later.wait_cycles;
    earlier.crossing_cycles += later.crossing_cycles;
    earlier.refused += later.refused;
}

}  // namespace

void Chain::add_repeat(std::vector<Leg> legs) {
    const bool joins = legs_.size() >= kSeparateLegs;
    for (Leg& leg : legs) {
        leg.repeat = repeats_;
        const Identity identity{leg.transfer, leg.message.source, leg.message.destination,
                                leg.message.bytes};
        const std::size_t place =
            joins ? joined_.emplace(identity, legs_.size()).first->second : legs_.size();
        place < legs_.size() ? join(legs_[place], leg) : legs_.push_back(leg);
    }
    ++repeats_;
}

}  // namespace cubenoc
