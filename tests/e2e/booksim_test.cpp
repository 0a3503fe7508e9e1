// BookSim's lists, calls and batches mean what they mean in BookSim 2.
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

class BookSimFiles : public ProgramTest {
protected:
    Ending run_with(const std::string& statements) const {
        folder.write("my.cfg", folder.read("examples/booksim_mesh.cfg") + statements);
        return cubenoc("run my.cfg sample_period=20 --json");
    }

    Json traffic_of(const std::string& statements) const {
        const Ending run = run_with(statements);
        EXPECT_EQ(run.status, 0) << statements << run.out;
        return run.json()["config"]["traffic"];
    }
};

TEST_F(BookSimFiles, TheOuterBracesOfACallHoldItsArguments) {
    for (const auto& [call, cores] : {std::pair<std::string, Json>("hotspot({0,5})", {0}),
                                      {"hotspot({{0,5}})", {0, 5}},
                                      {"hotspot({{0,5},{2,6}})", {0, 5, 5, 5}},
                                      {"hotspot({{1,2,3},{1,2}})", {1, 2, 2, 3, 3}},
                                      {"hotspot({3,4},{1,1})", {3}},
                                      {"hotspot(7,9)", {7}},
                                      {"{hotspot({{0,5}}),uniform}", {0, 5}}}) {
        EXPECT_EQ(traffic_of("traffic = " + call + ";")["hotspots"], cores) << call;
    }
    EXPECT_THAT(run_with("traffic = hotspot({0,5});").err, HasSubstr("hotspot({{0,5}})"));
    EXPECT_EQ(run_with("traffic = hotspot({{0,5}});").err, "");
}

TEST_F(BookSimFiles, ACallWithoutBracesHasOneArgument) {
    const Json braced = traffic_of("injection_process = on_off({0.01,0.04,-1});");
    EXPECT_EQ(braced["off_cycles"], 1 / 0.01);
    EXPECT_EQ(braced["on_cycles"], 1 / 0.04);
    // The second argument is lost, so burst_beta counts.
    const std::string bare = "burst_beta = 0.1; injection_process = on_off(0.01,0.04,-1);";
    EXPECT_EQ(traffic_of(bare)["on_cycles"], 1 / 0.1);
    EXPECT_THAT(run_with(bare).err, HasSubstr("on_off({0.01,0.04,-1})"));
    // With the default burst_beta the load cannot be met, and the warning explains the refusal.
    const Ending refused = run_with("injection_process = on_off(0.01,0.04,-1);");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("on_off({0.01,0.04,-1})"));
}

TEST_F(BookSimFiles, AListHasAValueForEachClass) {
    const Ending listed = run_with(
        "traffic = {uniform}; injection_process = {bernoulli}; injection_rate = {0.05}; "
        "packet_size = {{4}}; use_read_write = {0};");
    EXPECT_EQ(listed.err, "");
    EXPECT_EQ(listed.json()["digest"], run_with("").json()["digest"]);
    const Ending two = run_with("injection_rate = {0.05,0.2};");
    EXPECT_EQ(two.json()["digest"], listed.json()["digest"]);
    EXPECT_THAT(two.err, HasSubstr("only 0.05 counts"));
    EXPECT_THAT(run_with("num_vcs = {2,4};").out, HasSubstr("no list"));
    EXPECT_THAT(run_with("traffic = hotspot({{3,5);").out, HasSubstr("braces do not pair"));
}

TEST_F(BookSimFiles, NameTheirApproximationsInTheResultAndBelowItsFirstLine) {
    EXPECT_EQ(run_with("").json()["approximations"], Json::array());
    EXPECT_EQ(run_with("input_speedup = 2;").json()["approximations"], Json({"input_speedup"}));
    EXPECT_THAT(cubenoc("run my.cfg sample_period=20").out,
                testing::ContainsRegex("^[^\n]*\n  Approximated  input_speedup"));
    const std::string sweep =
        "sweep examples/booksim_mesh.cfg sample_period=20 --vary input_speedup=1,2";
    EXPECT_THAT(cubenoc(sweep).out, HasSubstr("Approximated  input_speedup"));
}

TEST_F(BookSimFiles, BecomeAConfigurationThatRepeatsTheRun) {
    folder.write("nets/Line.txt", "router 0 node 1 router 1 3\nrouter 1 node 0 node 2 node 3\n");
    for (const std::string statements :
         {"topology = anynet; routing_function = min; network_file = Line.txt; traffic = shuffle;",
          "topology = cmesh; routing_function = dor; c = 4; xr = 2; yr = 2; traffic = transpose;",
          "topology = flatfly; routing_function = ran_min; k = 3; x = 3; y = 3; st_final_delay = "
          "2;",
          "classes = 2; use_read_write = {1,0}; num_vcs = 16; packet_size = {1,{2,9}};",
          "classes = 3; priority = class; class_priority = {5,0,5}; sim_type = batch; batch_size = "
          "9;"}) {
        folder.write("nets/my.cfg", folder.read("examples/booksim_mesh.cfg") + statements);
        const Json first = result("run nets/my.cfg sample_period=50 --overwrite --out first");
        EXPECT_EQ(result("run first/config.toml")["digest"], first["digest"]) << statements;
        EXPECT_EQ(cubenoc("run first/config.toml").err, "") << statements;
    }
}

TEST_F(BookSimFiles, ABatchHasBookSimsPacketLatency) {
    const std::string batch =
        "topology = torus; vc_buf_size = 16; traffic = neighbor; sim_type = batch; batch_size = "
        "200;";
    // Measured with BookSim 2.
    EXPECT_EQ(run_with(batch + "packet_size = 1;").json()["latency"]["packet"]["mean"], 16);
    EXPECT_EQ(run_with(batch + "packet_size = 4;").json()["latency"]["packet"]["mean"], 317.5);
}

}  // namespace
}  // namespace cubenoc::test
