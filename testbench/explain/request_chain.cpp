#include "testbench/explain/request_chain.hpp"

#include <algorithm>

namespace cubenoc {

void RequestChain::Direction::add(const Journey& journey) {
    const Cycle head = std::clamp(journey.head_injected, journey.sent, journey.arrived);
    draws = journey.draws;
    wait_cycles += head - journey.sent;
    crossing_cycles += journey.arrived - head;
}

void RequestChain::record(const Completion& request) {
    std::vector<std::vector<Tally>>& lines = tallies_[request.source];
    lines.resize(std::max<std::size_t>(lines.size(), request.line + 1));
    std::vector<Tally>& line = lines[request.line];
    const auto known = std::ranges::find_if(line, [&](const Tally& one) {
        return one.controller == request.controller && one.read == request.read;
    });
    Tally& tally = known != line.end() ? *known
                                       : line.emplace_back(Tally{.controller = request.controller,
                                                                 .read = request.read,
                                                                 .whole = {request.issued}});
    ++tally.count;
    tally.refused += request.met_full_queue ? 1 : 0;
    tally.whole.end = request.back.arrived;
    tally.out.add(request.out);
    tally.back.add(request.back);
    tally.in_memory_cycles += request.back.sent - request.out.arrived;
    last_source_ = request.source;
    last_line_ = request.line;
}

Leg RequestChain::leg_of(const Tally& tally, bool reply) const {
    const Direction& direction = reply ? tally.back : tally.out;
    Leg leg{
        .message = traffic_.message(traffic_.sources[last_source_].core,
                                    controllers_[tally.controller].endpoint(), tally.read, reply),
        .crosses = true,
        .count = tally.count,

        .whole = tally.whole,
        .waiting = tally.whole,
        .crossing = tally.whole,
        .wait_cycles = direction.wait_cycles,
        .crossing_cycles = direction.crossing_cycles};
    leg.message.ties = direction.draws.ties;
    leg.message.intermediate = direction.draws.intermediate;
    if (!reply) {
        const Cycle latency = std::min(tally.in_memory_cycles, tally.count * latency_cycles_);
        leg.delay(Cause::memory_latency) = latency;
        leg.delay(Cause::memory_bandwidth) = tally.in_memory_cycles - latency;
        leg.refused = tally.refused;
        leg.refused_for_replies = tally.back.wait_cycles > leg.delay(Cause::memory_bandwidth);
    }
    return leg;
}

// A line is taken again in the cycle in which it is freed, so its requests leave no gap.
std::vector<Leg> RequestChain::take_last() {
    std::vector<Leg> legs;
    for (const Tally& tally : tallies_[last_source_].at(last_line_)) {
        legs.push_back(leg_of(tally, false));
        legs.push_back(leg_of(tally, true));
    }
    std::ranges::for_each(tallies_, [](auto& lines) { lines.clear(); });
    return legs;
}

}  // namespace cubenoc
