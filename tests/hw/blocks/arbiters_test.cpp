#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cubenoc/random.hpp>

#include <numeric>

#include "hw/router/router_pipeline.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

/// All that a new kind of arbiter needs, beside its value of ArbiterKind.
struct LowestFirstArbiter {
    static constexpr bool kStatePerRequester = false;
    LowestFirstArbiter(Arena& /*arena*/, unsigned /*requesters*/) {}
    static unsigned pick(std::uint64_t requests) { return lowest(requests); }
    static bool prefers(unsigned a, unsigned b) { return a < b; }
    static void grant(unsigned /*winner*/) {}
};
constexpr auto kLowestFirst = static_cast<ArbiterKind>(200);
const Registration<ArbiterPolicy> kRegistered{"lowest_first",
                                              policy_of<LowestFirstArbiter>(kLowestFirst)};

/// Requesters in the order of their priority.
using Order = std::vector<unsigned>;

Order ascending(unsigned requesters) {
    Order order(requesters);
    std::iota(order.begin(), order.end(), 0);
    return order;
}

unsigned first_in(const Order& order, std::uint64_t requests) {
    return *std::ranges::find_if(order, [&](unsigned at) { return (requests >> at & 1U) != 0; });
}

void rotate_past(Order& order, unsigned winner) {
    std::rotate(order.begin(), std::ranges::find(order, winner) + 1, order.end());
}

void send_to_back(Order& order, unsigned winner) {
    std::erase(order, winner);
    order.push_back(winner);
}

RC_GTEST_PROP(RoundRobinArbiter, FollowsAnOrderThatRotatesPastTheWinner, (std::uint64_t seed)) {
    Random random(seed);
    Order order = ascending(kMaxPorts);
    RoundRobinArbiter arbiter;
    for (unsigned cycle = 0; cycle < 100; ++cycle) {
        const std::uint64_t sparse = random.next();
        const std::uint64_t requests =
            (sparse & random.next()) | bit<std::uint64_t>(random.below(kMaxPorts));
        const unsigned winner = first_in(order, requests);
        RC_ASSERT(arbiter.pick(requests) == winner);
        RC_ASSERT(arbiter.prefers(order[3], order.back()));
        arbiter.grant(winner);
        rotate_past(order, winner);
    }
}

/// Packets of one flit come at random to the ports of a lone router, all for port 0. Returns
/// whether they left as an order of priority says, which `update` changes after each grant.
bool router_follows(ArbiterKind kind, void (*update)(Order&, unsigned)) {
    constexpr unsigned kCores = 6;
    const Design design = make_design(Topology(mesh({1}), {.cores = kCores}), "dor",
                                      {.vcs = 1, .stages = 1, .arbiter = kind});
    const unsigned first_port = design.topology->link_ports(RouterId{0});
    FlitPool pool(design.topology->link().flit_bytes);
    RouterContext context(design, pool);
    RouterCore& router = context.build_router(RouterId{0});
    Random random(1);
    Order order = ascending(first_port + kCores);
    PortMask waiting = 0;
    for (Cycle now = 0; now < 200; ++now) {
        for (const unsigned port :
             {first_port + random.below(kCores), first_port + random.below(3)}) {
            if ((waiting & bit<PortMask>(port)) == 0) {
                const FlitRef flit = pool.allocate(true);
                pool[flit] = {};
                router.accept_flit(port, 0, flit, now);
                waiting |= bit<PortMask>(port);
            }
        }
        const unsigned winner = first_in(order, waiting);
        std::array<Departure, kMaxPorts> departures;
        if (router.step(now, departures.data()) != &departures[1] ||
            departures[0].input.port != winner) {
            return false;
        }
        router.accept_credit(departures[0].output.port, 0);
        waiting &= ~bit<PortMask>(winner);
        update(order, winner);
    }
    return true;
}

TEST(MatrixArbiter, FavoursTheRequesterThatWonLongestAgo) {
    EXPECT_TRUE(router_follows(ArbiterKind::matrix, send_to_back));
    EXPECT_FALSE(router_follows(ArbiterKind::matrix, rotate_past));
    EXPECT_TRUE(router_follows(ArbiterKind::round_robin, rotate_past));
}

TEST(ArbiterPolicy, OfAKindThatOneFileRegistersRunsInTheRouter) {
    EXPECT_TRUE(router_follows(kLowestFirst, [](Order& /*order*/, unsigned /*winner*/) {}));
    EXPECT_FALSE(router_follows(kLowestFirst, rotate_past));
}

TEST(ArbiterPolicy, OfAKindThatNobodyRegistersIsRefused) {
    EXPECT_THAT([] { router_follows(static_cast<ArbiterKind>(201), rotate_past); },
                Refuses("router.arbiter", "201"));
}

}  // namespace
}  // namespace cubenoc::test
