// Links between dies, slow ports and one-way tori, against the formulas of the router contract.
#include "hw/analysis/idle_way.hpp"
#include "hw/analysis/paths.hpp"
#include "hw/pins/device_makers.hpp"
#include "tests/hw/network/bench.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

Cycle lone_cycles(const Design& design, const Message& message) {
    Fabric fabric(design);
    const Log log(fabric);
    fabric.send(message);
    drain(fabric);
    EXPECT_EQ(log.faults, 0);
    return log.latency.at(message.id);
}

/// Flits a cycle of a long message, without the time of its first flits.
double stream_rate(const Design& design, unsigned source, unsigned destination) {
    constexpr unsigned kFlits = 800;
    return static_cast<double>(kFlits) /
           static_cast<double>(lone_cycles(design, flits_between(source, destination, 2 * kFlits)) -
                               lone_cycles(design, flits_between(source, destination, kFlits)));
}

TEST(DieLinks, KeepTheirRateAtAnyLatency) {
    for (unsigned latency = 1; latency <= 64; ++latency) {
        for (unsigned cycles = 1; cycles <= 8; ++cycles) {
            const Design design = design_of(on_dies(mesh({4}), {2}, latency, cycles));
            EXPECT_NEAR(stream_rate(design, 0, 3) * cycles, 1, 0.005) << latency << ' ' << cycles;
        }
    }
    // An ordinary link of that latency is held back by the routers' credits.
    EXPECT_LT(stream_rate(design_of(mesh({4}), {}, {}, {.latency_cycles = 64}), 0, 3), 0.25);
}

TEST(DieLinks, KeepTheirRateOnOneVc) {
    for (const unsigned cycles : {1, 2, 3, 7}) {
        Design design = design_of(on_dies(mesh({4}), {2}, 31, cycles), {.vcs = 1});
        design.packet_flits = kMaxPacketFlits;
        EXPECT_DOUBLE_EQ(stream_rate(design, 3, 0) * cycles, 1) << cycles;
    }
}

TEST(DieLinks, DelayALonePacketAsTheContractSays) {
    constexpr unsigned kRouters = 6;
    constexpr unsigned kDieRouters = 2;
    Random random(1);
    for (unsigned trial = 0; trial < 400; ++trial) {
        const unsigned stages = 1 + random.below(3);
        const unsigned latency = 1 + random.below(64);
        const unsigned cycles = 1 + random.below(8);
        const unsigned flits = 1 + random.below(24);
        const unsigned from = random.below(kRouters);
        const unsigned to = from + random.below(kRouters - from);
        Design design =
            design_of(on_dies(mesh({kRouters}), {kRouters / kDieRouters}, latency, cycles),
                      {.stages = stages});
        design.packet_flits = flits;

        const unsigned links = to - from;
        const unsigned die_links = to / kDieRouters - from / kDieRouters;
        const int routers_behind = stages == 3 ? static_cast<int>(to % kDieRouters) + 1 : 0;
        const int slow =
            die_links == 0 ? 0 : static_cast<int>((flits - 1) * cycles) - routers_behind;
        const Cycle expected = 3 + stages * (links + 1) + (links - die_links) +
                               die_links * (latency + cycles - 1) +
                               std::max(static_cast<int>(flits) - 1, slow);
        ASSERT_EQ(lone_cycles(design, flits_between(from, to, flits)), expected) << trial;
        ASSERT_EQ(IdleWay(design, CoreId{from}, CoreId{to}, path(design, CoreId{from}, CoreId{to}))
                      .cycles(flits),
                  expected);
    }
}

TEST(DieLinks, LetOneVcPassAnotherThatIsBlocked) {
    Fabric fabric(design_of(on_dies(mesh({2}), {2}, 12, 2), {.vcs = 1, .vnets = 2}));
    const Log log(fabric);
    fabric.stall_sinks([](CoreId, unsigned vnet, Cycle) { return vnet == 0; });
    fabric.send(flits_between(0, 1, 200));
    drain(fabric, 300);
    Message other = flits_between(0, 1, 50, 1);
    other.vnet = 1;
    fabric.send(other);
    drain(fabric, 1000);
    EXPECT_EQ(log.arrivals.size(), 50);
}

