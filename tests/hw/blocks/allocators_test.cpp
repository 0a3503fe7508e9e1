#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cubenoc/random.hpp>

#include "hw/router/switch_allocator.hpp"
#include "hw/router/vc_allocator.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;

/// The VCs of one input port, each holding a VC of that output port.
std::vector<InputVc> wanting(std::initializer_list<unsigned> ports) {
    std::vector<InputVc> vcs;
    for (const unsigned port : ports) {
        vcs.emplace_back(1).output = {port, 0};
    }
    return vcs;
}

TEST(VcAllocator, GrantsEachOutputVcToOneInputAndTheInputsInTurn) {
    Arena arena;
    VcAllocator<RoundRobinArbiter> allocator(arena, 3, 2);
    const std::array<VcRequest, 4> requests{
        {{{0, 1}, {2, 0}}, {{1, 0}, {2, 0}}, {{1, 1}, {2, 1}}, {{2, 0}, {2, 0}}}};
    const auto grants = [&] {
        std::vector<bool> granted;
        std::ranges::for_each(requests,
                              [&](const VcRequest& request) { allocator.submit(request); });
        std::ranges::transform(requests, std::back_inserter(granted),
                               [&](const VcRequest& request) { return allocator.decide(request); });
        return granted;
    };
    EXPECT_THAT(grants(), ElementsAre(true, false, true, false));
    EXPECT_THAT(grants(), ElementsAre(false, true, true, false));
    EXPECT_THAT(grants(), ElementsAre(false, false, true, true));
    EXPECT_THAT(grants(), ElementsAre(true, false, true, false));
}

TEST(SwitchBidder, TakesTurnsAmongOutputsAndAmongTheVcsOfEachButOnlyOnAWin) {
    Arena arena;
    SwitchBidder<RoundRobinArbiter> bidder(arena, 3);
    const std::vector<InputVc> vcs = wanting({2, 1, 2});
    std::vector<unsigned> winners;
    for (unsigned turn = 0; turn < 6; ++turn) {
        const unsigned port = bidder.bid(0b111, vcs.data());
        EXPECT_EQ(bidder.bid(0b111, vcs.data()), port);
        winners.push_back(bidder.bid_vc());
        bidder.win(false);
    }
    EXPECT_THAT(winners, ElementsAre(1, 0, 1, 2, 1, 0));
}

TEST(SwitchBidder, StaysWithAnOutputWhileAVcWantsIt) {
    Arena arena;
    SwitchBidder<RoundRobinArbiter> bidder(arena, 3);
    const std::vector<InputVc> vcs = wanting({0, 1, 2});
    bidder.bid(0b111, vcs.data());
    bidder.win(true);
    EXPECT_EQ(bidder.bid(0b111, vcs.data()), 0);
    EXPECT_EQ(bidder.bid(0b110, vcs.data()), 1);
}

TEST(SwitchAllocator, LetsAnInputStayOnlyAfterAnUncontestedFlitThatIsNoTail) {
    const std::vector<InputVc> vcs = wanting({0, 1});
    const auto second_bid = [&](bool stays, bool contested, bool is_tail) {
        Arena arena;
        SwitchRivals rivals{};
        SwitchAllocator<RoundRobinArbiter> allocator(arena, rivals, 2, stays);
        SwitchBids first;
        allocator.bid(0, 0b11, vcs.data(), first);
        if (contested) {
            allocator.bid(1, 0b01, vcs.data(), first);
        }
        allocator.grant(first, [&](PortVc /*input*/) { return is_tail; });
        SwitchBids second;
        allocator.bid(0, 0b11, vcs.data(), second);
        return lowest(second.wanted);
    };
    EXPECT_EQ(second_bid(true, false, false), 0);
    EXPECT_EQ(second_bid(false, false, false), 1);
    EXPECT_EQ(second_bid(true, true, false), 1);
    EXPECT_EQ(second_bid(true, false, true), 1);
}

RC_GTEST_PROP(SwitchAllocator, GivesAMatchingAndStarvesNoVc, (std::uint64_t seed)) {
    constexpr unsigned kPorts = 4;
    Random random(seed);
    Arena arena;
    SwitchRivals rivals{};
    SwitchAllocator<RoundRobinArbiter> allocator(arena, rivals, kPorts, false);
    std::array<std::vector<InputVc>, kPorts> inputs;
    for (std::vector<InputVc>& vcs : inputs) {
        vcs = wanting({random.below(kPorts), random.below(kPorts), random.below(kPorts)});
    }
    std::array<VcMask, kPorts> served{};
    // A bid wins within kPorts cycles, and a VC has its turn within kPorts * 3 wins.
    for (unsigned cycle = 0; cycle < kPorts * kPorts * 3; ++cycle) {
        SwitchBids bids;
        for (unsigned port = 0; port < kPorts; ++port) {
            allocator.bid(port, 0b111, inputs[port].data(), bids);
        }
        PortMask senders = 0;
        PortMask receivers = 0;
        allocator.grant(bids, [&](PortVc input) {
            senders ^= bit<PortMask>(input.port);
            receivers ^= bit<PortMask>(inputs[input.port][input.vc].output.port);
            served[input.port] |= bit<VcMask>(input.vc);
            return false;
        });
        RC_ASSERT(receivers == bids.wanted);
        RC_ASSERT(count_bits(senders) == count_bits(bids.wanted));
    }
    RC_ASSERT(std::ranges::count(served, 0b111U) == kPorts);
}

}  // namespace
}  // namespace cubenoc::test
