// A demand as a network of queues: one for each class of VCs of each channel that carries traffic.
// All rates are flits a cycle at load 1.
#pragma once

#include "hw/analysis/paths.hpp"

namespace cubenoc {

struct QueueNetwork {
    /// Traffic that crosses the switch at a queue's far end.
    struct Onward {
        std::uint32_t queue = 0;
        double rate = 0;
        /// Between the same two ports, in all classes.
        double port_rate = 0;
    };

    struct Queue {
        double rate = 0;
        /// Of all classes on its wires.
        double channel_rate = 0;
        /// The same for all classes of one channel, and below `channels`.
        std::uint32_t channel = 0;
        unsigned vcs = 0;
        unsigned channel_vcs = 0;
        /// The latency of its link; 0 at a core's port.
        unsigned link_cycles = 0;
        unsigned credit_loop_cycles = 0;
        /// Above 1 on a slow link or port.
        double cycles_per_flit = 1;
        /// From a core into its router.
        bool injects = false;
        /// Empty from a router to its core.
        std::vector<Onward> onward;
    };

    /// Each comes after those that it feeds.
    std::vector<Queue> queues;
    std::uint32_t channels = 0;
    /// By core: what reaches it beside the router.
    std::vector<double> beside;
};

/// Throws InvalidInput if the queues feed each other in a circle, or the routes are too many.
QueueNetwork queue_network(const Design& design, const Demand& demand);

}  // namespace cubenoc
