// Verilated hardware gives one result at any number of threads.
#include "tests/rtl/flows/own_router.hpp"

namespace cubenoc::test {
namespace {

class ThreadsOfRtl : public OwnRouterTest {
protected:
    /// Expects the same result and `files` at each count, and returns the result.
    Json same_result(const std::string& run, const Words& files = {}) const {
        Json alone = all_of(run, 1, files);
        for (const unsigned threads : {2, 3, 8}) {
            EXPECT_TRUE(all_of(run, threads, files) == alone) << threads << " threads: " << run;
        }
        return alone;
    }

private:
    Json all_of(const std::string& run, unsigned threads, const Words& files) const {
        const std::string count = std::to_string(threads);
        std::filesystem::remove_all(folder.path() / "out");
        const Ending ending = cubenoc(run + " --json --out out run.threads=" + count);
        Json all = ending.json();
        all["config"]["run"].erase("threads");
        for (const std::string& file : files) {
            all["files"][file] = folder.read("out/" + file);
            EXPECT_NE(all["files"][file], "") << file;
        }
        return all;
    }
};

TEST_F(ThreadsOfRtl, GiveTheModelsDigestUnderHeavyAndLightLoad) {
    for (const char* const load : {"", "traffic.load=0.05 "}) {
        const std::string run = "run" + kRing + kOverload + load;
        const std::string model = outcome(result(run));
        for (const char* const rtl : {"routers", "network cosim.lockstep=false"}) {
            EXPECT_EQ(outcome(same_result(run + "cosim.rtl=" + rtl)), model);
        }
    }
}

TEST_F(ThreadsOfRtl, WriteTheSameWaves) {
    const Json run = same_result(
        "run" + kRing + "traffic.bytes=256 cosim.rtl=routers cosim.wave_routers=[0,3] --wave",
        {"pins.vcd", "router_0.vcd", "router_3.vcd"});
    EXPECT_EQ(run["status"], "ok");
}

TEST_F(ThreadsOfRtl, KeepWhatYourRouterDrawsAndPrintsUpToItsMismatch) {
    add_lines(R"(always @(posedge clk_i) if (rst_ni) $display("%0d %h", $time, $urandom);)");
    const Json run = same_result(kOwnRun + "cosim.lockstep=true", {"rtl.log"});
    EXPECT_EQ(run["status"], "mismatch");
}

}  // namespace
}  // namespace cubenoc::test
