// The blocks of the network interface and of the half-duplex link.
#include <gmock/gmock.h>

#include "hw/interface/ejector.hpp"
#include "hw/interface/injector.hpp"
#include "hw/link/duplex_arbiter.hpp"

namespace cubenoc::test {
namespace {

/// "1:0 head" is a head from core 1 on VC 0.
std::string words(const Injection& flit) {
    return std::to_string(flit.core) + ':' + std::to_string(flit.vc) + (flit.head ? " head" : "") +
           (flit.tail ? " tail" : "");
}

TEST(Packetiser, EndsAPacketAtItsSizeOrWithItsMessageAndOnlyThenChangesCoreAndVc) {
    Packetiser packetiser(0, 3);
    const auto next = [&](bool last) {
        return words(packetiser.inject(0b11, 0b11, [&](unsigned /*core*/) { return last; }));
    };
    EXPECT_EQ(next(false), "0:0 head");
    EXPECT_FALSE(packetiser.ready(0b10, 0b11));
    EXPECT_FALSE(packetiser.ready(0b11, 0b10));
    EXPECT_EQ(next(false), "0:0");
    EXPECT_EQ(next(false), "0:0 tail");
    EXPECT_EQ(next(false), "1:1 head");
    EXPECT_EQ(next(true), "1:1 tail");
    EXPECT_EQ(next(true), "0:0 head tail");
}

struct EndlessMessages {
    static PortMask offering(unsigned /*vnet*/) { return 1; }
    static bool is_last(unsigned /*core*/, unsigned /*vnet*/) { return false; }
    static Header header(unsigned /*core*/, unsigned /*vnet*/) { return {}; }
};

TEST(Injector, AlternatesItsVirtualNetworksAndSendsOnlyWithACredit) {
    Arena arena;
    Injector injector(arena, {.vcs = 2, .vnets = 2, .buffer_flits = 2});
    const auto next_vc = [&] {
        const std::optional<Injection> flit = injector.inject(EndlessMessages{});
        return flit ? static_cast<int>(flit->vc) : -1;
    };
    for (const int vc : {0, 2, 0, 2, -1}) {
        EXPECT_EQ(next_vc(), vc);
    }
    injector.accept_credit(2);
    EXPECT_EQ(next_vc(), 2);
    EXPECT_EQ(injector.credits().outstanding(), 4);
}

TEST(Ejector, TakesItsVcsInTurnAndPassesOverThoseThatAreHeld) {
    Arena arena;
    FlitPool pool(4);
    Ejector ejector(arena, {.vcs = 1, .vnets = 3});
    for (const unsigned offset : {0, 1, 2, 3, 4}) {
        ejector.accept_flit(offset % 3, pool.take_from({.header = {.offset = offset},
                                                        .payload = std::vector<std::byte>(4)}));
    }
    const auto stalls = [](unsigned /*core*/, unsigned vnet) { return vnet == 1; };
    for (const unsigned offset : {0, 2, 3}) {
        EXPECT_EQ(pool[ejector.eject(pool, stalls).value().flit].header.offset, offset);
    }
    EXPECT_FALSE(ejector.eject(pool, stalls));
    EXPECT_EQ(ejector.eject().value().vc, 1);
}

TEST(DuplexArbiter, TurnsAfterABurstAndLosesTheTurnaround) {
    DuplexArbiter<char> arbiter({.turnaround_cycles = 1, .burst_flits = 2});
    for (const char flit : std::string("abcXY")) {
        arbiter.offer(flit < 'a' ? 1 : 0, 0, flit);
    }
    std::string admitted;
    while (!arbiter.empty()) {
        const auto flit = arbiter.step();
        admitted += flit ? flit->flit : '-';
    }
    EXPECT_EQ(admitted, "ab-XY-c");
}

TEST(DuplexArbiter, TurnsWithinABurstForAHigherPriorityAndLetsThatPassTheQueue) {
    DuplexArbiter<char> arbiter({.turnaround_cycles = 1},
                                {.vcs = 1, .vnets = 2, .vnet = {{{}, {.priority = 1}}}});
    arbiter.offer(0, 0, 'a');
    arbiter.offer(0, 0, 'b');
    arbiter.offer(1, 0, 'X');
    EXPECT_EQ(arbiter.step().value().flit, 'a');
    arbiter.offer(1, 1, 'Y');
    EXPECT_FALSE(arbiter.step());
    for (const char flit : {'Y', 'X'}) {
        EXPECT_EQ(arbiter.step().value().flit, flit);
    }
}

TEST(PriorityArbiter, KeepsTheTurnsOfALevelThatAHigherOneInterrupts) {
    Arena arena;
    const VnetClasses classes(
        {.vnets = 3, .vnet = {{{.priority = 7}, {.priority = 200}, {.priority = 7}}}});
    PriorityArbiter arbiter(arena, classes, 3, 1);
    for (const unsigned next : {0, 2, 0, 2}) {
        EXPECT_EQ(arbiter.grant(0b111), 1);
        EXPECT_EQ(arbiter.grant(0b101), next);
    }
}

}  // namespace
}  // namespace cubenoc::test
