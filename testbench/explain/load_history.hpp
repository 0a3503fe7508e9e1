// How many flits of each workload passed a conduit in any span of time. It is an estimate from the
// log of messages, which takes each message's flits as spread evenly over its time in the network.
#pragma once

#include "testbench/explain/ways.hpp"
#include "testbench/monitors/latency.hpp"
#include "testbench/monitors/message_log.hpp"

namespace cubenoc {

class LoadHistory {
public:
    struct Visit {
        const LoggedMessage* logged = nullptr;
        /// Those that it stands for on this conduit.
        double flits = 0;
    };
    struct Share {
        std::size_t workload = 0;
        double flits_per_cycle = 0;
    };

    /// All three must outlive it. `workloads` tells each message's workload.
    LoadHistory(MessageLog& log, Ways& ways, const LatencyMonitors& workloads);

    /// The mean rate of each workload that ever used the conduit. In a sample, a window that is too
    /// short to hold several messages is widened.
    std::vector<Share> rates(Conduit conduit, Window window);
    /// The messages on the conduit in the window, or the last `most` of them to be sent.
    std::vector<Visit> visits(Conduit conduit, Window window, std::size_t most);

private:
    /// The flits that have passed by each cycle, as a line through points.
    class Curve {
    public:
        void add(Window window, double flits);
        /// Call it once, after the last `add`.
        void integrate();
        double flits_by(Cycle cycle) const;

    private:
        struct Point {
            Cycle cycle = 0;
            /// From this cycle on. Before `integrate`, the change of it.
            double flits_per_cycle = 0;
            double flits = 0;
        };
        std::vector<Point> points_;
    };
    struct Traffic {
        /// In the order of their sending.
        std::vector<Visit> visits;
        /// The latest end of each visit and of those before it.
        std::vector<Cycle> ended;
        std::vector<std::pair<std::size_t, Curve>> by_workload;
    };

    /// An injection port is free again when the message has left it.
    Window window_on(Conduit conduit, const LoggedMessage& logged) const;
    const Traffic& traffic_on(Conduit conduit);

    const Conduits& conduits_;
    const LatencyMonitors& workloads_;
    Cycle least_window_cycles_ = 1;
    Cycle end_ = 0;
    std::unordered_map<Conduit, Traffic> traffic_;
};

}  // namespace cubenoc
