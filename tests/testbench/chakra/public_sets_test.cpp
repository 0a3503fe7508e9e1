// Sets from ASTRA-sim, STAGE and MLCommons, in $CUBENOC_REFERENCE/chakra.
#include <fmt/format.h>

#include <cstdlib>

#include "tests/testbench/chakra/traces.hpp"

namespace cubenoc::test {
namespace {

class ChakraPublicSets : public ChakraTest {
protected:
    void SetUp() override {
        if (reference_ == nullptr) {
            GTEST_SKIP() << "CUBENOC_REFERENCE is not set";
        }
    }

    std::string path(std::string_view name) const {
        return fmt::format("{}/chakra/{}", reference_, name);
    }
    std::string file(std::string_view name) const { return " traffic.file=" + path(name) + " "; }

private:
    const char* reference_ = std::getenv("CUBENOC_REFERENCE");
};

TEST_F(ChakraPublicSets, OneCollectiveTakesTheCyclesOfTheSameOneThatKeysGive) {
    for (const auto& [set, keys] : std::map<std::string, std::string>{
             {"all_gather", "allgather traffic.bytes=4MiB"},
             {"all_reduce", "allreduce traffic.bytes=1MiB"},
             {"all_to_all", "alltoall traffic.bytes=1MiB"},
             {"reduce_scatter", "reducescatter traffic.bytes=1MiB"}}) {
        const Json result = run(kMesh + file("one_collective/" + set + ".3.et"));
        EXPECT_EQ(result["collective"]["verified"], true) << set;
        EXPECT_EQ(result["cycles"], cycles(fmt::format("{}traffic.collective={}", kMesh, keys)))
            << set;
    }
}

TEST_F(ChakraPublicSets, TheRingLessItsComputeIsWithinFivePercentOfItsMscclTwin) {
    const double twin =
        cycles("topology.k=8x1 traffic.bytes=1MiB" + file("ring/custom_allreduce.xml"));
    EXPECT_NEAR(cycles("topology.k=8x1" + file("ring/custom_allreduce.0.et")) - 7 * 7000, twin,
                0.05 * twin);
}

TEST_F(ChakraPublicSets, TheParallelTransformerRunsWithItsGroups) {
    const std::string set = "topology.k=4x2" + file("parallel/w.5.et");
    const std::string key = "traffic.process_groups=" + path("parallel/w.json");
    EXPECT_THAT(running(set), Refuses(key));
    const Json result = run(set + key);
    EXPECT_EQ(result["collective"]["verified"], true);
    EXPECT_GE(result["cycles"], result["collective"]["bound_cycles"]);
}

TEST_F(ChakraPublicSets, TheLonePyTorchRankIsDescribedAndRunsOnceItIsLinkedAsTheOthers) {
    EXPECT_THAT(running(file("pytorch/chakra.0.et.gz")),
                Refuses("only rank 0", "3664 nodes", "7 collectives", "chakra.1.et.gz"));
    for (int rank = 0; rank < 4; ++rank) {
        std::filesystem::create_symlink(path("pytorch/chakra.0.et.gz"),
                                        folder.path() / fmt::format("w.{}.et.gz", rank));
    }
    const Json result =
        run(kMesh + "traffic.scale=0.001 traffic.file=" + (folder.path() / "w.0.et.gz").string());
    EXPECT_EQ(result["collective"]["verified"], true);
}

}  // namespace
}  // namespace cubenoc::test
