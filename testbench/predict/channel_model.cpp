// A queue for each channel and class, with service times worked back from the destinations.
#include <algorithm>
#include <cmath>

#include "testbench/predict/models.hpp"
#include "testbench/predict/queue_network.hpp"

namespace cubenoc {
namespace {

/// The mean wait of an M/D/c queue in service times, by Sakasegawa's formula, which is exact for
/// one server. Infinite for a full queue.
double queue_wait(double utilisation, unsigned servers = 1) {
    if (!(utilisation < 1)) {
        return INFINITY;
    }
    const double queued =
        servers == 1 ? utilisation : std::pow(utilisation, std::sqrt(2.0 * (servers + 1)) - 1);
    return queued / (2 * servers * (1 - utilisation));
}

/// The bids that a flit loses for an output that other inputs use this much: each bid meets a rival
/// with that chance, and loses to half of them.
double lost_bids(double others) { return others / (2 - others); }

/// The model at one load. All times are in cycles.
class ChannelSolution {
public:
    ChannelSolution(const Design& design, const QueueNetwork& network, double load)
        : router_(design.router),
          network_(network),
          load_(load),
          flits_(design.packet_flits),
          depth_(design.router.buffer_flits),
          refills_((design.packet_flits - 1) / design.router.buffer_flits),
          inputs_(network.channels) {
        for (const Queue& queue : network.queues) {
            for (const Onward& onward : queue.onward) {
                inputs_[queue.channel].flits += load * onward.rate;
                inputs_[queue.channel].lost += load * onward.rate * lost_bids(rivals(onward));
            }
        }
        solved_.reserve(network.queues.size());
    }

    std::optional<double> mean_latency() {
        double latency = 0;
        double traffic = 0;
        for (const Queue& queue : network_.queues) {
            const Solved& times = solved_.emplace_back(solve(queue));
            if (!std::isfinite(times.ahead)) {
                return std::nullopt;
            }
            if (queue.injects) {
                latency += queue.rate * packet_latency(queue, times);
                traffic += queue.rate;
            }
        }
        for (const double rate : network_.beside) {
            latency +=
                rate * (bypass_latency(1) + flits_ - 1 + (flits_ - 1) * queue_wait(load_ * rate));
            traffic += rate;
        }
        return std::isfinite(latency) ? std::optional(latency / traffic) : std::nullopt;
    }

private:
    using Queue = QueueNetwork::Queue;
    using Onward = QueueNetwork::Onward;

    /// The shares of its cycles in which an input port sends, and bids in vain.
    struct InputUse {
        double flits = 0;
        double lost = 0;
    };

    /// Means over a queue's packets.
    struct Solved {
        /// From entering the channel to leaving the last router.
        double ahead = 0;
        /// How far other packets' flits push the tail back on that way.
        double stretch = 0;
        /// The longest credit loop on it.
        double loop = 0;
        /// The routers on it, and how far slow links and ports there leave the tail behind.
        double routers = 0;
        double slow_length = 0;
        /// For which a lone packet, and one at this load, holds its VC.
        double lone_hold = 0;
        double hold = 0;
        /// The part of that spent waiting for credits.
        double stall = 0;
    };

    /// Means over the turns that a queue's packets take at its far end.
    struct Turns {
        Solved next;
        double switch_wait = 0;
        double vc_wait = 0;
        /// The time at the front of the buffer, and its square.
        double front = 0;
        double front_squared = 0;
    };

    /// The share of the output's cycles that other inputs take.
    double rivals(const Onward& onward) const {
        return load_ * (network_.queues[onward.queue].channel_rate - onward.port_rate);
    }

    /// Packets from one input already come one behind the other, so the wait that they would cause
    /// each other is taken off.
    double switch_wait(const Queue& queue, const Onward& onward) const {
        const InputUse& input = inputs_[queue.channel];
        const double own = load_ * onward.port_rate;
        const double lost_elsewhere = input.lost - own * lost_bids(rivals(onward));
        const double slow = network_.queues[onward.queue].cycles_per_flit;
        const double paced = std::min(slow, queue.cycles_per_flit);
        return flits_ *
               (slow * queue_wait(slow * (own + rivals(onward))) - paced * queue_wait(paced * own) +
                queue_wait(input.flits + lost_elsewhere) - queue_wait(input.flits));
    }

    /// The share of a slow channel's time that goes to flits which mingle with a packet's own.
    double mingling(const Queue& queue, const Onward& onward) const {
        const double slow = network_.queues[onward.queue].cycles_per_flit;
        const double bunched =
            load_ * onward.port_rate * std::max(slow - queue.cycles_per_flit, 0.0);
        return slow * (slow * rivals(onward) + bunched);
    }

    double vc_wait(const Onward& onward) const {
        const Queue& next = network_.queues[onward.queue];
        const double hold = solved_[onward.queue].hold;
        const double all = load_ * next.rate / flits_ * hold / next.vcs;
        const double own = all * onward.rate / next.rate;
        if (next.vcs == 1) {
            return all < 1 ? hold * queue_wait(std::max(all - own, 0.0)) : INFINITY;
        }
        return hold * (queue_wait(all, next.vcs) - queue_wait(own, next.vcs));
    }

