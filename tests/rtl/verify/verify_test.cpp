// `cubenoc verify`, and what a run says of a router with a bug.
#include "tests/rtl/verify/planted.hpp"
#include "tests/support/page_commands.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Verify = ReadyTest;

TEST_F(Verify, TheStockRouterReachesEveryPointOfAMesh) {
    const Json verified = result(
        "verify topology.kind=mesh topology.k=4 router.vcs=2 router.buffer_flits=4 "
        "link.flit_bytes=4");
    const Json& coverage = verified["coverage"];
    EXPECT_EQ(verified["failures"], 0);
    EXPECT_EQ(coverage["missed"], 0);
    // A 4x4 mesh has 48 links and 16 cores. Under dimension order a packet can come from its core
    // and take any link or its own core (64), end after any link (48), go straight on (32), or turn
    // from x to y (36).
    EXPECT_EQ(coverage["turns"]["points"], 64 + 48 + 32 + 36);
    for (const char* const kind : {"vcs", "full_buffers", "no_credits"}) {
        EXPECT_EQ(coverage[kind]["points"], 2 * (48 + 16)) << kind;
    }
}

TEST_F(Verify, TheStockRouterReachesBothClassesOfATorus) {
    EXPECT_EQ(result("verify --seeds 2" + kRing)["coverage"]["missed"], 0);
}

TEST_F(Verify, PassesTheExamples) {
    for (const std::string& example : {kAsRouters, kAsNetwork, kAsRouters + "cosim.rtl=[5,6]",
                                       std::string(" examples/own_router/own_router.toml")}) {
        EXPECT_EQ(result("verify --seeds 1" + example)["failures"], 0) << example;
    }
}

TEST_F(Verify, ItsPageHasTheCommandThatRepeatsIt) {
    const Json verified = result("verify seed=3 --seeds 1 --only uniform --out out" + kRing);
    result("report out");
    const std::string command = page_commands(folder.read("out/report.html")).at(0);
    EXPECT_EQ(finish(start(shell_words(kProgram, command + " --json"))).json()["runs"],
              verified["runs"])
        << command;
}

TEST_F(Verify, NamesWhatWasNeverReached) {
    const std::string sparse = "verify --seeds 1 --only sparse" + kAsRouters;
    const Json coverage = result(sparse)["coverage"];
    EXPECT_GT(coverage["turns"]["reached"], 0);
    EXPECT_THAT(coverage["full_buffers"]["never"],
                testing::Contains("router 0 (0,0), port 0, VC 1"));
    EXPECT_THAT(coverage["properties"]["never"].dump(), HasSubstr(" all_inputs_are_full"));
    EXPECT_THAT(cubenoc(sparse).out, HasSubstr("never: ready_switch.sv:"));
    EXPECT_EQ(result(sparse + "--expect coverage.missed==0", 1)["status"], "unmet");
    EXPECT_EQ(
        result("verify --seeds 1 --only stalls" + kAsRouters)["coverage"]["properties"]["never"]
            .dump()
            .find("are_full"),
        std::string::npos);
}

TEST_F(Verify, ShowsAnArbiterThatStarves) {
    const std::string hotspot = "verify --seeds 1 --only hotspot";
    // Round-robin lets each of the other four inputs go once, and two packets may be queued to
    // leave.
    EXPECT_LE(result(hotspot + kAsRouters)["longest_wait"]["packets"], 4 + 2);
    EXPECT_EQ(
        result(hotspot + " examples/own_router/own_router.toml --expect longest_wait.packets<20",
               1)["status"],
        "unmet");
}

TEST_F(Verify, WaitsForARouterThatIsSlowToStart) {
    const std::string fifo = "examples/ready_router/ready_fifo.sv";
    edit(fifo, "assign in_ready =",
         "int age;\nalways @(posedge clk) age <= reset ? 0 : age + 1;\nassign in_ready = age > 900 "
         "&&");
    const std::string reset = "verify --seeds 1 --only reset topology.k=3x1" + kAsRouters;
    EXPECT_EQ(result(reset)["failures"], 0);
    edit("examples/ready_router/ready_arbiter.sv", "last <= '0", "last <= N == 5 ? last : '0");
    EXPECT_THAT(failure(reset), HasSubstr("lacks a reset"));
}

