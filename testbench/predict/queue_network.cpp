#include "testbench/predict/queue_network.hpp"

#include "hw/analysis/turns.hpp"
#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/design/rates.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// Combinations of source, destination and intermediate router: some ten seconds' work.
constexpr double kMaxPredictedRoutes = 1U << 26U;

/// A negative weight that takes all of a rate back leaves no rounding error behind.
void add_rate(double& rate, double weight) {
    rate = rate + weight < -weight * 1e-6 ? 0 : rate + weight;
}

/// The flows of negative weight, with their signs reversed.
Demand taken_back(const Demand& demand) {
    Demand back;
    for (const CoreFlow& flow : demand.flows) {
        if (flow.weight < 0) {
            back.flows.push_back({flow.source, flow.destination, -flow.weight});
        }
    }
    return back;
}

/// One class of one routing function.
struct QueueClass {
    /// Its VCs on a link, and at a core's port, in all virtual networks of that function.
    unsigned link_vcs = 0;
    unsigned port_vcs = 0;
    VnetMask vnets = 0;
};

std::vector<QueueClass> queue_classes(const Design& design) {
    std::vector<QueueClass> classes;
    for (const RoutedVnets& function : by_routing(design)) {
        const RoutingNeeds needs = function.design.routing->needs();
        const unsigned vnets = count_bits(function.vnets);
        for (unsigned vc_class = 0; vc_class < needs.classes; ++vc_class) {
            classes.push_back({vnets * count_bits(class_vcs(needs, design.router.vcs, vc_class)),
                               vnets * design.router.vcs, function.vnets});
        }
    }
    return classes;
}

/// Queues lie in rows of `classes_`. Row c is channel c; row channels + c injects at its port.
class QueueBuilder {
public:
    explicit QueueBuilder(const Design& design)
        : design_(design),
          topology_(*design.topology),
          kinds_(queue_classes(design)),
          classes_(static_cast<unsigned>(kinds_.size())),
          queues_(std::size_t{2} * topology_.channels() * classes_) {
        for (std::uint32_t channel = 0; channel < topology_.channels(); ++channel) {
            const std::optional<PortId> peer = topology_.peer(topology_.port_of(channel));
            row_into_.push_back(peer ? topology_.channel(*peer) : topology_.channels() + channel);
        }
    }

    /// With `sign` -1, it takes the demand back.
    void add(const RoutedVnets& function, const Demand& demand, double sign) {
        const auto first_class =
            std::ranges::find(kinds_, function.vnets, &QueueClass::vnets) - kinds_.begin();
        for_each_turn(function.design, demand, [&](Turn turn) {
            turn.input_class += first_class;
            turn.output_class += first_class;
            turn.weight *= sign;
            add(turn);
        });
    }

    void add(const Turn& turn) {
        const std::uint32_t from = row_into_[topology_.channel(turn.input)];
        const std::uint32_t to =
            topology_.channel({turn.input.router, turn.output}) * classes_ + turn.output_class;
        Queue& queue = queues_[from * classes_ + turn.input_class];
        auto found = std::ranges::find(queue.onward, to, &QueueNetwork::Onward::queue);
        if (found == queue.onward.end()) {
            found = queue.onward.insert(found, {.queue = to});
        }
        add_rate(found->rate, turn.weight);
        add_rate(queues_[to].rate, turn.weight);
        add_rate(queue.rate, from >= topology_.channels() ? turn.weight : 0);
        if (found->rate == 0) {
            queue.onward.erase(found);
        }
    }

    std::vector<QueueNetwork::Queue> finish() {
        for (std::uint32_t number = 0; number < queues_.size(); ++number) {
            if (queues_[number].rate > 0) {
                describe(number);
            }
        }
        std::vector<std::uint32_t> place(queues_.size());
        std::vector<Queue> sorted;
        for (const std::uint32_t number : downstream_first()) {
            place[number] = static_cast<std::uint32_t>(sorted.size());
            // The copies of `onward` lie in memory in the order in which the model reads them.
            sorted.push_back(queues_[number]);
            for (QueueNetwork::Onward& onward : sorted.back().onward) {
                onward.queue = place[onward.queue];
            }
        }
        return sorted;
    }

private:
    using Queue = QueueNetwork::Queue;

