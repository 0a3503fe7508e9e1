#include "hw/link/duplex_arbiter.hpp"
#include "tests/hw/network/bench.hpp"

namespace cubenoc::test {
namespace {

constexpr Cycle kWindowCycles = 4000;

struct Carried {
    /// Flits a cycle that arrived at each router from the other.
    double up = 0;
    double down = 0;
    /// The most that entered the two routers from the edge in one cycle.
    unsigned most_in_a_cycle = 0;
};

/// Two routers whose four cores each keep the edge between them saturated.
Carried saturate_edge(const LinkParameters& link, bool both_ways, unsigned stages = 3) {
    Fabric fabric(design_of(mesh({2}), {.stages = stages}, {.cores = 4}, link));
    Carried carried;
    unsigned entered = 0;
    fabric.datapath().tamper([&](PortId input, const Header&, std::span<std::byte>) {
        if (input.port < 2 * link.lanes) {
            (input.router == RouterId{1} ? carried.up : carried.down) += 1.0 / kWindowCycles;
            ++entered;
        }
        return true;
    });
    for (unsigned core = 0; core < (both_ways ? 8 : 4); ++core) {
        fabric.send(flits_between(core, (core + 4) % 8, kWindowCycles));
    }
    while (fabric.now() < kWindowCycles) {
        fabric.step();
        carried.most_in_a_cycle = std::max(carried.most_in_a_cycle, std::exchange(entered, 0));
    }
    return carried;
}

TEST(FatEdge, OfTwoLanesCarriesTwiceWhatOneDoes) {
    const double one = saturate_edge({}, false).up;
    const double two = saturate_edge({.lanes = 2}, false).up;
    RecordProperty("ratio", std::to_string(two / one));
    EXPECT_GT(one, 0.99);
    EXPECT_GE(two, 1.9 * one);
}

TEST(FullDuplexLink, CarriesAFlitEachWayInOneCycle) {
    EXPECT_EQ(saturate_edge({}, true).most_in_a_cycle, 2);
}

TEST(HalfDuplexLink, CarriesOneFlitACycleAndSharesThemEvenly) {
    for (const unsigned stages : {1U, 2U, 3U}) {
        const Carried carried = saturate_edge({.duplex = Duplex::half}, true, stages);
        RecordProperty("flits_a_cycle", std::to_string(carried.up + carried.down));
        EXPECT_EQ(carried.most_in_a_cycle, 1);
        EXPECT_GE(carried.up + carried.down, 0.95);
        EXPECT_NEAR(carried.up, carried.down, 0.01);
    }
}

TEST(HalfDuplexLink, LosesTheTurnaroundAfterEachBurst) {
    const Carried carried =
        saturate_edge({.duplex = Duplex::half, .turnaround_cycles = 2, .burst_flits = 6}, true);
    EXPECT_NEAR(carried.up + carried.down, 6.0 / (6 + 2), 0.01);
    EXPECT_NEAR(carried.up, carried.down, 0.01);
}

TEST(HalfDuplexLink, DoesNotTurnForASideThatIsSilent) {
    EXPECT_GT(saturate_edge({.duplex = Duplex::half, .turnaround_cycles = 5}, false).up, 0.99);
}

TEST(HalfDuplexLink, ReversesAtOnceWhenItsSideIsEmpty) {
    DuplexArbiter<int> link({.turnaround_cycles = 2});
    link.offer(1, 0, 42);
    EXPECT_FALSE(link.step());
    EXPECT_FALSE(link.step());
    EXPECT_EQ(link.step().value().flit, 42);
}

TEST(ParallelLinks, OfARadixTwoTorusBothCarryTrafficUnderRandomTies) {
    Fabric fabric(make_design(Topology(torus({2})), "dor", {}, Ties::random));
    for (const Message& message : random_messages(fabric.design(), 100, 1)) {
        fabric.send(message);
    }
    fabric.run();
    EXPECT_GT(fabric.counters({RouterId{0}, 0}).flits_out, 0);
    EXPECT_GT(fabric.counters({RouterId{0}, 1}).flits_out, 0);
}

}  // namespace
}  // namespace cubenoc::test
