// The key traffic.mix: the kinds of packet of synthetic traffic and of bursts.
#pragma once

#include <cubenoc/config.hpp>

#include "hw/analysis/paths.hpp"
#include "traffic/synthetic/mix.hpp"

namespace cubenoc {

/// Empty unless the key is set and the traffic is of a kind that has a mix. Asking has no effect on
/// the configuration. `packet_flits` is the size of a kind that gives none.
PacketMix peek_mix(const Config& config, unsigned packet_flits = 1);
/// The same for the workload that uses it.
PacketMix mix_from(const Config& config, unsigned packet_flits);

/// Bit n is set if a packet or a reply travels on virtual network n. Kinds that name none use
/// `usual`.
VnetMask vnets_of(const PacketMix& mix, VnetMask usual);

/// What the mix asks of the network when its packets go as in `asking`, and each core's packets and
/// the replies to them come to one flit together.
Demand demand_of(const PacketMix& mix, const Demand& asking, VnetMask usual);

/// The end of a description; empty without a mix.
std::string mix_words(const Config& config);

}  // namespace cubenoc
