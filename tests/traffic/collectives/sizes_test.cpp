// The all-to-all with unequal messages.
#include "traffic/collectives/sizes.hpp"

#include <cmath>
#include <numeric>

#include "hw/kernel/datapath.hpp"
#include "tests/support/refusal.hpp"
#include "tests/traffic/collectives/rig.hpp"
#include "traffic/collectives/choose.hpp"

namespace cubenoc::test {
namespace {

CollectiveJob sized_job(const Design& design, MessageSizes sizes, std::uint64_t bytes = 0) {
    CollectiveJob job = job_on(design, bytes, CollectiveKind::alltoall);
    job.sizes = std::move(sizes);
    return job;
}

CollectiveJob three_pairs() {
    return sized_job(design_on(mesh({8})),
                     {.listed = {{0, 1, 1600}, {5, 1, 3200}, {2, 2, 64000}, {3, 7, 4}, {7, 0, 0}}});
}

TEST(Sizes, ASkewCutsEachBufferByZipfsLaw) {
    constexpr std::uint64_t kBytes = 100004;
    for (const double skew : {0.3, 1.0, 2.5}) {
        const std::vector<std::uint64_t> sizes = MessageSizes{.skew = skew}.table(7, kBytes);
        double harmonic = 0;
        for (int place = 1; place <= 7; ++place) {
            harmonic += std::pow(place, -skew);
        }
        for (std::size_t chunk = 0; chunk < sizes.size(); ++chunk) {
            EXPECT_NEAR(sizes[chunk], kBytes * std::pow(chunk % 7 + 1, -skew) / harmonic, 4);
        }
        EXPECT_EQ(std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}), 7 * kBytes);
    }
}

TEST(Sizes, OnlyPairsWithBytesSendAndOnlyTheyCountForTheBounds) {
    const Plan plan = plan_of(three_pairs(), "direct");
    EXPECT_EQ(plan.schedule().transfers.size(), 3);
    // Rank 1 receives two messages, of 100 and 200 flits.
    EXPECT_EQ(step_count(plan.schedule()), 2);
    EXPECT_EQ(plan.schedule().bound_steps, 2);
    EXPECT_EQ(lower_bound(plan).cycles, 300);
    EXPECT_EQ(lower_bound(plan).by, "the ports of core 1");

    const CollectiveJob lone = sized_job(design_on(mesh({8})), {.listed = {{2, 4, 4}}});
    EXPECT_EQ(lower_bound(plan_of(lone, "direct")).cycles, lone_latency(3, 2, 2, 1));
    EXPECT_EQ(cycles_of(lone, "direct"), lone_latency(3, 2, 2, 1));
}

TEST(Sizes, EqualSizesThatAreListedRunLikeTheEqualAlltoall) {
    const Design design = design_on(torus({3, 2}), {.ports = 2});
    MessageSizes sizes;
    for (std::uint32_t pair = 0; pair < 36; ++pair) {
        sizes.listed.push_back({pair / 6, pair % 6, 200});
    }
    const CollectiveJob equal = sized_job(design, {}, 1200);
    const CollectiveJob listed = sized_job(design, sizes);
    for (const std::string& algorithm : algorithms_for(listed)) {
        EXPECT_EQ(cycles_of(listed, algorithm), cycles_of(equal, algorithm)) << algorithm;
        EXPECT_EQ(lower_bound(plan_of(listed, algorithm)).cycles,
                  lower_bound(plan_of(equal, algorithm)).cycles);
    }
}

TEST(Sizes, AutoIsWithinATenthOfTheBestAlgorithm) {
    const Design design = design_on(torus({4, 4}));
    for (const CollectiveJob& job : {three_pairs(), sized_job(design, {.skew = 1}, 8192),
                                     sized_job(design, {.skew = 0.2}, 64)}) {
        const Cycle chosen = cycles_of(job, choose_algorithm(job).algorithm);
        for (const std::string& algorithm : algorithms_for(job)) {
            EXPECT_LE(chosen * 10, cycles_of(job, algorithm) * 11) << algorithm;
        }
    }
}

TEST(Sizes, TheCheckerMissesNoPairThatHasBytes) {
    for (const std::string& algorithm : algorithms_for(three_pairs())) {
        const Schedule whole = build_collective(three_pairs(), algorithm).generated.schedule;
        for (std::size_t lost = 0; lost < whole.transfers.size(); ++lost) {
            Schedule faulty = whole;
            faulty.transfers.erase(faulty.transfers.begin() + static_cast<std::ptrdiff_t>(lost));
            EXPECT_THAT([&] { check(faulty); }, Refuses("chunk")) << algorithm << lost;
        }
    }
}

TEST(Sizes, AFlippedBitIsFoundInTheResult) {
    for (const std::string& algorithm : algorithms_for(three_pairs())) {
        const Plan plan = plan_of(three_pairs(), algorithm);
        Fabric fabric(plan.design());
        fabric.datapath().tamper(
            [done = false](PortId, const Header& header, std::span<std::byte> payload) mutable {
                if (header.source == CoreId{5} && !std::exchange(done, true)) {
                    payload[0] ^= std::byte{1};
                }
                return true;
            });
        const Player player(plan, fabric);
        fabric.run();
        EXPECT_FALSE(player.verified()) << algorithm;
        EXPECT_THAT(player.wrong_data(), testing::HasSubstr("rank 1 ended the alltoall"));
    }
}

TEST(Sizes, AFileStatesThemAndIsRefusedIfTheyDoNotFit) {
    const auto checking = [](const std::string& fields) {
        return [fields] {
            check(read_schedule(
                R"({"ranks": 2, "transfers": [{"src": 0, "dst": 1, "chunk": 1}], )" + fields + "}",
                "a.json", 64));
        };
    };
    const std::string alltoall = R"("collective": "alltoall", )";
    EXPECT_NO_THROW(checking(alltoall + R"("sizes": [0, 40, 0, 8])")());
    EXPECT_THAT(checking(alltoall + R"("sizes": [0, 40, 4, 8])"), Refuses("never gets chunk 2"));
    EXPECT_THAT(checking(alltoall + R"("sizes": [0, 40, 0])"), Refuses("3 entries", "needs 4"));
    EXPECT_THAT(checking(alltoall + R"("sizes": [])"), Refuses("a.json:1", "empty"));
    EXPECT_THAT(checking(alltoall + R"("sizes": [0, 42, 0, 0])"), Refuses("42", "multiple of 4"));
    EXPECT_THAT(checking(alltoall + R"("sizes": [0, 8, 0, 0], "chunks": 8)"),
                Refuses("chunks is 8"));
    EXPECT_THAT(checking(alltoall + R"("sizes": [0, 8, 0, 0], "bytes": 64)"), Refuses("not 64"));
    EXPECT_THAT(checking(R"("collective": "gather", "sizes": [4, 4])"),
                Refuses("only an alltoall"));
}

}  // namespace
}  // namespace cubenoc::test
