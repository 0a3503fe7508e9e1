// Two measures of a class of traffic, for the model and the RTL: its latency beside other traffic,
// and how often its flits overtake each other.
#pragma once

#include "tests/hw/network/bench.hpp"

namespace cubenoc::test {

/// It gets a new fabric, before any traffic does.
using Prepare = std::function<void(Fabric&)>;

inline constexpr std::uint32_t kControlMessages = 300;

/// Sends a short message on virtual network 1 every few cycles.
class ControlTraffic final : public Observer {
public:
    explicit ControlTraffic(Fabric& fabric) : fabric_(fabric) { fabric.attach_owner(*this); }

    Cycle on_cycle(Cycle now) override {
        constexpr Cycle kFirstCycle = 200;
        if (now >= kFirstCycle && now % 4 == 0 && sent_ < kControlMessages) {
            const std::uint32_t cores = fabric_.design().topology->cores();
            Message message = flits_between(random_.below(cores), 0, 1 + sent_ % 2, sent_);
            message.destination = CoreId{random_.below(cores)};
            message.vnet = 1;
            fabric_.send_as(*this, message);
            ++sent_;
        }
        return now + 1;
    }

    void on_delivered(const Message& message, MessageSlot /*slot*/, Cycle now) override {
        mean_latency += static_cast<double>(now - message.created) / kControlMessages;
        if (++delivered_ == kControlMessages) {
            fabric_.stop();
        }
    }

    double mean_latency = 0;

private:
    Fabric& fabric_;
    Random random_{5};
    std::uint32_t sent_ = 0;
    std::uint32_t delivered_ = 0;
};

/// An all-to-all on virtual network 0 has a long backlog until the last control message has come.
inline double control_latency(const Design& design, bool beside_all_to_all,
                              const Prepare& prepare = {}) {
    constexpr std::uint32_t kPacketsOfACore = 800;
    Fabric fabric(design);
    if (prepare) {
        prepare(fabric);
    }
    const std::uint32_t cores = design.topology->cores();
    for (std::uint32_t id = 0; beside_all_to_all && id < kPacketsOfACore * cores; ++id) {
        fabric.send(flits_between(id % cores, (id + id / cores) % cores, 8, kControlMessages + id));
    }
    ControlTraffic control(fabric);
    fabric.run();
    EXPECT_EQ(fabric.messages_in_flight() > cores * cores, beside_all_to_all);
    return control.mean_latency;
}

/// Counts the flits of virtual network 0 that arrive after a later flit of their pair.
class Overtakings final : public Observer {
public:
    void on_flit(const Arrival& arrival) override {
        const Header& header = arrival.header;
        if (header.vnet == 0) {
            const Log::Key flit{header.message, header.offset};
            Log::Key& latest = latest_[{header.source, arrival.core}];
            count += flit < latest ? 1 : 0;
            latest = std::max(latest, flit);
        }
    }

    unsigned count = 0;

private:
    std::map<std::pair<CoreId, CoreId>, Log::Key> latest_;
};

/// Under random messages between all endpoints, which stall.
inline unsigned overtakings(const Design& design, std::uint64_t seed, const Prepare& prepare = {}) {
    constexpr unsigned kMessages = 600;
    Fabric fabric(design);
    if (prepare) {
        prepare(fabric);
    }
    Log log(fabric);
    Overtakings overtakings;
    fabric.attach(overtakings);
    fabric.stall_sinks(random_stalls(30));
    for (const Message& message : random_messages(design, kMessages, seed)) {
        fabric.send(message);
    }
    drain(fabric);
    EXPECT_EQ(log.latency.size(), kMessages);
    EXPECT_EQ(log.faults, 0);
    return overtakings.count;
}

}  // namespace cubenoc::test