TEST(DieLinks, GiveTheirTimeToTheHigherPriority) {
    constexpr unsigned kFlits = 100;
    constexpr unsigned kCycles = 4;
    const auto urgent_cycles = [](unsigned priority) {
        Fabric fabric(design_of(on_dies(mesh({2}), {2}, 5, kCycles),
                                {.vcs = 1, .vnets = 2, .vnet = {{{}, {.priority = priority}}}}));
        const Log log(fabric);
        Message urgent = flits_between(0, 1, kFlits, 1);
        urgent.vnet = 1;
        fabric.send(flits_between(0, 1, 10 * kFlits));
        fabric.send(urgent);
        drain(fabric);
        return static_cast<double>(log.latency.at(1));
    };
    EXPECT_NEAR(urgent_cycles(1), kFlits * kCycles, 20);
    EXPECT_NEAR(urgent_cycles(0), 2 * kFlits * kCycles, 20);
}

TEST(DieLinks, ThatTheBuffersCoverAreOrdinaryLinks) {
    const auto digest = [](const Design& design) {
        Fabric fabric(design);
        const Log log(fabric);
        std::ranges::for_each(random_messages(design, 500, 1),
                              [&](const Message& message) { fabric.send(message); });
        drain(fabric);
        return log.digest;
    };
    EXPECT_EQ(digest(design_of(on_dies(torus({4, 4}), {2, 2}, 1, 1))),
              digest(design_of(torus({4, 4}))));
}

// If heads adapted onto such a link, one could wait there behind another packet. Where all links
// are between dies, each link must therefore carry what it carries in dimension order.
TEST(DieLinks, AreNoAdaptiveRoute) {
    const auto link_flits = [](const Graph& graph, const std::string& routing) {
        const Design design = design_of(graph, {.vcs = 3, .buffer_flits = 1}, {}, {}, routing);
        Fabric fabric(design);
        for (const Message& message : random_messages(design, 3000, 1)) {
            fabric.send(message);
        }
        drain(fabric);
        EXPECT_EQ(fabric.messages_in_flight(), 0);
        std::vector<std::uint64_t> flits;
        for (std::uint32_t router = 0; router < design.topology->routers(); ++router) {
            flits.push_back(fabric.counters({RouterId{router}, 0}).flits_out);
        }
        return flits;
    };
    const Graph dies = on_dies(torus({4, 4}), {4, 4}, 2, 2);
    EXPECT_EQ(link_flits(dies, "duato"), link_flits(dies, "dor"));
    EXPECT_NE(link_flits(torus({4, 4}), "duato"), link_flits(torus({4, 4}), "dor"));
}

// The network falls idle while the link's own credits are still on their way back.
TEST(DieLinks, GetTheirCreditsBackBeforeCyclesAreSkipped) {
    const Design design = design_of(on_dies(mesh({2}), {2}, 60, 1), {.vcs = 1});
    const auto latencies = [&](bool from_devices) {
        Fabric fabric(design);
        if (from_devices) {
            wire_from_devices(
                fabric,
                {[&](RouterId router) { return model_router(design, router); },
                 [&](PortId end) { return model_link(design.topology->link(end), design.router); },
                 [](auto sites, const SharedCycle&) { return model_interfaces(sites); }});
        }
        const Log log(fabric);
        fabric.send(flits_between(0, 1, 200));
        drain(fabric);
        return fabric.now() - log.last_cycle;
    };
    EXPECT_GE(latencies(false), 50);
    EXPECT_GE(latencies(true), latencies(false));
}

