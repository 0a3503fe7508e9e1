// When the credits within the links between dies are home at the latest. No pin shows those
// credits. The model waits as long as a network of devices must, so that their runs end together.
#pragma once

#include <cubenoc/routing.hpp>

#include "hw/base/bits.hpp"
#include "hw/design/credit_loop.hpp"

namespace cubenoc {

class LinkSettling {
public:
    explicit LinkSettling(const Design& design) {
        const Topology& topology = *design.topology;
        for (std::uint32_t number = 0; number < topology.routers(); ++number) {
            const RouterId router{number};
            for (const unsigned port : Bits{queued_ports(topology, design.router, router)}) {
                cycles_ = std::max(cycles_, topology.latency_cycles({router, port}) + 1);
            }
        }
    }

    void reset() { left_ = 0; }
    /// One simulated cycle. The last credit sets out while its flit is still in the network.
    void step(bool holds_flits) { left_ = holds_flits ? cycles_ : std::max(left_, 1U) - 1; }
    bool settled() const { return left_ == 0; }

private:
    unsigned cycles_ = 0;
    unsigned left_ = 0;
};

}  // namespace cubenoc
