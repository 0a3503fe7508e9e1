// `cubenoc characterise`, and the gate-level count beside OpenSTA's.
#include <sstream>

#include "io/files.hpp"
#include "rtl/power/gate_level.hpp"
#include "rtl/power/toggle_energy.hpp"
#include "rtl/synth/synthesis.hpp"
#include "rtl/tools/process.hpp"
#include "tests/rtl/flows/rings.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

const std::string kWithLibrary = std::string(" synth.liberty=") + kLiberty + ' ';

class Characterise : public ProgramTest {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(kLiberty)) {
            GTEST_SKIP() << "needs the package qflow-tech-osu018";
        }
    }
};

void expect_close(const Json& check) {
    EXPECT_NEAR(check["area_um2"]["error"].get<double>(), 0, 0.10);
    ASSERT_EQ(check["loads"].size(), 3U);
    for (const Json& load : check["loads"]) {
        EXPECT_NEAR(load["power_mw"]["error"].get<double>(), 0, 0.15) << load;
    }
}

TEST_F(Characterise, MakesAFileThatPredictsARouterBetweenItsSamples) {
    EXPECT_EQ(result("characterise --quick --out own" + kWithLibrary)["routers"], 3);
    const std::string router = kRing + "link.flit_bytes=8 tech.file=own/technology.toml ";
    const Json check = result("characterise --check" + router + kWithLibrary);
    expect_close(check);
    EXPECT_NEAR(
        check["area_um2"]["gates"].get<double>(),
        result("synth" + kRing + "link.flit_bytes=8" + kWithLibrary)["area"]["um2"].get<double>(),
        1);
    // The library says nothing of wires.
    const Json run = result("run traffic.bytes=256" + router);
    EXPECT_EQ(run["energy"]["parts"]["wires"]["total_pj"], 0);
    EXPECT_THAT(run["notes"].dump(), HasSubstr("wire.bit_mm_pj"));
}

TEST_F(Characterise, FindsTheShippedFileRightAndAMadeUpOneWrong) {
    const std::string check = "characterise --check" + kRing + "router.vcs=3" + kWithLibrary;
    expect_close(result(check + "tech.file=osu018"));
    const Json wrong =
        result(check + "tech.file=" CUBENOC_SOURCE_DIR "/tests/fuzz/inputs/technology/seed");
    EXPECT_LT(wrong["area_um2"]["error"], -0.9);
    EXPECT_LT(wrong["loads"][0]["power_mw"]["error"], -0.5);
}

TEST_F(Characterise, RefusesALibraryThatIsCutOrHasNoPower) {
    const std::string whole = read_file(kLiberty);
    folder.write("cut.lib", whole.substr(0, whole.size() / 2));
    std::string bare = whole;
    for (std::size_t at = 0; (at = bare.find("internal_power", at)) != std::string::npos;) {
        bare[at] = 'x';
    }
    folder.write("bare.lib", bare);
    EXPECT_THAT(cubenoc("characterise synth.liberty=cut.lib --out a").err,
                testing::ContainsRegex("cut.lib:[0-9]+: .*the file ends"));
    EXPECT_THAT(cubenoc("characterise synth.liberty=bare.lib --out a").err,
                HasSubstr("no cell has an internal_power table"));
    EXPECT_THAT(cubenoc("characterise --out a").err, HasSubstr("synth.liberty"));
    EXPECT_FALSE(exists("a/technology.toml"));
}

TEST_F(Characterise, WeighsOneActivityAsOpenStaDoes) {
    constexpr double kActivity = 0.1;
    constexpr double kPeriodNs = 10;
    result("synth --out cells" + kRing + kWithLibrary);
    folder.write(
        "power.tcl",
        std::string("read_liberty ") + kLiberty +
            "\nread_verilog cells/netlist.v\nlink_design cubenoc_router\n"
            "create_clock -name clock -period 10 clk_i\n"
            "set_input_delay 0 -clock clock [delete_from_list [all_inputs] [get_ports clk_i]]\n"
            "set_power_activity -global -activity 0.1\n"
            "report_power -digits 5\n");
    const std::string report =
        run_tool(kOpenSta, {"-no_init", "-no_splash", "-exit", "power.tcl"}, folder.path()).output;
    std::istringstream total(report.substr(report.find("\nTotal") + 6));
    double internal_w = 0;
    double switching_w = 0;
    double leakage_w = 0;
    ASSERT_TRUE(total >> internal_w >> switching_w >> leakage_w) << report;

    const CellLibrary library(read_file(kLiberty), kLiberty);
    const Netlist netlist = read_netlist(
        read_file(netlist_as_json({.file = folder.path() / "cells/netlist.v"})), library);
    // OpenSTA counts the switching of a net with the cell that drives it, and so none for inputs.
    std::vector<double> toggles(netlist.nets);
    double leakage_mw = 0;
    for (const Gate& gate : netlist.gates) {
        gate.for_each_net(true, [&](Net net) { toggles[net] = kActivity; });
        leakage_mw += gate.cell->leakage_mw;
    }
    double switching_mw = 0;
    for (const GateEnergy& gate : weigh_toggles(netlist, library.volts(), toggles)) {
        switching_mw += gate.switching_pj / kPeriodNs;
    }
    EXPECT_NEAR(leakage_mw / (1000 * leakage_w), 1, 0.05);
    EXPECT_NEAR(switching_mw / (1000 * switching_w), 1, 0.05);
}

using EnergyOfRtl = ProgramTest;

TEST_F(EnergyOfRtl, IsThatOfTheModel) {
    const auto expect_same = [&](const std::string& workload, const Words& placements) {
        const std::string run = "run tech.file=osu018" + kRing + workload;
        const Json model = result(run);
        EXPECT_GT(model["energy"]["events"]["link_flits"], 0);
        for (const std::string& placement : placements) {
            EXPECT_EQ(result(run + placement)["energy"], model["energy"]) << placement;
        }
    };
    expect_same("traffic.bytes=1KiB ", {"cosim.rtl=0,2", "cosim.rtl=routers", "cosim.rtl=network"});
    expect_same(kOverload, {"cosim.rtl=0,2", "cosim.rtl=routers"});
}

}  // namespace
}  // namespace cubenoc::test
