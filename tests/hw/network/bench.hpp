// What the hardware's tests share: a design from its parts, and an observer that keeps everything.
#pragma once

#include <cubenoc/fabric.hpp>
#include <cubenoc/random.hpp>
#include <cubenoc/registry.hpp>

#include <gmock/gmock.h>

#include <map>

#include "hw/kernel/datapath.hpp"

namespace cubenoc::test {

inline Design design_of(Graph graph, RouterParameters router = {}, NodeParameters node = {},
                        LinkParameters link = {}, const std::string& routing = "dor") {
    return make_design(Topology(std::move(graph), node, link), routing, router);
}

inline Graph with_memories(Graph graph, std::initializer_list<std::uint32_t> routers) {
    for (const std::uint32_t router : routers) {
        graph.memories.push_back(RouterId{router});
    }
    return graph;
}

inline Graph on_dies(Graph graph, std::vector<unsigned> dies, unsigned latency_cycles,
                     unsigned cycles_per_flit) {
    cut_into_dies(graph, std::move(dies), latency_cycles, cycles_per_flit);
    return graph;
}

inline Graph without(Graph graph, const Faults& faults) {
    disable(graph, faults);
    return graph;
}

/// Gives a virtual network a routing function of its own.
inline Design with_routing(Design design, unsigned vnet, const std::string& routing,
                           Direction direction = Direction::shortest,
                           const std::vector<unsigned>& order = {}) {
    design.vnet_routing.at(vnet) = Registry<RoutingBuilder>::get(routing).build(
        *design.topology, {.vcs = design.router.vcs,
                           .direction = [=] { return direction; },
                           .dimension_order = [=] { return order; }});
    return design;
}

inline Message flits_between(unsigned source, unsigned destination, std::uint64_t flits,
                             std::uint32_t id = 0) {
    return {.id = id,
            .source = CoreId{source},
            .destination = CoreId{destination},
            .bytes = flits * LinkParameters{}.flit_bytes};
}

/// Messages between random endpoints, with the routing function's draws.
inline std::vector<Message> random_messages(const Design& design, unsigned count,
                                            std::uint64_t seed) {
    Random random(seed);
    std::vector<Message> messages;
    const Topology& topology = *design.topology;
    for (std::uint32_t id = 0; id < count; ++id) {
        messages.push_back({.id = id,
                            .source = CoreId{random.below(topology.endpoints())},
                            .destination = CoreId{random.below(topology.endpoints())},
                            .bytes = random.below(200),
                            .vnet = static_cast<std::uint8_t>(random.below(design.router.vnets)),
                            .ties = static_cast<std::uint16_t>(random.next()),
                            .intermediate = RouterId{random.below(topology.routers())}});
    }
    return messages;
}

inline SinkStall random_stalls(unsigned percent) {
    return [percent](CoreId core, unsigned vnet, Cycle now) {
        return mix(now << 24U | index(core) << 2U | vnet) % 100 < percent;
    };
}

/// Also counts the flits that came twice, out of their packet's order, altered or to the wrong
/// core.
class Log final : public Observer {
public:
    explicit Log(Fabric& fabric) : packet_flits_(fabric.design().packet_flits) {
        fabric.attach(*this);
    }

    void on_flit(const Arrival& arrival) override {
        const Header& header = arrival.header;
        std::vector<std::byte> sent(arrival.payload.size());
        write_payload(arrival.message, header.offset, sent);
        const bool follows = header.offset % packet_flits_ == 0 ||
                             arrivals.contains({header.message, header.offset - 1});
        const bool is_new =
            arrivals.emplace(Key{header.message, header.offset}, arrival.cycle).second;
        const bool right = is_new && follows && std::ranges::equal(sent, arrival.payload) &&
                           arrival.core == arrival.message.destination;
        faults += right ? 0 : 1;
        digest += flit_digest(header, arrival.payload, arrival.cycle);
    }
    void on_delivered(const Message& message, MessageSlot /*slot*/, Cycle now) override {
        latency[message.id] = now - message.created;
        last_cycle = now;
    }

    /// Message and offset.
    using Key = std::pair<std::uint32_t, std::uint32_t>;
    std::map<Key, Cycle> arrivals;
    std::map<std::uint32_t, Cycle> latency;
    Cycle last_cycle = 0;
    std::uint64_t digest = 0;
    unsigned faults = 0;

private:
    unsigned packet_flits_;
};

/// Steps until the fabric is idle, or a deadlock must be assumed.
inline void drain(Fabric& fabric, Cycle limit = 200000) {
    while (fabric.step() != kNever && fabric.now() < limit) {
    }
}

}  // namespace cubenoc::test