    Turns turns_of(const Queue& queue) const {
        Turns turns;
        for (const Onward& onward : queue.onward) {
            const Solved& next = solved_[onward.queue];
            const double share = onward.rate / queue.rate;
            const double wait = vc_wait(onward);
            turns.switch_wait += share * switch_wait(queue, onward);
            turns.vc_wait += share * wait;
            turns.front += share * (wait + next.hold);
            turns.front_squared += share * (wait + next.hold) * (wait + next.hold);
            turns.next.ahead += share * next.ahead;
            turns.next.stretch +=
                share * (next.stretch + (flits_ - 1) * mingling(queue, onward) / 2);
            turns.next.loop += share * next.loop;
            turns.next.routers += share * next.routers;
            turns.next.slow_length += share * next.slow_length;
            turns.next.stall += share * next.stall;
        }
        return turns;
    }

    /// Behind earlier packets in the same VC. No more can be ahead than the buffer holds.
    double buffer_wait(const Queue& queue, const Turns& turns, double lone_hold) const {
        const double rate = load_ * queue.rate / flits_ / queue.vcs;
        const double unbounded =
            turns.front_squared / turns.front * queue_wait(rate * turns.front, queue.vcs) -
            lone_hold * queue_wait(rate * lone_hold, queue.vcs);
        return unbounded <= 0 ? 0 : unbounded / (1 + unbounded * flits_ / (turns.front * depth_));
    }

    /// The delay of a head at the far end that its sender does not notice: in a long packet, the
    /// buffer's slack against the credit loop; else the time until the VC has sent a buffer's
    /// worth.
    double slack(const Queue& queue, const Solved& times) const {
        const double loop = queue.credit_loop_cycles;
        if (flits_ > depth_) {
            return std::max(depth_ - loop, 0.0) + std::max(times.loop - depth_, 0.0);
        }
        const double between_packets = queue.vcs * flits_ / (load_ * queue.rate);
        return std::max(
            std::floor(depth_ / flits_) * between_packets + std::fmod(depth_, flits_) - loop, 0.0);
    }

    /// From head to tail of a lone packet, which pauses for credits if a buffer is short.
    double lone_length(double loop) const {
        return flits_ + refills_ * std::max(loop - depth_, 0.0);
    }

    /// The same behind a slow link or port. With three stages the tail gains a cycle at each
    /// router.
    double slow_length(const Queue& queue, double routers) const {
        return std::ceil(flits_ * queue.cycles_per_flit) - std::ceil(queue.cycles_per_flit) + 1 -
               routers * allocation_gap();
    }

    /// With three stages a VC is idle while its next head is allocated.
    double allocation_gap() const { return router_.stages == 3 ? 1 : 0; }

    /// The chance that two packets on a channel are in different VCs.
    static double apart(const Queue& queue) { return 1 - 1.0 / queue.channel_vcs; }

    Solved solve(const Queue& queue) const {
        const Turns turns = turns_of(queue);
        const double loop = queue.credit_loop_cycles;
        Solved times{.stretch = turns.next.stretch, .loop = std::max(loop, turns.next.loop)};
        times.routers = queue.onward.empty() ? 0 : turns.next.routers + 1;
        times.slow_length = std::max(turns.next.slow_length, slow_length(queue, times.routers));
        times.lone_hold =
            std::max({flits_ + allocation_gap(), flits_ * loop / depth_, lone_length(times.loop)});
        if (!queue.onward.empty()) {
            const double vc_delay = turns.vc_wait + buffer_wait(queue, turns, times.lone_hold);
            // The two waits overlap, so the longer one counts.
            const double wait = std::max(turns.switch_wait, vc_delay);
            times.ahead = std::isfinite(turns.switch_wait + vc_delay)
                              ? queue.link_cycles + router_.stages + wait + turns.next.ahead
                              : INFINITY;
            // The mean excess of one exponential time over another.
            const double delay = wait + turns.next.stall * std::max(1 - depth_ / flits_, 0.0);
            times.stall = delay > 0 ? delay * delay / (delay + slack(queue, times)) : 0;
        }
        times.ahead += std::ceil(queue.cycles_per_flit) - 1;
        const double other_classes =
            queue.injects
                ? 0
                : load_ * (queue.channel_rate * apart(queue) - queue.rate * (1 - 1.0 / queue.vcs));
        times.hold = times.lone_hold + times.stall + (flits_ - 1) * other_classes / 2;
        return times;
    }

    /// A source sends one packet at a time, and makes at most one a cycle.
    double packet_latency(const Queue& queue, const Solved& times) const {
        const bool one_vc = queue.vcs == 1;
        const double service = std::max(times.lone_hold - (one_vc ? 0 : allocation_gap()) +
                                            (one_vc || flits_ > depth_ ? times.stall : 0),
                                        flits_ * queue.cycles_per_flit);
        const double at_source =
            (service - 1) * queue_wait(load_ * queue.channel_rate / flits_ * service);
        return at_source + lone_latency(0, 0, 0, 1) + times.ahead +
               std::max(lone_length(times.loop), times.slow_length) - 1 +
               times.stretch * apart(queue);
    }

    const RouterParameters& router_;
    const QueueNetwork& network_;
    double load_;
    double flits_;
    double depth_;
    /// How often a packet has to wait for its own credits, if the buffer is short.
    unsigned refills_;
    std::vector<InputUse> inputs_;
    std::vector<Solved> solved_;
};

}  // namespace

LatencyModel channel_model(const Design& design, const Demand& demand) {
    return [design, network = queue_network(design, demand)](double load) {
        return ChannelSolution(design, network, load).mean_latency();
    };
}

}  // namespace cubenoc