    std::span<const Queue> row(std::uint32_t number) const {
        return {&queues_[std::size_t{number} * classes_], classes_};
    }

    void describe(std::uint32_t number) {
        Queue& queue = queues_[number];
        const std::uint32_t channel = number / classes_;
        queue.injects = channel >= topology_.channels();
        queue.channel = channel;
        const PortId port = topology_.port_of(channel % topology_.channels());
        queue.vcs = kinds_[number % classes_].port_vcs;
        queue.credit_loop_cycles = credit_loop(design_.router, 0);
        queue.cycles_per_flit = rate_at(topology_, port).cycles_per_flit();
        queue.channel_vcs = unicast_vcs(design_.router);
        for (const Queue& sibling : row(channel)) {
            queue.channel_rate += sibling.rate;
            add_port_rates(queue, sibling);
        }
        if (!queue.injects && row_into_[channel] < topology_.channels()) {
            const LinkParameters link = topology_.link(port);
            queue.vcs = kinds_[number % classes_].link_vcs;
            queue.link_cycles = link.latency_cycles;
            queue.credit_loop_cycles = credit_loop_over(design_.router, link);
            for (const Queue& opposite : row(row_into_[channel])) {
                queue.channel_rate += link.duplex == Duplex::half ? opposite.rate : 0;
            }
        }
    }

    void add_port_rates(Queue& queue, const Queue& sibling) const {
        for (QueueNetwork::Onward& own : queue.onward) {
            for (const QueueNetwork::Onward& other : sibling.onward) {
                own.port_rate += own.queue / classes_ == other.queue / classes_ ? other.rate : 0;
            }
        }
    }

    /// Depth first, which keeps a queue near those that it feeds.
    std::vector<std::uint32_t> downstream_first() const {
        std::vector<std::uint32_t> feeders(queues_.size());
        std::vector<std::uint32_t> ready;
        for (std::uint32_t number = 0; number < queues_.size(); ++number) {
            for (const QueueNetwork::Onward& onward : queues_[number].onward) {
                ++feeders[onward.queue];
            }
            if (queues_[number].injects) {
                ready.push_back(number);
            }
        }
        std::vector<std::uint32_t> order;
        while (!ready.empty()) {
            order.push_back(ready.back());
            ready.pop_back();
            for (const QueueNetwork::Onward& onward : queues_[order.back()].onward) {
                if (--feeders[onward.queue] == 0) {
                    ready.push_back(onward.queue);
                }
            }
        }
        if (std::ranges::max(feeders) > 0) {
            refuse(
                "predict.model=channel needs routes without a dependency cycle; `cubenoc check` "
                "shows the cycle");
        }
        std::ranges::reverse(order);
        return order;
    }

    const Design& design_;
    const Topology& topology_;
    std::vector<QueueClass> kinds_;
    unsigned classes_;
    std::vector<Queue> queues_;
    /// By channel: the row whose flits arrive at the same port.
    std::vector<std::uint32_t> row_into_;
};

}  // namespace

QueueNetwork queue_network(const Design& design, const Demand& demand) {
    const double routers = design.topology->routers();
    double uniform_pairs = 0;
    for (const RoutedVnets& function : by_routing(design)) {
        uniform_pairs = std::max(uniform_pairs, uniform_pairs_followed(function.design));
    }
    const double routes = ((demand.uniform > 0 ? uniform_pairs : 0) + demand.flows.size()) *
                          (joint_needs(design).intermediate ? routers : 1);
    if (routes > kMaxPredictedRoutes) {
        refuse(
            "predict.model=channel would follow {:.0f} routes on the {}; at most {:.0f} are "
            "possible",
            routes, design.topology->graph().description, kMaxPredictedRoutes);
    }
    QueueBuilder builder(design);
    for_each_routing(design, demand, [&](const RoutedVnets& function, const Demand& part) {
        builder.add(function, part, 1);
        builder.add(function, taken_back(part), -1);
    });
    return {builder.finish(), 2 * design.topology->channels(),
            channel_loads(design, demand).beside};
}

}  // namespace cubenoc
