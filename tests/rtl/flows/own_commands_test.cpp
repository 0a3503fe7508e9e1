// A user's router in `check`, `export` and `synth`.
#include "tests/rtl/flows/own_router.hpp"
#include "tests/rtl/flows/simulators.hpp"

namespace cubenoc::test {
namespace {

using testing::Not;

using OwnCommands = OwnRouterTest;

TEST_F(OwnCommands, AllRefuseARouterThatDoesNotCompile) {
    add_lines("wire a = ;");
    for (const char* command : {"check", "export --out network", "synth"}) {
        EXPECT_THAT(failure(command + kOwnNetwork, 2),
                    testing::AllOf(testing::HasSubstr("cannot compile priority_router"),
                                   testing::HasSubstr(kOwnRouterFile)));
    }
}

TEST_F(OwnCommands, CheckBuildsTheRouter) {
    const Ending ending = cubenoc("check" + kOwnNetwork);
    EXPECT_EQ(ending.status, 0);
    EXPECT_EQ(ending.err, "");
    EXPECT_THAT(ending.out, testing::HasSubstr("priority_router compiles"));
}

TEST_F(OwnCommands, ExportHoldsAllThatTheRouterNeeds) {
    // The arbiter is found by its name, and the router is told apart by a define.
    add_lines("initial $display(`GREETING);");
    folder.write("found.f",
                 "+define+GREETING=\"own\" +incdir+examples/own_router/include "
                 "-y examples/own_router " +
                     kOwnRouterFile);
    const std::string command = "export" + kOwnNetwork + "cosim.sources=found.f ";
    result(command + "--out all");
    result(command + "cosim.rtl=[1] --out mixed");
    result(command + "cosim.lockstep=true --out timed");
    std::filesystem::remove_all(folder.path() / "examples");
    EXPECT_THAT(icarus_output(folder.path() / "all"), testing::StartsWith("own\nown\nPASS"));
    EXPECT_THAT(icarus_output(folder.path() / "mixed"), testing::StartsWith("own\nPASS"));
    EXPECT_THAT(icarus_output(folder.path() / "timed"), testing::HasSubstr("FAIL: message"));
}

TEST_F(OwnCommands, ExportedTestbenchFailsARouterThatLosesCredits) {
    std::string text = folder.read(kOwnRouterFile);
    const std::string credit = "rst_ni && won";
    folder.write(kOwnRouterFile, text.replace(text.find(credit), credit.size(), "1'b0"));
    result("export" + kOwnNetwork + "--out network");
    EXPECT_THAT(icarus_output(folder.path() / "network"), testing::HasSubstr("FAIL: only"));
}

TEST_F(OwnCommands, ExportTakesAModuleInPlaceOfTheLibrarys) {
    result("export" + kOwnPair + "--out stock");
    folder.write("mine.sv", folder.read("stock/sv/cubenoc_encoder.sv"));
    const std::string command = "export" + kOwnPair + "cosim.sources=mine.sv cosim.lockstep=true ";
    result(command + "--out network");
    EXPECT_THAT(folder.read("network/network.f"),
                testing::AllOf(testing::HasSubstr("mine.sv"), Not(testing::HasSubstr("encoder"))));
    EXPECT_THAT(icarus_output(folder.path() / "network"), testing::StartsWith("PASS"));
    EXPECT_THAT(failure(command + "cosim.rtl=[0] --out mixed", 2),
                testing::HasSubstr("replace cubenoc_encoder"));
}

TEST_F(OwnCommands, ExportDoesNotWriteOverASource) {
    std::filesystem::create_directories(folder.path() / "network/sv");
    folder.write("network/sv/cubenoc_link.sv", "// mine\n");
    add_lines("`include \"../../network/sv/cubenoc_link.sv\"");
    EXPECT_THAT(failure("export" + kOwnNetwork + "--out network", 2),
                testing::HasSubstr("cubenoc_link.sv is an input"));
    EXPECT_EQ(folder.read("network/sv/cubenoc_link.sv"), "// mine\n");
}

TEST_F(OwnCommands, SynthGivesANetlistThatRunsLikeTheRouter) {
    const std::string synth = "synth" + kOwnNetwork + "rtl.message_bits=32 rtl.offset_bits=32 ";
    const Json gates = result(synth + "--out gates");
    ASSERT_EQ(gates["router"].value("module", ""), "priority_router");
    const std::string run = "run" + kOwnNetwork + kOverload;
    EXPECT_EQ(outcome(result(run + "cosim.sources=gates/netlist.v")), outcome(result(run)));
    EXPECT_EQ(result(synth + "cosim.rtl=[1] synth.router=0")["router"]["module"], "cubenoc_router");
}

TEST_F(OwnCommands, SynthCountsEveryKindOfFlipFlopAndNoAssertion) {
    const auto flip_flops = [&] {
        return result("synth" + kOwnNetwork)["area"]["flip_flops"].get<unsigned>();
    };
    const unsigned before = flip_flops();
    add_lines(R"(
        (* keep *) logic [6:0] count_q;
        always_ff @(posedge clk_i or negedge rst_ni) 
          if (!rst_ni) count_q <= '0; else count_q <= count_q + 1'b1;
        always @(posedge clk_i) assert (count_q != 100);)");
    EXPECT_EQ(flip_flops(), before + 7);
}

TEST_F(OwnCommands, SynthRefusesWhatYosysCannotReadOrCount) {
    const std::string final_block = "final $display(\"done\");";
    add_lines(final_block);
    EXPECT_THAT(failure("synth" + kOwnNetwork, 2),
                testing::AllOf(testing::HasSubstr(kOwnRouterFile),
                               testing::HasSubstr("`ifndef SYNTHESIS")));
    add_lines("`ifndef SYNTHESIS\n" + final_block + "\n`endif\n" +
              "(* keep *) logic open_q; always_latch if (clk_i) open_q = rst_ni;");
    EXPECT_THAT(failure("synth" + kOwnNetwork, 2), testing::HasSubstr("no latch"));
}

}  // namespace
}  // namespace cubenoc::test
