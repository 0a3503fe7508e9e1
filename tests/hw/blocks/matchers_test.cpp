// iSLIP and the wavefront, which match the input ports of a switch to its output ports.
#include <cubenoc/random.hpp>

#include <gmock/gmock.h>

#include "hw/router/islip.hpp"
#include "hw/router/round_robin_arbiter.hpp"
#include "hw/router/wavefront.hpp"

namespace cubenoc::test {
namespace {

constexpr unsigned kPorts = 5;
constexpr unsigned kAllCells = (1U << kPorts * kPorts) - 1;

/// Bit kPorts * input + output stands for that pair, in the requests and in the result.
unsigned matched_cells(auto& matcher, unsigned requests) {
    for (const unsigned cell : Bits{requests}) {
        matcher.request(cell / kPorts, cell % kPorts);
    }
    unsigned matched = 0;
    matcher.allocate([&](unsigned input, unsigned output) {
        matched |= bit<unsigned>(kPorts * input + output);
        return true;
    });
    return matched;
}

/// The cells that share a row or a column with `cell`.
unsigned rivals_of(unsigned cell) {
    unsigned cells = 0;
    for (unsigned other = 0; other < kPorts; ++other) {
        cells |= bit<unsigned>(cell / kPorts * kPorts + other) |
                 bit<unsigned>(other * kPorts + cell % kPorts);
    }
    return cells & ~bit<unsigned>(cell);
}

TEST(Islip, MatchesOnePortMoreInEachCycleOfFullLoadUntilItMatchesAll) {
    Arena arena;
    Islip<RoundRobinArbiter> islip(arena, kPorts);
    for (unsigned cycle = 1; cycle < 4 * kPorts; ++cycle) {
        EXPECT_EQ(count_bits(matched_cells(islip, kAllCells)), std::min(cycle, kPorts));
    }
}

TEST(Wavefront, FindsAMatchingToWhichNoRequestCanBeAdded) {
    Arena arena;
    Wavefront::Requests cells;
    Wavefront wavefront(arena, cells, kPorts);
    Random random(1);
    for (unsigned cycle = 0; cycle < 500; ++cycle) {
        const unsigned requests = random.below(kAllCells) & random.below(kAllCells);
        const unsigned matched = matched_cells(wavefront, requests);
        ASSERT_EQ(matched & ~requests, 0);
        for (const unsigned cell : Bits{requests}) {
            ASSERT_NE((matched & bit<unsigned>(cell)) != 0, (matched & rivals_of(cell)) != 0);
        }
    }
}

TEST(Wavefront, ServesEveryPairOnceInEachTurnOfItsDiagonals) {
    Arena arena;
    Wavefront::Requests cells;
    Wavefront wavefront(arena, cells, kPorts);
    unsigned served = 0;
    for (unsigned cycle = 0; cycle < kPorts; ++cycle) {
        served |= matched_cells(wavefront, kAllCells);
    }
    EXPECT_EQ(served, kAllCells);
}

}  // namespace
}  // namespace cubenoc::test