TEST_F(Verify, SkipsAPatternThatTheNetworkCannotRun) {
    const Json verified =
        result("verify --seeds 1" + kAsRouters + "topology.k=3x1 traffic.to_self=false");
    EXPECT_TRUE(verified["skipped"].contains("transpose"));
    // Each end sends to the middle and takes from it. The middle also passes packets both ways.
    EXPECT_EQ(verified["coverage"]["turns"]["points"], 2 + 6 + 2);
}

TEST_F(Verify, RefusesWhatItCannotDo) {
    EXPECT_THAT(failure("verify --only unifrom", 2), HasSubstr("the cases are uniform, "));
    EXPECT_THAT(failure("verify --wave --out waves", 2), HasSubstr("--only"));
    EXPECT_THAT(failure("verify cosim.rtl=none", 2), HasSubstr("tests RTL"));
}

class EachBug : public PlantedTest, public testing::WithParamInterface<Planted> {};

TEST_P(EachBug, FailsVerifyAtItsRouter) {
    const std::string message = failure("verify --seeds 1" + choose(GetParam().name));
    const std::size_t first_named = std::min(message.find("router "), message.size());
    EXPECT_THAT(message.substr(first_named), testing::StartsWith("router 5 (1,1)")) << message;
    EXPECT_THAT(message, HasSubstr(GetParam().symptom));
}

INSTANTIATE_TEST_SUITE_P(Planted, EachBug, testing::ValuesIn(kPlanted));

using Diagnosis = PlantedTest;

TEST_F(Diagnosis, TheCommandOfAFailureRepeatsItWithAWaveform) {
    const Json verified = result("verify --seeds 2 --only uniform --only reset --junit all.xml" +
                                     choose("LacksTheResetOfALock"),
                                 1);
    for (const Json& run : verified["runs"]) {
        const std::string command = run.value("repeat", "true");
        const Ending again =
            finish(start({"bash", "-c", "PATH=$0:$PATH; " + command, CUBENOC_BINARY_DIR}));
        if (run.contains("error")) {
            EXPECT_THAT(again.err, HasSubstr(run["error"]["message"].get<std::string>()));
            EXPECT_THAT(folder.read(command.substr(command.rfind(' ') + 1) + "/router_5.vcd"),
                        HasSubstr(" held "));
            EXPECT_THAT(folder.read("all.xml"), HasSubstr(command));
        }
    }
    EXPECT_THAT(folder.read("all.xml"),
                HasSubstr(fmt::format(R"(tests="4" failures="{}")", verified["failures"].dump())));
}

TEST_F(Diagnosis, ThePageOfAFailureSaysWhereAndWhenAndRepeatsItFromAnotherFolder) {
    folder.write("elsewhere/empty", "");
    const auto pasted = [this](const std::string& command) {
        return finish(start(shell_words(kProgram, "cd elsewhere; " + command + " --json"))).json();
    };
    const auto page_of = [&](const std::string& keys, const std::string& status,
                             std::size_t command) {
        const Json failed = result("run traffic.load=0.3 --out out --overwrite" + keys, 1);
        EXPECT_EQ(failed["status"], status);
        std::string page = folder.read("out/report.html");
        const Json again = pasted(page_commands(page).at(command));
        EXPECT_EQ(again.value("digest", ""), failed["digest"]) << again["error"];
        EXPECT_EQ(again["error"], failed["error"]);
        return std::pair(failed, page);
    };
    const std::string hang_page = page_of(choose("Wedges"), "deadlock", 0).second;
    EXPECT_THAT(hang_page, HasSubstr("<td>Place</td><td>router 5 (1,1)</td>"));
    const std::string waves = "elsewhere/" + words(page_commands(hang_page).at(0)).back();
    EXPECT_THAT(folder.read(waves + "/report.html"), HasSubstr("router_5.vcd"));

    EXPECT_THAT(page_of(choose("ForgetsMostCredits"), "protocol_error", 1).second,
                HasSubstr("<td>Place</td><td>router 5 (1,1), port "));

    const auto [differs, page] =
        page_of(choose("ForgetsMostCredits") + "cosim.lockstep=true", "mismatch", 1);
    const Json& mismatch = differs["cosim"]["mismatch"];
    EXPECT_THAT(page,
                AllOf(HasSubstr("<td>Cycle</td><td>" + mismatch["cycle"].dump() + "<"),
                      HasSubstr("<td>Signal</td><td>" + mismatch["signal"].get<std::string>())));
}

