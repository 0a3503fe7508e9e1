// How long a lone packet takes on an idle network, where links and ports may be slow.
#pragma once

#include <cubenoc/routing.hpp>

#include "hw/design/rates.hpp"

namespace cubenoc {

class IdleWay {
public:
    /// Between two endpoints that share no port, by the link ports that `path` gives.
    IdleWay(const Design& design, CoreId source, CoreId destination, std::span<const PortId> links);

    /// From a packet's creation to its tail's arrival, with buffers that cover the credit loops.
    Cycle cycles(std::uint64_t flits) const;
    /// The time for which those flits keep the slowest part of the way busy.
    Cycle busy_cycles(std::uint64_t flits) const;

private:
    struct SlowPart {
        Rate rate;
        /// Behind it the tail gains so much on the head, which alone needs a route and VCs.
        Cycle catch_up_cycles = 0;
    };

    /// The second flit waits so long for the head to cross a switch that is not pipelined.
    Cycle batch_wait_cycles_;
    Cycle head_cycles_ = 0;
    std::vector<SlowPart> slow_;
};

}  // namespace cubenoc