TEST(DieLinks, RefuseAFlitWithoutACredit) {
    const std::unique_ptr<Device> link = model_link({.cycles_per_flit = 8}, {.buffer_flits = 1});
    std::array<PortPins, 2> in;
    std::array<PortPins, 2> out;
    in[0].flit = {.valid = true, .payload = std::vector<std::byte>(16)};
    link->clock(0, in, out);
    EXPECT_THROW(link->clock(1, in, out), ProtocolError);
    EXPECT_THAT([] { model_link({.duplex = Duplex::half, .cycles_per_flit = 2}); },
                Refuses("cannot be half duplex"));
}

TEST(SlowPorts, SendAndReceiveAtTheirRate) {
    for (const double bytes : {0.5, 4.0, 7.3, 14.05, 16.0, 100.0}) {
        const Design design = design_of(mesh({3}), {}, {.bytes_per_cycle = bytes});
        EXPECT_NEAR(stream_rate(design, 0, 2) * 16, std::min(bytes, 16.0), 0.002 * bytes);
    }
    // Two senders share the receiver's rate, and a memory's port has the full one.
    Fabric fabric(design_of(with_memories(mesh({3}), {1, 1}), {}, {.bytes_per_cycle = 4}));
    const Log log(fabric);
    fabric.send(flits_between(0, 1, 500, 0));
    fabric.send(flits_between(2, 1, 500, 1));
    fabric.send(flits_between(3, 4, 500, 2));
    drain(fabric);
    EXPECT_NEAR(log.last_cycle, 4000, 20);
    EXPECT_NEAR(log.latency.at(2), 500, 10);
}

TEST(SlowPorts, DelayALonePacketAtBothEnds) {
    for (const unsigned stages : {1, 2, 3}) {
        for (const unsigned cycles : {2, 4, 16}) {
            const Design design =
                design_of(mesh({3}), {.stages = stages}, {.bytes_per_cycle = 16.0 / cycles});
            const Cycle expected = 3 + 3 * stages + 2 + 2 * (cycles - 1) + 7 * cycles;
            EXPECT_EQ(lone_cycles(design, flits_between(0, 2, 8)), expected);
            EXPECT_EQ(
                IdleWay(design, CoreId{0}, CoreId{2}, path(design, CoreId{0}, CoreId{2})).cycles(8),
                expected);
        }
    }
}

TEST(OneWayTori, TakeALonePacketAllTheWayRound) {
    constexpr unsigned kColumns = 5;
    constexpr unsigned kRows = 4;
    Design design = design_of(torus({kColumns, kRows}), {.vnets = 2});
    design = with_routing(design, 0, "dor", Direction::plus);
    design = with_routing(design, 1, "dor", Direction::minus, {1, 0});
    for (unsigned from = 0; from < kColumns * kRows; ++from) {
        for (unsigned to = 0; to < kColumns * kRows; ++to) {
            const auto links = [](unsigned a, unsigned b) {
                return (b % kColumns + kColumns - a % kColumns) % kColumns +
                       (b / kColumns + kRows - a / kColumns) % kRows;
            };
            Message message = flits_between(from, to, 5);
            ASSERT_EQ(lone_cycles(design, message), 3 + 3 + 4 * links(from, to) + 4);
            message.vnet = 1;
            ASSERT_EQ(lone_cycles(design, message), 3 + 3 + 4 * links(to, from) + 4);
        }
    }
    // From (0,0) to (1,1): ports 0 and 2 lead +x and +y, and ports 1 and 3 lead -x and -y.
    const auto ports = [&](unsigned vnet) {
        std::vector<unsigned> taken;
        for (const PortId link : path(design, CoreId{0}, CoreId{kColumns + 1}, {}, vnet)) {
            taken.push_back(link.port);
        }
        return taken;
    };
    EXPECT_THAT(ports(0), testing::ElementsAre(0, 2));
    EXPECT_THAT(ports(1), testing::ElementsAre(3, 3, 3, 1, 1, 1, 1));
}

}  // namespace
}  // namespace cubenoc::test