TEST_F(Diagnosis, TheStoredConfigurationOfARunKeepsTheCheckOfRoutes) {
    result("run traffic.bytes=64 --out stored" + choose("TakesIllegalTurns"));
    EXPECT_THAT(failure("verify stored/config.toml --seeds 1 --only uniform"),
                HasSubstr("allows only"));
}

TEST_F(Diagnosis, APacketThatCirclesEndsTheRunWithItsPath) {
    folder.write("one.csv", "cycle,src,dst,bytes\n0,4,7,4\n");
    const std::string run = "run traffic.file=one.csv" + choose("ReturnsPackets");
    EXPECT_THAT(failure(run), AllOf(HasSubstr("It circles 4 (0,1) -> 5 (1,1) -> 4 (0,1)"),
                                    HasSubstr("router 5 (1,1): the packet of message 0")));
    EXPECT_THAT(failure(run + "cosim.rtl=[5]"), HasSubstr("It circles 5 (1,1) -> 4 (0,1)"));
    EXPECT_THAT(failure(run + "cosim.check_routes=true"),
                AllOf(HasSubstr("router 5 (1,1), port 1"), HasSubstr("only 5 (1,1) -> 6 (2,1)")));
}

TEST_F(Diagnosis, AHangNamesTheRouterAtItsRoot) {
    for (const std::string& router : {choose("Wedges"), choose("WedgesAVc")}) {
        for (const char* const keys :
             {"traffic.load=0.3", "traffic.load=0.3 cosim.rtl=[1,5,10]", "traffic.bytes=8KiB"}) {
            const Json stuck = result("run" + router + keys, 1);
            EXPECT_EQ(stuck["status"], "deadlock");
            EXPECT_EQ(stuck["deadlock"]["root"], "router 5 (1,1)") << router << keys;
        }
    }
}

TEST_F(Diagnosis, AFlitThatIsStuckWhileOthersMoveEndsTheRun) {
    folder.write("late.csv", "cycle,src,dst,bytes\n400,4,5,4\n");
    folder.write("flows.csv", "src,dst,load\n14,15,0.5\n");
    const Json stuck =
        result("run workload.a.file=late.csv workload.b.flows=flows.csv" + choose("Wedges"), 1);
    EXPECT_EQ(stuck["deadlock"]["root"], "router 5 (1,1)");
}

TEST_F(Diagnosis, IllegalTurnsThatDeadlockGiveTheCircle) {
    const Json stuck = result("run traffic.load=0.8" + choose("TakesIllegalTurns", true), 1);
    const Words circle = stuck["deadlock"]["cycle"];
    ASSERT_GE(circle.size(), 4);
    for (std::size_t place = 0; place < circle.size(); ++place) {
        // "5 (1,1) -> 6 (2,1) VC 0"
        EXPECT_EQ(words(circle[place]).at(3), words(circle[(place + 1) % circle.size()]).at(0));
    }
    EXPECT_THAT(stuck["error"]["message"], HasSubstr("The first illegal hop"));
}

TEST_F(Diagnosis, ARunFailsForCreditsThatAreNoLongerUsed) {
    EXPECT_THAT(failure("run traffic.load=0.2" + choose("ForgetsMostCredits")),
                AllOf(HasSubstr("router 5 (1,1), port "), HasSubstr("has stopped using its last")));
}

TEST_F(Diagnosis, AWholeNetworkNamesThePacketThatItHasKept) {
    edit("examples/ready_router/ready_mesh.sv", ".clk,", ".clk, .bug(8'd9),");
    ASSERT_EQ(kPlanted.at(9 - 1).name, "Wedges");
    const Json stuck = result("run traffic.load=0.1" + kAsNetwork, 1);
    EXPECT_EQ(stuck["deadlock"]["root"], "the network");
    EXPECT_THAT(stuck["error"]["message"], Not(HasSubstr("router 4 (1,1) is")));
}

}  // namespace
}  // namespace cubenoc::test
