// All that an observer can see of a run, for comparing two ways to simulate one network.
#pragma once

#include "tests/hw/network/bench.hpp"
#include "tests/hw/network/random_trees.hpp"

namespace cubenoc::test {

inline std::vector<Design> varied_designs() {
    return {
        design_of(with_memories(torus({3, 2}), {4}), {.vnets = 2, .vnet = {{{.ordered = true}}}},
                  {.cores = 2, .ports = 2}, {.latency_cycles = 3}),
        design_of(with_memories(mesh({2, 3}), {5, 0, 5}),
                  {.vnets = 2, .buffer_flits = 3, .stages = 1, .vnet = {{{}, {1, true}}}},
                  {.cores = 3, .shared = true},
                  {.lanes = 2, .duplex = Duplex::half, .turnaround_cycles = 1}, "duato"),
        design_of(torus({4, 3}), {.stages = 2, .arbiter = ArbiterKind::matrix}, {},
                  {.latency_cycles = 2, .duplex = Duplex::half}, "valiant"),
        with_routing(design_of(on_dies(torus({4, 2}), {2, 1}, 9, 3),
                               {.vnets = 2, .buffer_flits = 3, .vnet = {{{.priority = 1}}}},
                               {.bytes_per_cycle = 11.5}, {.duplex = Duplex::half}, "duato"),
                     1, "valiant", Direction::minus, {1, 0}),
        design_of(without(on_dies(mesh({4, 3}), {2, 3}, 20, 1),
                          {.nodes = {RouterId{0}}, .routers = {RouterId{5}}}),
                  {.stages = 1}, {.cores = 2, .shared = true, .bytes_per_cycle = 8}),
        with_random_trees(
            design_of(torus({3, 2}), {.buffer_flits = 3}, {.cores = 2, .shared = true}), 2, 1)};
}

/// What a Historian does beside sending.
struct Probing {
    unsigned stall_percent = 30;
    /// It reads the network's counts in one of so many cycles.
    Cycle count_cycles = 1;
};

struct History {
    /// Of a fabric that its caller steps.
    static History of(Fabric& fabric, const std::vector<Message>& messages, Probing probing = {});
    friend bool operator==(const History&, const History&) = default;

    std::uint64_t digest = 0;
    std::uint64_t flits = 0;
    /// A hash of every count, in each cycle that was simulated.
    std::uint64_t counts = 0;
    Cycle last_cycle = 0;
};

inline void PrintTo(const History& history, std::ostream* stream) {
    *stream << history.flits << " flits with digest " << history.digest << " and counts "
            << history.counts << " until cycle " << history.last_cycle;
}

/// Sends the messages in two bursts, with a gap in which the network runs empty.
class Historian final : public Observer {
public:
    Historian(Fabric& fabric, const std::vector<Message>& messages, Probing probing = {})
        : fabric_(fabric), messages_(messages), count_cycles_(probing.count_cycles) {
        fabric.stall_sinks(probing.stall_percent > 0 ? random_stalls(probing.stall_percent)
                                                     : nullptr);
        fabric.attach(*this);
    }
    ~Historian() override { fabric_.detach(*this); }
    Historian(const Historian&) = delete;
    Historian& operator=(const Historian&) = delete;

    void on_flit(const Arrival& arrival) override {
        history.digest += flit_digest(arrival.header, arrival.payload, arrival.cycle);
        ++history.flits;
        const Header& header = arrival.header;
        note({arrival.injected, arrival.head_injected, index(arrival.core), header.head,
              header.tail, header.last, header.vc_class, header.phase, header.route.size()});
    }

    Cycle on_cycle(Cycle now) override {
        constexpr Cycle kSecondBurst = 2000;
        for (std::size_t at = 0; at < messages_.size(); ++at) {
            if (now == at % 2 * kSecondBurst) {
                fabric_.send(messages_[at]);
            }
        }
        if (fabric_.design().trees && (now == 0 || now == kSecondBurst)) {
            use_trees(Random(now));
        }
        if (now % count_cycles_ == 0) {
            note_counts(now);
        }
        history.last_cycle = now;
        return now < kSecondBurst ? kSecondBurst : kNever;
    }

    History history;

private:
    void use_trees(Random random) {
        for (std::uint32_t id = 0; id < 10; ++id) {
            for (const Message& message : random_tree_use(fabric_.design(), id, random)) {
                fabric_.send(message);
            }
        }
    }

    static std::uint64_t hash_of(std::initializer_list<std::uint64_t> values,
                                 std::uint64_t hash = 0) {
        for (const std::uint64_t value : values) {
            hash = mix(hash + value);
        }
        return hash;
    }

    void note(std::initializer_list<std::uint64_t> values) {
        history.counts = hash_of(values, history.counts);
    }

    void note_counts(Cycle now) {
        note({now, fabric_.flits().switched, fabric_.credits_out(),
              std::bit_cast<std::uint64_t>(fabric_.mobility())});
        for (const WaitingVc& waiting : fabric_.waiting_vcs()) {
            // Routers with pins list theirs in another order.
            history.counts += hash_of({index(waiting.input.router), waiting.input.port, waiting.vc,
                                       waiting.outputs, waiting.output_vcs, waiting.needs_vc,
                                       index(waiting.source), index(waiting.destination)});
        }
        const Topology& topology = *fabric_.design().topology;
        for (std::uint32_t channel = 0; channel < topology.channels(); ++channel) {
            const PortCounters port = fabric_.counters(topology.port_of(channel));
            note({port.flits_out, port.buffered_flit_cycles, port.peak_flits, port.vc_busy_stalls,
                  port.vc_arbitration_stalls, port.credit_stalls, port.switch_stalls});
        }
    }

    Fabric& fabric_;
    const std::vector<Message>& messages_;
    Cycle count_cycles_;
};

inline History History::of(Fabric& fabric, const std::vector<Message>& messages, Probing probing) {
    Historian historian(fabric, messages, probing);
    fabric.run();
    return historian.history;
}

}  // namespace cubenoc::test
