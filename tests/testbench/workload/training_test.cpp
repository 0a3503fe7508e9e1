#include "testbench/workload/layers_file.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/testbench/workload/rig.hpp"

namespace cubenoc::test {
namespace {

TEST(LayersFile, ReadsTheSameAsASpreadsheetSavesIt) {
    for (const char* text :
         {"backward_cycles,gradient_bytes\n10,2048\n20,0\n",
          "\xEF\xBB\xBFMy model\r\n\r\nGradient Bytes; Layer; Backward Cycles\r\n"
          "2 KiB;a;10\r\n;;\r\n0;b;20"}) {
        EXPECT_THAT(
            read_layers(text, "layers.csv"),
            testing::ElementsAre(testing::FieldsAre(0, 10, 2048), testing::FieldsAre(0, 20, 0)));
    }
}

TEST(LayersFile, NamesTheLineAndTheCauseOfAFault) {
    const auto reading = [](const std::string& rows) {
        return [rows] { read_layers("layer,backward_cycles,gradient_bytes\n" + rows, "l.csv"); };
    };
    EXPECT_THAT(reading("a,1,4\nb,1,6\n"), Refuses("l.csv:3", "multiple of 4"));
    EXPECT_THAT(reading("a,-1,4\n"), Refuses("l.csv:2", "backward_cycles"));
    EXPECT_THAT(reading("a,1,4MB\n"), Refuses("l.csv:2", "ambiguous"));
    EXPECT_THAT(reading("a,1,1TiB\nb,1,4\n"), Refuses("l.csv:3", "limit"));
    EXPECT_THAT(reading("a,1,4\nTotal,1,4\n"), Refuses("l.csv:3", "totals"));
    EXPECT_THAT(reading("a,1,0\n"), Refuses("l.csv", "no layer has gradients"));
}

TEST(TrainingStep, ReportsWhatComputeHidesAndWhatItDoesNot) {
    const Scratch scratch;
    const auto file = scratch.write(
        "layers.csv",
        "forward_cycles,backward_cycles,gradient_bytes\n50,4000,1024\n50,4000,1024\n");
    const Cycle alone = run(Settings{"traffic.algorithm=bucket", "traffic.bytes=1KiB"})["cycles"];
    const Json result = run(Settings{"traffic.algorithm=bucket", "traffic.bucket_bytes=1KiB",
                                     "traffic.layers=" + file.string()});
    const Json& step = result["training"];
    EXPECT_EQ(result["collective"]["verified"], true);
    EXPECT_EQ(step["compute_cycles"], 8100);
    EXPECT_EQ(step["step_cycles"], 8100 + alone);
    EXPECT_EQ(step["gst_cycles"], 2 * alone);
    EXPECT_EQ(step["exposed_cycles"], alone);
    EXPECT_EQ(step["buckets"][0]["done"], 4100 + alone);
    EXPECT_EQ(result["collective"]["bound_cycles"], 8100 + 2 * 15 * 64 / 16);
    EXPECT_THAT(workload_summary(result), testing::HasSubstr("did not hide"));
}

TEST(TrainingStep, ABucketWaitsForAPlaceAmongThoseInFlight) {
    const Scratch scratch;
    const auto file =
        scratch.write("layers.csv", "backward_cycles,gradient_bytes\n1,1024\n1,1024\n");
    const Cycle alone = run(Settings{"traffic.algorithm=ring", "traffic.bytes=1KiB"})["cycles"];
    const auto with = [&](const std::string& limit) {
        return run(Settings{"traffic.algorithm=ring", "traffic.bucket_bytes=0",
                            "traffic.layers=" + file.string(),
                            "traffic.buckets_in_flight=" + limit});
    };
    const Json second = with("1")["training"]["buckets"][1];
    EXPECT_EQ(second["ready"], 2);
    EXPECT_EQ(second["start"], 1 + alone);
    EXPECT_EQ(second["done"], 1 + 2 * alone);
    EXPECT_EQ(with("2")["digest"], with("none")["digest"]);
}

}  // namespace
}  // namespace cubenoc::test
