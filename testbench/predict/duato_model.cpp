// One queue stands for all channels of a torus, which uniform traffic loads alike.
#include "testbench/predict/models.hpp"

#include <cmath>

namespace cubenoc {
namespace {

/// Chances that v of a channel's VCs are busy, for v from 0 to `vcs`.
std::vector<double> busy_vcs(double utilisation, unsigned vcs) {
    std::vector<double> chances;
    double power = 1;
    for (unsigned busy = 0; busy < vcs; ++busy, power *= utilisation) {
        chances.push_back((1 - utilisation) * power);
    }
    chances.push_back(power);
    return chances;
}

/// The mean number of VCs among which a packet's channel is divided.
double multiplexing(const std::vector<double>& busy) {
    double first = 0;
    double second = 0;
    for (unsigned vcs = 1; vcs < busy.size(); ++vcs) {
        first += vcs * busy[vcs];
        second += vcs * vcs * busy[vcs];
    }
    return first > 0 ? second / first : 1;
}

/// Element h adds up weight^(dimensions left) over all ways in which h hops can be left, with up to
/// `each` in a dimension.
std::vector<double> ways_left(unsigned dimensions, unsigned each, double weight) {
    std::vector<double> ways(dimensions * each + 1);
    ways[0] = 1;
    for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
        const std::vector<double> before = ways;
        double window = 0;
        for (std::size_t hops = 1; hops < ways.size(); ++hops) {
            window += before[hops - 1] - (hops > each ? before[hops - 1 - each] : 0);
            ways[hops] += weight * window;
        }
    }
    return ways;
}

/// The mean way round a ring, to any of its routers.
double ring_hops(unsigned radix) { return (radix - (radix % 2 == 0 ? 0 : 1.0 / radix)) / 4; }

/// The same for a packet. Those that a core sends to itself go no way, and lower the mean.
double packet_ring_hops(const Topology& topology, bool to_self) {
    const double cores = topology.cores();
    return ring_hops(topology.graph().cube->radix.front()) * (to_self ? 1 : cores / (cores - 1));
}

class DuatoModel {
public:
    DuatoModel(const Design& design, bool to_self)
        : vcs_(design.router.vcs),
          flits_(design.packet_flits),
          channel_load_(duato_channel_load(design, to_self)) {
        const std::vector<unsigned>& radix = design.topology->graph().cube->radix;
        dimensions_ = static_cast<unsigned>(radix.size());
        ring_steps_ = static_cast<unsigned>(std::ceil(ring_hops(radix.front())));
        hops_ = dimensions_ * packet_ring_hops(*design.topology, to_self);
        const double lone = lone_latency(design.router.stages, 0, 0, design.packet_flits) +
                            hops_ * (design.router.stages + design.topology->link().latency_cycles);
        pipeline_ = lone - (flits_ + hops_);
    }

    std::optional<double> operator()(double load) const {
        constexpr unsigned kMaxRounds = 1000;
        const double source_rate = load / flits_;
        const double channel_rate = source_rate * channel_load_;
        double service = flits_ + hops_;
        for (unsigned round = 0; round < kMaxRounds; ++round) {
            if (channel_rate * service >= 1 || source_rate * service >= vcs_ || load >= 1) {
                break;
            }
            const std::vector<double> busy = busy_vcs(channel_rate * service, vcs_);
            const double next = flits_ + hops_ + wait(channel_rate, service) * blockings(busy);
            if (next - service < 1e-9 * service) {
                return (service + wait(source_rate / vcs_, service)) * multiplexing(busy) +
                       pipeline_;
            }
            service = next;
        }
        return std::nullopt;
    }

private:
    /// Of an M/G/1 queue whose service varies by as much as it exceeds the packet's length.
    double wait(double rate, double service) const {
        const double spread = service - flits_;
        return rate * (service * service + spread * spread) / (2 * (1 - rate * service));
    }

    /// The mean number of hops at which a head finds no VC.
    double blockings(const std::vector<double>& busy) const {
        const double with_escape = busy[vcs_] + 2 * busy[vcs_ - 1] / vcs_;
        const double adaptive = with_escape + busy[vcs_ - 2] / (vcs_ * (vcs_ - 1) / 2.0);
        if (adaptive == 0) {
            return 0;
        }
        const std::vector<double> all = ways_left(dimensions_, ring_steps_, 1);
        const std::vector<double> blocked = ways_left(dimensions_, ring_steps_, adaptive);
        double sum = 0;
        for (std::size_t left = 1; left < all.size(); ++left) {
            sum += with_escape * blocked[left] / all[left] / adaptive;
        }
        return sum * hops_ / (dimensions_ * ring_steps_);
    }

    unsigned vcs_;
    double flits_;
    double channel_load_;
    unsigned dimensions_ = 0;
    /// The mean way round one ring, rounded up, and the mean way in all.
    unsigned ring_steps_ = 0;
    double hops_ = 0;
    /// What this router adds to the model's one cycle a hop.
    double pipeline_ = 0;
};

}  // namespace

LatencyModel duato_model(const Design& design, bool to_self) { return DuatoModel(design, to_self); }

double duato_channel_load(const Design& design, bool to_self) {
    const Topology& topology = *design.topology;
    return topology.node().cores * packet_ring_hops(topology, to_self) / 2;
}

}  // namespace cubenoc
