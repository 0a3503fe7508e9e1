#include "tlm/zero_load.hpp"

#include <cubenoc/random.hpp>

#include "hw/analysis/paths.hpp"
#include "hw/node/pairs.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {

ZeroLoad::ZeroLoad(const InterconnectParameters& parameters)
    : design_(parameters.design),
      needs_(joint_needs(design_)),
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
        const Draws draws =
            design_.router.vnet[message.vnet].ordered
                ? pair_draws(design_, message.vnet, message.source, message.destination)
                : draw_for(design_, message.vnet, message.source, message.destination, random);
        message.ties = draws.ties;
        message.intermediate = draws.intermediate;
    }
    return message;
}

Cycle ZeroLoad::cycles(const Message& message, Cycle flits) {
    if (share_port(*design_.topology, message.source, message.destination)) {
        return bypass_latency(flits);
    }
    std::optional<IdleWay>& way = known_[std::uint64_t{index(message.source)} << 32U |
                                         (index(message.destination) * kMaxVnets + message.vnet)];
    if (!way || needs_.random_ties || needs_.intermediate) {
        way.emplace(design_, message.source, message.destination,
                    path(design_, message.source, message.destination,
                         {message.ties, message.intermediate}, message.vnet));
    }
    return way->cycles(flits);
}

sc_core::sc_time ZeroLoad::arrival(const Journey& journey, Leg leg, std::uint64_t bytes,
                                   const sc_core::sc_time& time) {
    return time_of(next_edge(time) + cycles(message(journey, leg), flits(bytes)));
}

}  // namespace cubenoc
