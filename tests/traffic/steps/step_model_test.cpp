// The checker against schedules with one planted conflict each.
#include "tests/support/refusal.hpp"
#include "tests/traffic/steps/cases.hpp"

namespace cubenoc::test {
namespace {

/// Plain messages, all in step 0, each given by its ranks and the routers of its path.
struct Trip {
    std::uint32_t src;
    std::uint32_t dst;
    std::vector<std::uint32_t> routers;
    std::uint8_t port = kAny;
    std::uint8_t lane = kAny;
};

auto checking_on_a_line(const std::vector<Trip>& trips, NodeParameters node,
                        LinkParameters link = {}) {
    const Topology topology(mesh({4}), node, link);
    Schedule schedule{.ranks = topology.cores(), .conflict_free = true};
    for (const Trip& trip : trips) {
        std::vector<Waypoint> way;
        way.reserve(trip.routers.size());
        for (const std::uint32_t router : trip.routers) {
            way.push_back({RouterId{router}, trip.lane});
        }
        add(schedule,
            {.src = Rank{trip.src},
             .dst = Rank{trip.dst},
             .op = Op::send,
             .src_port = trip.port,
             .bytes = 4},
            {}, way);
    }
    return [=] { check(schedule, topology, linear_mapping(schedule.ranks)); };
}

TEST(StepModel, ALaneCarriesOnePathAStep) {
    std::vector<Trip> trips{{0, 2, {0, 1, 2}}, {1, 3, {1, 2, 3}}};
    EXPECT_THAT(checking_on_a_line(trips, {}),
                Refuses("step 0, transfer 1", "link 1", "used twice", "transfer 0"));
    EXPECT_NO_THROW(checking_on_a_line(trips, {}, {.lanes = 2})());
    trips.push_back({1, 2, {1, 2}});
    EXPECT_THAT(checking_on_a_line(trips, {.ports = 2}, {.lanes = 2}),
                Refuses("transfer 2", "more paths than its 2 lanes"));
}

TEST(StepModel, ANamedLaneIsKeptAndAnOpenOneGivesWay) {
    std::vector<Trip> trips{{0, 2, {0, 1, 2}}, {1, 3, {1, 2, 3}, kAny, 0}};
    EXPECT_NO_THROW(checking_on_a_line(trips, {}, {.lanes = 2})());
    trips[0].lane = 0;
    EXPECT_THAT(checking_on_a_line(trips, {}, {.lanes = 2}), Refuses("lane 0 of", "used twice"));
}

TEST(StepModel, AHalfDuplexLinkPointsOneWay) {
    const std::vector<Trip> trips{{0, 1, {0, 1}}, {1, 0, {1, 0}}};
    EXPECT_NO_THROW(checking_on_a_line(trips, {})());
    EXPECT_THAT(checking_on_a_line(trips, {}, {.duplex = Duplex::half}),
                Refuses("transfer 1", "half-duplex link"));
}

TEST(StepModel, APortServesOneMessageAStep) {
    const std::vector<Trip> sends{{1, 0, {1, 0}}, {1, 2, {1, 2}}};
    EXPECT_THAT(checking_on_a_line(sends, {}), Refuses("transfer 1", "rank 1 sends", "ports=1"));
    EXPECT_NO_THROW(checking_on_a_line(sends, {.ports = 2})());
    EXPECT_THAT(checking_on_a_line({{0, 1, {0, 1}}, {2, 1, {2, 1}}}, {}),
                Refuses("transfer 1", "rank 1 receives"));
    EXPECT_THAT(checking_on_a_line({{1, 0, {1, 0}, 1}, {1, 2, {1, 2}, 1}}, {.ports = 2}),
                Refuses("transfer 1", "on port 1"));
}

TEST(StepModel, ASharedPortServesOneRemoteMessage) {
    const std::vector<Trip> remote{{2, 0, {1, 0}}, {3, 4, {1, 2}}};
    EXPECT_NO_THROW(checking_on_a_line(remote, {.cores = 2})());
    EXPECT_THAT(checking_on_a_line(remote, {.cores = 2, .shared = true}),
                Refuses("transfer 1", "shared port of router 1"));
    EXPECT_NO_THROW(
        checking_on_a_line({{2, 0, {1, 0}}, {3, 2, {1}}}, {.cores = 2, .shared = true})());
}

TEST(StepModel, APathMustBeGivenAndFollowLinks) {
    EXPECT_THAT(checking_on_a_line({{0, 2, {}}}, {}), Refuses("transfer 0", "no path"));
    EXPECT_THAT(checking_on_a_line({{0, 2, {0, 2}}}, {}), Refuses("transfer 0", "no such link"));
    EXPECT_THAT(checking_on_a_line({{0, 2, {0, 1}}}, {}), Refuses("transfer 0", "path leads"));
}

class BrokenGossip : public testing::Test {
protected:
    auto checking() const {
        return [this] { check(schedule, request.topology(), request.mapping); };
    }

    /// Every link is busy in both rounds.
    Request request = request_for(torus({3, 3}), CollectiveKind::allgather, {.ports = 4});
    Schedule schedule = checked("gossip", request).schedule;
};

TEST_F(BrokenGossip, ATokenNotYetHeldIsRefused) {
    Transfer& first = schedule.transfers[5];
    first.chunk = (first.chunk + 4) % 9;
    EXPECT_THAT(checking(), Refuses("step 0, transfer 5",
                                    "does not hold chunk " + std::to_string(first.chunk)));
}

TEST_F(BrokenGossip, AMissingTransferIsRefused) {
    const Transfer lost = schedule.transfers.back();
    schedule.transfers.pop_back();
    EXPECT_THAT(checking(), Refuses("step 1", "rank " + std::to_string(index(lost.dst)),
                                    "chunk " + std::to_string(lost.chunk)));
}

TEST_F(BrokenGossip, CombinedTokensAreRefused) {
    const auto second_round = std::ranges::find_if(
        schedule.transfers, [](const Transfer& one) { return one.step == 1 && one.chunk < 8; });
    second_round->count = 2;
    EXPECT_THAT(checking(), Refuses("step 1", "combines several chunks"));
}

}  // namespace
}  // namespace cubenoc::test
