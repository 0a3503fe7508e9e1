#include "tests/support/refusal.hpp"
#include "tests/testbench/workload/rig.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

/// A small ring all-reduce on a 4x3 mesh with two cores a node, and then `more`.
Settings on_fat_mesh(Settings more) {
    more.insert(more.begin(), {"topology.kind=mesh", "topology.k=4x3", "node.cores=2",
                               "traffic.bytes=1KiB", "traffic.algorithm=ring"});
    return more;
}

std::vector<std::uint32_t> cores_of_group(const Settings& settings, std::size_t group) {
    const Plan plan = workload_of(settings).plan;
    std::vector<std::uint32_t> cores;
    for (const Rank rank : plan.schedule().collectives.at(group).members) {
        cores.push_back(index(plan.mapping()[index(rank)]));
    }
    return cores;
}

TEST(Over, GroupsAreTheCoresThatDifferOnlyAlongTheAxes) {
    EXPECT_THAT(cores_of_group(on_fat_mesh({"traffic.over=[core,x]"}), 1),
                ElementsAre(8, 9, 10, 11, 12, 13, 14, 15));
    EXPECT_THAT(cores_of_group(on_fat_mesh({"traffic.over=y"}), 3), ElementsAre(3, 11, 19));
    EXPECT_THAT(cores_of_group(on_fat_mesh({"traffic.over=[core,y]", "traffic.mapping=linear"}), 1),
                ElementsAre(2, 3, 10, 11, 18, 19));
    EXPECT_THAT(cores_of_group(on_fat_mesh({"traffic.over=y", "traffic.mapping=[9,4,17,1,12]"}), 0),
                ElementsAre(9, 17, 1));
    EXPECT_THAT(cores_of_group({"topology.kind=fattree", "topology.k=4", "traffic.over=z"}, 1),
                ElementsAre(1, 5, 9, 13));
}

TEST(Over, TheDescriptionShowsTheShape) {
    const auto words = [](const Settings& more) {
        return workload_of(on_fat_mesh(more)).description;
    };
    EXPECT_EQ(words({"traffic.over=[x,core]"}),
              "allreduce of 1 KiB in 3 groups of 8 ranks (2 cores x 4 along x) by ring");
    EXPECT_EQ(words({"traffic.over=[x,y]"}),
              "allreduce of 1 KiB in 2 groups of 12 ranks (4x3 along x and y) by ring");
    EXPECT_THAT(words({"traffic.over=y", "traffic.ranks=20"}),
                StartsWith("allreduce of 1 KiB in 8 groups of 2 to 3 ranks (up to 3 along y)"));
}

TEST(Over, HasTheDigestOfTheSameGroupsByStride) {
    const auto digest = [](const Settings& more) { return run(on_fat_mesh(more))["digest"]; };
    EXPECT_EQ(digest({"traffic.over=y"}), digest({"traffic.groups=8", "traffic.group_stride=8"}));
    EXPECT_EQ(digest({"traffic.over=core,x"}), digest({"traffic.groups=3"}));
    EXPECT_EQ(digest({"traffic.over=core,x,y"}), digest({}));
}

TEST(Over, EachRingFollowsNeighboursWithinItsGroup) {
    const Json result = run(on_fat_mesh({"traffic.over=[x,y]"}));
    EXPECT_EQ(result["flits"]["hops"], result["flits"]["delivered"]);
}

TEST(Over, AFileMayMixWordsAndNumbersAndItsResolvedFormRepeatsTheRun) {
    Config config = config_of(on_fat_mesh({}));
    config.load_text("[traffic]\nover = [\"Core\", 1]\n", "chip.toml");
    const Json result = run(config);
    EXPECT_EQ(result["digest"], run(on_fat_mesh({"traffic.over=[core,y]"}))["digest"]);
    Config again;
    again.load_text(config.to_toml(), "config.toml");
    EXPECT_EQ(run(again)["digest"], result["digest"]);
}

TEST(Over, UnequalGroupsReportTheBandwidthOfTheLargest) {
    // The rows of 2 and 4 ranks share no link, so the longer one sets the time.
    const Settings ring{"traffic.algorithm=ring", "traffic.bytes=4KiB", "traffic.over=x"};
    const auto on = [&](const std::string& mapping) {
        Settings settings = ring;
        settings.push_back("traffic.mapping=" + mapping);
        return run(settings);
    };
    const Json both = on("[0,1,4,5,6,7]");
    const Json longer = on("[4,5,6,7]");
    EXPECT_EQ(both["cycles"], longer["cycles"]);
    EXPECT_EQ(both["collective"]["groups"], 2);
    for (const char* field : {"bytes", "algorithm_bandwidth", "bus_bandwidth"}) {
        EXPECT_EQ(both["collective"][field], longer["collective"][field]) << field;
    }
    // Some schedule might let the 6 ports share the 2(N-1) buffers of 256 flits of both groups.
    EXPECT_EQ(both["collective"]["bound_cycles"], ((2 * 1 + 2 * 3) * 256 + 5) / 6);
}

TEST(Over, MistakesAreRefusedWithTheCause) {
    const auto with = [](const Settings& more) {
        return [more] { workload_of(on_fat_mesh(more)); };
    };
    EXPECT_THAT(with({"traffic.over=z"}), Refuses("4x3 mesh has no axis z", "core, x, y"));
    EXPECT_THAT(with({"traffic.over=2"}), Refuses("no axis 2"));
    EXPECT_THAT(with({"traffic.over=[x,0]"}), Refuses("axis x twice"));
    EXPECT_THAT(with({"traffic.over=[]"}), Refuses("at least one"));
    EXPECT_THAT(with({"traffic.over=x", "traffic.groups=2"}),
                Refuses("traffic.groups is 2", "traffic.over"));
    EXPECT_THAT(
        with({"traffic.over=y", "traffic.ranks=20", "traffic.collective=reduce", "traffic.root=2"}),
        Refuses("traffic.root is 2", "0 to 1"));
}

}  // namespace
}  // namespace cubenoc::test
