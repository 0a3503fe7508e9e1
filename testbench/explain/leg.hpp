// The pieces of a critical path, and the causes to which its cycles are put down.
#pragma once

#include <cubenoc/schedule.hpp>

#include <array>
#include <map>

#include "testbench/monitors/latency.hpp"

namespace cubenoc {

enum class Cause : std::uint8_t {
    // These are measured one by one, and together make the part `compute`.
    start_time,
    compute,
    message_start,
    reduction,
    memory_latency,
    memory_bandwidth,
    // Of flight.
    flight,
    long_link,
    // Of serialisation.
    serialisation,
    slow_link,
    slow_port,
    // Of the wait for a port, and of contention.
    busy_port,
    throttle,
    shared_link,
    shared_port,
    turnaround,
    back_pressure,
    short_buffer,
    stalled_core,
    packet_gaps,
    other,
    count
};
inline constexpr std::size_t kDelayCauses = static_cast<std::size_t>(Cause::flight);

/// One message of a chain, with the delays before and after it. A leg may stand for several
/// messages of one size and way. Its cycles are then their sum, and its windows cover them all.
struct Leg {
    /// Only its ends count unless `crosses` is set.
    Message message;
    bool crosses = false;
    std::uint64_t count = 1;
    /// Of a schedule's transfer.
    std::optional<TransferId> transfer;
    std::uint32_t step = 0;
    std::uint32_t repeat = 0;

    /// From the end of the leg before it to its own end.
    Window whole;
    /// While it waited for its port, and from its first flit's injection to its last one's arrival.
    Window waiting;
    Window crossing;

    std::array<Cycle, kDelayCauses> delays{};
    Cycle wait_cycles = 0;
    Cycle crossing_cycles = 0;

    /// Requests that a memory held back because its queue was full.
    std::uint64_t refused = 0;
    /// That queue was full of replies that waited for the port, and not of requests.
    bool refused_for_replies = false;

    Cycle& delay(Cause cause) { return delays[static_cast<std::size_t>(cause)]; }
};

/// The legs of one workload in the order of time. They fill the time from its start to its end.
class Chain {
public:
    /// Those of one more time that the workload has run. Once the chain is long, a leg that comes
    /// again joins its earlier self.
    void add_repeat(std::vector<Leg> legs);
    const std::vector<Leg>& legs() const { return legs_; }

private:
    /// The transfer or, for requests, the ends and the size.
    using Identity = std::tuple<std::optional<TransferId>, CoreId, CoreId, std::uint64_t>;

    std::vector<Leg> legs_;
    std::uint32_t repeats_ = 0;
    std::map<Identity, std::size_t> joined_;
};

/// Nothing happens in it, because the next leg may not start earlier.
inline Leg idle_leg(Cycle from, Cycle to) {
    Leg leg{.whole = {from, to}};
    leg.delay(Cause::start_time) = to - from;
    return leg;
}

}  // namespace cubenoc
