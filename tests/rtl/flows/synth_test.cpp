// `cubenoc synth` and `cubenoc export`, through the tools that take their output.
#include "tests/rtl/flows/rings.hpp"
#include "tests/rtl/flows/simulators.hpp"

namespace cubenoc::test {
namespace {

/// Its header is as wide as in co-simulation.
const std::string kSmallRouter = kRing + "router.buffer_flits=1 ";
const std::string kSynth = "synth" + kSmallRouter + "rtl.message_bits=32 rtl.offset_bits=32 ";

using Synth = ProgramTest;

TEST_F(Synth, GivesANetlistThatPassesLockstep) {
    const Json synth = result(kSynth + "--out gates");
    const unsigned buffer_bits = 3 * 2 * (32 + synth["router"]["header_bits"].get<unsigned>());
    EXPECT_GT(synth["area"]["flip_flops"], buffer_bits);
    EXPECT_LT(synth["area"]["flip_flops"], buffer_bits * 3 / 2);
    // A flip-flop alone is four gate equivalents.
    EXPECT_GT(synth["area"]["gate_equivalents"], 4 * synth["area"]["flip_flops"].get<unsigned>());

    const std::string run = "run" + kSmallRouter + kOverload;
    EXPECT_EQ(outcome(result(run + "cosim.sources=gates/netlist.v cosim.lockstep=true")),
              outcome(result(run)));
}

TEST_F(Synth, CountsTheGatesAndFlipFlopsOfItsNetlist) {
    const Json area = result(kSynth + "--out gates")["area"];
    const std::string netlist = folder.read("gates/netlist.v");
    const auto count = [&](std::string_view text) {
        unsigned found = 0;
        for (std::size_t at = 0; (at = netlist.find(text, at)) != std::string::npos; ++at) {
            ++found;
        }
        return found;
    };
    // A flip-flop has 16 transistors, a NAND or NOR gate 4, and an inverter 2.
    const unsigned flip_flops = count("always @(posedge");
    const unsigned two_input_gates = count("= ~(");
    const unsigned inverters = count("= ~") - two_input_gates;
    EXPECT_EQ(area["flip_flops"], flip_flops);
    EXPECT_EQ(area["gate_equivalents"],
              (16 * flip_flops + 4 * two_input_gates + 2 * inverters) / 4);
}

TEST_F(Synth, TimesTheRouterInALibraryWhateverItsPath) {
    if (!std::filesystem::exists(kLiberty)) {
        GTEST_SKIP() << "needs the package qflow-tech-osu018";
    }
    const std::string name = "it's my \"$(lib)\".lib";
    std::filesystem::copy(kLiberty, folder.path() / name);
    const Json synth =
        cubenoc(words(kSynth + "--json --out cells", {"synth.liberty=" + name})).json();
    // The library's flip-flop has 96 square microns, and needs over 0.2 ns from clock to clock.
    EXPECT_GT(synth["area"]["um2"], 96 * synth["area"]["flip_flops"].get<unsigned>());
    EXPECT_GT(synth["timing"]["period_ns"], 0.2);
    EXPECT_THAT(folder.read("cells/critical_path.txt"), testing::HasSubstr("Startpoint"));
}

TEST_F(Synth, RefusesABadLibraryAndAHugeRouter) {
    folder.write("empty.lib", "library (empty) {}\n");
    EXPECT_THAT(result(kSynth + "synth.liberty=empty.lib", 2)["error"]["message"],
                testing::HasSubstr("cannot use this Liberty file"));
    EXPECT_THAT(result("synth router.buffer_flits=1024", 2)["error"]["message"],
                testing::HasSubstr("lower router.vcs"));
}

TEST_F(Synth, SaysWhatToInstallWithoutYosys) {
    const Ending ending = cubenoc(words("synth"), [] { setenv("CUBENOC_YOSYS", "./absent", 1); });
    EXPECT_EQ(ending.status, 3);
    EXPECT_THAT(ending.err, testing::HasSubstr("apt install yosys"));
}

using Export = ProgramTest;

TEST_F(Export, PassesItsTestbenchInVerilatorAndFailsItWithASlowerLink) {
    result("export" + kRing + "topology.k=3 node.cores=2 node.shared=true --out network");
    const auto simulate = [&] {
        require_tool(
            kVerilator,
            words(kVerilatedTestbench + "-Wall -f testbench.f --top-module cubenoc_network_tb"),
            folder.path() / "network");
        return finish(start({folder.path() / "network/obj_dir/Vcubenoc_network_tb"})).out;
    };
    EXPECT_THAT(simulate(), testing::StartsWith("PASS"));

    std::string top = folder.read("network/cubenoc_network.sv");
    const std::string latency = ".LATENCY_CYCLES(";
    top.at(top.find(latency) + latency.size()) = '2';
    folder.write("network/cubenoc_network.sv", top);
    EXPECT_THAT(simulate(), testing::HasSubstr("FAIL: message"));
}

TEST_F(Export, PassesItsTestbenchInIcarus) {
    const std::string small = " link.flit_bytes=4 router.buffer_flits=2 topology.n=1 ";
    for (const std::string& network :
         {std::string("topology.k=2"),
          small + "topology.k=3 router.routing=duato router.vcs=3 router.stages=2 "
                  "router.arbiter=matrix link.duplex=half",
          small + "topology.kind=mesh topology.k=2 router.routing=valiant router.vcs=2 "
                  "router.stages=1 node.cores=2 node.shared=true",
          small + "topology.kind=hypercube router.routing=table router.vcs=1 router.vnets=2 "
                  "link.lanes=2 node.ports=2 rtl.route_hops=2"}) {
        result("export " + network + " --out network --overwrite");
        ASSERT_THAT(icarus_output(folder.path() / "network"), testing::StartsWith("PASS"))
            << network;
    }
}

TEST_F(Export, ElaboratesFromItsFileListInThreeFrontEnds) {
    result(
        "export topology.kind=mesh topology.k=2x1 router.routing=table router.vcs=1 "
        "router.buffer_flits=2 link.duplex=half link.flit_bytes=4 --out network");
    const auto succeeds = [&](const Tool& tool, const Words& arguments) {
        const ToolRun run = run_tool(tool, arguments, folder.path() / "network");
        EXPECT_TRUE(run.succeeded) << tool.program << ": " << run.output;
    };
    succeeds(kVerilator, words("--lint-only -Wall -f network.f"));
    succeeds(kIcarus, words("-g2012 -f testbench.f"));
    std::string files = folder.read("network/network.f");
    std::ranges::replace(files, '\n', ' ');
    succeeds(kYosys,
             {"-q", "-p",
              "read_verilog -sv -defer " + files + "; hierarchy -check -top cubenoc_network"});
}

}  // namespace
}  // namespace cubenoc::test
