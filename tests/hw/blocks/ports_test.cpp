// The blocks that hold the router's state: the buffer, the credits, and the input and output ports.
#include <gmock/gmock.h>

#include "hw/router/input_port.hpp"
#include "hw/router/output_port.hpp"

namespace cubenoc::test {
namespace {

FlitRef body(std::uint32_t place) { return {place, false}; }
FlitRef tail(std::uint32_t place) { return {place, true}; }

TEST(Fifo, KeepsEachQueueInOrderAcrossTheWrapOfItsCursor) {
    Arena arena;
    Fifo fifo(arena, 2, 3);
    std::array<FifoCursor, 2> cursors;
    fifo.push(1, cursors[1], tail(7));
    for (std::uint32_t place = 0; place < 70000; ++place) {
        fifo.push(0, cursors[0], body(place));
        if (cursors[0].size() == 3) {
            ASSERT_EQ(fifo.pop(0, cursors[0]).place(), place - 2);
        }
    }
    EXPECT_EQ(fifo.front(1, cursors[1]).place(), 7);
    EXPECT_TRUE(fifo.pop(1, cursors[1]).tail());
    EXPECT_TRUE(cursors[1].empty());
}

TEST(CreditCounter, TellsOfTheLastCreditSpentAndTheFirstRegained) {
    Arena arena;
    CreditCounter counter(arena, 2, 2);
    EXPECT_FALSE(counter.spend(1));
    EXPECT_TRUE(counter.spend(1));
    EXPECT_EQ(counter.outstanding(), 2);
    EXPECT_TRUE(counter.has_all(0));
    EXPECT_TRUE(counter.accept(1));
    EXPECT_FALSE(counter.has_all(1));
    EXPECT_FALSE(counter.accept(1));
    EXPECT_EQ(counter.outstanding(), 0);
}

TEST(InputVc, TakesTheVcsOfOnePortInTurnAndTheLowestOfAnother) {
    InputVc input(4);
    EXPECT_EQ(pick_output(input.output, 0, 0b1110), PortVc(0, 1));
    input.output = {2, 1};
    EXPECT_EQ(pick_output(input.output, 2, 0b1011), PortVc(2, 3));
    EXPECT_EQ(pick_output(input.output, 2, 0b0011), PortVc(2, 0));
    EXPECT_EQ(pick_output(input.output, 3, 0b1110), PortVc(3, 1));
    EXPECT_EQ(pick_output(input.output, 3, 0x80000001), PortVc(3, 0));
}

TEST(InputPort, HoldsAnOutputVcFromTheGrantUntilTheTailHasLeft) {
    Arena arena;
    const InputPorts ports(arena, 3, 2, 4);
    InputPort port = ports[1];
    for (const FlitRef flit : {body(0), tail(1), tail(2)}) {
        port.accept(1, flit, 0);
    }
    EXPECT_EQ(port.awaiting_vc(), 0b10);
    EXPECT_EQ(port.request_switch(), 0);
    port.hold(1, {3, 0}, true);
    for (const std::uint32_t place : {0, 1}) {
        EXPECT_EQ(port.awaiting_vc(), 0);
        EXPECT_EQ(port.request_switch(), 0b10);
        EXPECT_EQ(port.send(1, 1).place(), place);
    }
    EXPECT_EQ(port.last_output(), 3);
    EXPECT_EQ(port.awaiting_vc(), 0b10);
}

TEST(InputPort, WaitsForACreditAndCountsWhyEachFlitWaited) {
    Arena arena;
    const InputPorts ports(arena, 3, 2, 4);
    InputPort port = ports[1];
    port.accept(0, body(0), 10);
    port.accept(0, tail(1), 11);
    port.accept(1, tail(2), 11);
    port.hold(0, {1, 0}, true);
    port.hold(1, {2, 0}, true);
    EXPECT_EQ(port.request_switch(), 0b11);
    port.send(0, 12);
    port.starve_if(0, true);
    EXPECT_EQ(port.awaiting_credit(), 0b01);
    EXPECT_EQ(port.request_switch(), 0b10);
    port.send(1, 13);
    port.resume(0);
    EXPECT_EQ(port.awaiting_credit(), 0);

    const PortCounters counters = port.counters(20);
    EXPECT_EQ(counters.switch_stalls, 1);
    EXPECT_EQ(counters.credit_stalls, 1);
    EXPECT_EQ(counters.peak_flits, 2);
    // Cycles 10 to 12, 11 to 13, and 11 to 19.
    EXPECT_EQ(counters.buffered_flit_cycles, 3 + 3 + 9);
}

TEST(OutputPort, FreesAVcWithItsTailAndWakesOnlyAHolderThatHadNoCredit) {
    Arena arena;
    OutputPort port = OutputPorts(arena, 3, 2, 1)[1];
    port.grant(1, {4, 0});
    EXPECT_EQ(port.free(), 0b01);
    EXPECT_TRUE(port.send(1, false));
    EXPECT_TRUE(port.accept_credit(1));
    EXPECT_EQ(port.holder(1), PortVc(4, 0));
    EXPECT_TRUE(port.send(1, true));
    EXPECT_EQ(port.free(), 0b11);
    EXPECT_FALSE(port.accept_credit(1));
    EXPECT_EQ(port.flits_out(), 2);
}

}  // namespace
}  // namespace cubenoc::test
