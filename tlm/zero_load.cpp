#include "tlm/zero_load.hpp"

#include <cubenoc/random.hpp>

#include "hw/analysis/paths.hpp"
#include "hw/node/pairs.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {

ZeroLoad::ZeroLoad(const InterconnectParameters& parameters)
    : design_(parameters.design),
      needs_(design_.routing->needs()),
      period_(parameters.period.value()),
      seed_(parameters.seed),
      flit_bytes_(design_.topology->link().flit_bytes) {}

Message ZeroLoad::message(const Journey& journey, Leg leg) const {
    const bool request = leg == Leg::request;
    Message message{.source = request ? journey.initiator : journey.target,
                    .destination = request ? journey.target : journey.initiator,
                    .vnet = static_cast<std::uint8_t>(leg)};
    if (needs_.random_ties || needs_.intermediate) {
        const Random random(mix(seed_) + index(journey.initiator),
                            2 * journey.number + message.vnet);
        const Draws draws = design_.router.vnet[message.vnet].ordered
                                ? pair_draws(design_, message.source, message.destination)
                                : draw_for(needs_, *design_.topology, random);
        message.ties = draws.ties;
        message.intermediate = draws.intermediate;
    }
    return message;
}

Cycle ZeroLoad::one_flit_cycles(const Message& message) const {
    const Topology& topology = *design_.topology;
    if (share_port(topology, message.source, message.destination)) {
        return bypass_latency(1);
    }
    const std::vector<PortId> links =
        path(design_, message.source, message.destination, {message.ties, message.intermediate});
    Cycle link_cycles = 0;
    for (const PortId link : links) {
        link_cycles += topology.latency_cycles(link);
    }
    return lone_latency(design_.router.stages, links.size(), link_cycles, 1);
}

sc_core::sc_time ZeroLoad::arrival(const Journey& journey, Leg leg, std::uint64_t bytes,
                                   const sc_core::sc_time& time) {
    const Message lone = message(journey, leg);
    Cycle& cycles = known_[std::uint64_t{index(lone.source)} << 32U | index(lone.destination)];
    if (cycles == 0 || needs_.random_ties || needs_.intermediate) {
        cycles = one_flit_cycles(lone);
    }
    return time_of(next_edge(time) + cycles + flits(bytes) - 1);
}

}  // namespace cubenoc
