#include "testbench/workload/sizes_file.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/testbench/workload/rig.hpp"

namespace cubenoc::test {
namespace {

TEST(SizesFile, ReadsTheSameAsASpreadsheetSavesIt) {
    for (const char* text :
         {"src,dst,bytes\n0,1,2048\n3,0,8\n",
          "\xEF\xBB\xBFTokens\r\n\r\nBytes; Dst; Src; Note\r\n2 KiB;1;0;a\r\n;;\r\n8,0;0;3;"}) {
        EXPECT_THAT(
            read_sizes(text, "s.csv", 4),
            testing::ElementsAre(testing::FieldsAre(0, 1, 2048), testing::FieldsAre(3, 0, 8)));
    }
}

TEST(SizesFile, NamesTheLineAndTheCauseOfAFault) {
    const auto reading = [](const std::string& rows) {
        return [rows] { read_sizes("src,dst,bytes\n" + rows, "s.csv", 4); };
    };
    EXPECT_THAT(reading("0,1,4\n1,4,4\n"), Refuses("s.csv:3", "dst is 4", "0 to 3"));
    EXPECT_THAT(reading("0,1,6\n"), Refuses("s.csv:2", "multiple of 4"));
    EXPECT_THAT(reading("0,1,4\n1,0,4\n0,1,8\n"), Refuses("s.csv:4", "line 2"));
    EXPECT_THAT(reading("0,1,1TiB\n0,2,4\n"), Refuses("s.csv:3", "limit"));
    EXPECT_THAT(reading("0,1,0\n2,2,8\n"), Refuses("s.csv", "nothing to send"));
}

TEST(Skew, TheFirstRanksPortBoundsTheTime) {
    // With 4 ranks, the shares are 12, 6, 4 and 3 in 25.
    const Json result = run(Settings{"topology.k=2x2", "traffic.skew=1", "traffic.bytes=1600",
                                     "traffic.algorithm=direct"})["collective"];
    EXPECT_EQ(result["description"], "alltoall of 192 B to 768 B a pair on 4 ranks by direct");
    EXPECT_EQ(result["verified"], true);
    EXPECT_EQ(result["bytes"], 1600);
    EXPECT_EQ(result["bound_cycles"], 3 * 768 / 16);
    EXPECT_EQ(result["bound_for"], "any schedule");
    EXPECT_DOUBLE_EQ(result["bus_bandwidth"]["bytes_per_cycle"].get<double>(),
                     result["algorithm_bandwidth"]["bytes_per_cycle"].get<double>() * 3 / 4);
}

TEST(Skew, OfZeroIsTheEqualAlltoall) {
    const auto digest = [](const std::string& setting) {
        return run(Settings{"traffic.algorithm=direct", "traffic.bytes=1000", setting})["digest"];
    };
    EXPECT_EQ(digest("traffic.skew=0"), digest("traffic.collective=alltoall"));
}

TEST(SizesKey, ServesEveryGroupAndANamedWorkloadAndItsScheduleRunsAgain) {
    const Scratch scratch;
    const std::string file = scratch.write("s.csv", "src,dst,bytes\n0,3,160\n2,1,32\n").string();
    const Settings rows{"traffic.sizes=" + file, "traffic.over=x", "traffic.algorithm=direct"};
    const Json result = run(rows);
    EXPECT_EQ(result["collective"]["verified"], true);
    EXPECT_EQ(result["flits"]["delivered"], 4 * (10 + 2));
    EXPECT_EQ(run(Settings{"workload.moe.sizes=" + file, "workload.moe.over=x",
                           "workload.moe.algorithm=direct"})["digest"],
              result["digest"]);

    const auto saved = scratch.write("s.json", schedule_json(workload_of(rows).plan.schedule()));
    const std::string replay = "traffic.file=" + saved.string();
    EXPECT_EQ(run(Settings{replay})["digest"], result["digest"]);
    EXPECT_THAT(
        [&] {
            workload_of(Settings{replay, "traffic.bytes=1KiB"});
        },
        Refuses("has sizes", "traffic.bytes"));
}

TEST(SizesKey, MistakesAreRefusedWithTheCause) {
    const Scratch scratch;
    const std::string sizes =
        "traffic.sizes=" + scratch.write("s.csv", "src,dst,bytes\n0,5,9GiB\n").string();
    const auto with = [](const Settings& settings) {
        return [settings] {
            const Config config = config_of(settings);
            finite_workload(config, design_from(config), WorkloadUse::run);
        };
    };
    EXPECT_THAT(with({sizes, "traffic.skew=1"}), Refuses("traffic.skew", "traffic.sizes"));
    EXPECT_THAT(with({sizes, "traffic.collective=allgather"}), Refuses("only an alltoall"));
    EXPECT_THAT(with({sizes, "traffic.over=x"}), Refuses("s.csv:2", "within each group"));
    EXPECT_THAT(with({"traffic.skew=1", "traffic.algorithm=min_steps"}),
                Refuses("one size", "direct, halving_doubling, ring"));
    EXPECT_THAT(with({"traffic.skew=1", "topology.k=128x64"}), Refuses("pairs", "limit"));
    EXPECT_THAT(with({sizes}), Refuses("traffic.sizes", "run.data=false"));
    EXPECT_THAT(with({"traffic.bytes=1GiB"}), Refuses("traffic.bytes", "run.data=false"));
}

}  // namespace
}  // namespace cubenoc::test
