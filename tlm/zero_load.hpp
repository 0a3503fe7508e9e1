// The messages of a transaction, and how long each takes on an idle network.
#pragma once

#include <unordered_map>

#include "hw/analysis/idle_way.hpp"
#include "tlm/transaction.hpp"

namespace cubenoc {

class ZeroLoad {
public:
    explicit ZeroLoad(const InterconnectParameters& parameters);

    /// With its ends, its virtual network and the routing function's draws, and no bytes yet.
    Message message(const Journey& journey, Leg leg) const;

    /// The cycle in which a message that is ready at `time` is created: the first clock edge after
    /// it. One that is ready on an edge could otherwise miss or catch it by the order of processes.
    Cycle next_edge(const sc_core::sc_time& time) const { return time.value() / period_ + 1; }
    sc_core::sc_time time_of(Cycle cycle) const {
        return sc_core::sc_time::from_value(cycle * period_);
    }
    Cycle flits(std::uint64_t bytes) const { return flits_for(bytes, flit_bytes_); }
    /// When a message of `bytes` that is ready at `time` has arrived.
    sc_core::sc_time arrival(const Journey& journey, Leg leg, std::uint64_t bytes,
                             const sc_core::sc_time& time);

private:
    Cycle cycles(const Message& message, Cycle flits);

    Design design_;
    RoutingNeeds needs_;
    std::uint64_t period_;
    std::uint64_t seed_;
    unsigned flit_bytes_;
    /// By source, destination and virtual network. It is reused if the routing draws nothing.
    std::unordered_map<std::uint64_t, std::optional<IdleWay>> known_;
};

}  // namespace cubenoc
