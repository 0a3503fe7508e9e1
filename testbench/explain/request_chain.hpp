// The chain of reads and writes that set the end of a memory workload. Each place in a core's
// window of outstanding requests is such a chain, so all are kept, as sums for each controller.
#pragma once

#include "testbench/explain/leg.hpp"
#include "traffic/memory/requests.hpp"

namespace cubenoc {

class RequestChain {
public:
    /// The first two must outlive it.
    RequestChain(const MemoryTraffic& traffic, std::span<const MemoryController> controllers,
                 Cycle memory_latency_cycles)
        : traffic_(traffic), controllers_(controllers), latency_cycles_(memory_latency_cycles) {}

    void record(const Completion& request);
    /// Once all requests are complete: the chain that ended last. It forgets all chains.
    std::vector<Leg> take_last();

private:
    struct Direction {
        /// Of the last message.
        Draws draws;
        Cycle wait_cycles = 0;
        Cycle crossing_cycles = 0;

        void add(const Journey& journey);
    };
    /// The reads, or the writes, that one line has made of one controller.
    struct Tally {
        std::uint32_t controller = 0;
        bool read = false;
        std::uint32_t count = 0;
        std::uint32_t refused = 0;
        Window whole;
        Direction out;
        Direction back;
        Cycle in_memory_cycles = 0;
    };

    Leg leg_of(const Tally& tally, bool reply) const;

    const MemoryTraffic& traffic_;
    std::span<const MemoryController> controllers_;
    Cycle latency_cycles_;
    /// By source and line.
    std::vector<std::vector<std::vector<Tally>>> tallies_{traffic_.sources.size()};
    /// Of the request that was complete last.
    std::uint32_t last_source_ = 0;
    std::uint32_t last_line_ = 0;
};

}  // namespace cubenoc
