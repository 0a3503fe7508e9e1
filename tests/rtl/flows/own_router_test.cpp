// A user's router in runs and sweeps: every edit counts, and the RTL sees the run's time and seed.
#include "tests/rtl/flows/own_router.hpp"

#include <set>

#include "io/files.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

using OwnRouter = OwnRouterTest;

TEST_F(OwnRouter, IsRebuiltAfterAnEditAndHasItsFilesInInputs) {
    Json hashes;
    for (const char* name :
         {"router.f", "priority_router.sv", "priority_arbiter.sv", "include/header.svh"}) {
        const auto file = std::filesystem::canonical(folder.path() / "examples/own_router" / name);
        hashes[file.string()] = content_hash(read_file(file));
    }
    EXPECT_EQ(nlohmann::json(result(kOwnRun)["inputs"]), nlohmann::json(hashes));
    add_lines(kFatalOnAFlit);
    EXPECT_THAT(failure(kOwnRun, 1), HasSubstr("edited"));
}

class OwnSweep : public OwnRouterTest {
protected:
    /// Repeats the sweep, and returns the status of its one point.
    std::string point_status(const std::string& network = kOwnNetwork) const {
        cubenoc("sweep" + network + "--vary traffic.bytes=64 --out points");
        return Json::parse(read_file(point_file()))["status"];
    }
    std::filesystem::path point_file() const {
        return folder.path() / "points/points" / listing("points/points").at(0);
    }
};

TEST_F(OwnSweep, RepeatsAPointOnlyAfterAnEdit) {
    EXPECT_EQ(point_status(), "ok");
    const auto stored = std::filesystem::last_write_time(point_file());
    EXPECT_EQ(point_status(), "ok");
    EXPECT_EQ(std::filesystem::last_write_time(point_file()), stored);
    add_lines(kFatalOnAFlit);
    EXPECT_EQ(point_status(), "assertion");
}

TEST_F(OwnSweep, RepeatsAPointWhoseRouterDidNotCompile) {
    add_lines("wire a = ;");
    EXPECT_EQ(point_status(), "invalid");
    add_lines("");
    EXPECT_EQ(point_status(), "ok");
}

TEST_F(OwnSweep, RepeatsAPointWhenItsListLeadsToOtherFiles) {
    std::filesystem::copy(folder.path() / "examples/own_router", folder.path() / "before",
                          std::filesystem::copy_options::recursive);
    add_lines(kFatalOnAFlit);
    folder.write("either.f", "-F $CUBENOC_TEST_ROUTER/router.f");
    const std::string network = kOwnPair + "cosim.sources=either.f cosim.top=priority_router ";
    setenv("CUBENOC_TEST_ROUTER", "before", 1);
    EXPECT_EQ(point_status(network), "ok");
    setenv("CUBENOC_TEST_ROUTER", "examples/own_router", 1);
    EXPECT_EQ(point_status(network), "assertion");
}

TEST_F(OwnRouter, FailsTheRunInAFinalBlock) {
    add_lines(kErrorInAFinalBlock);
    const Ending ending = cubenoc(kOwnRun + "--json");
    EXPECT_EQ(ending.status, 1);
    EXPECT_EQ(ending.json()["status"], "assertion");
    EXPECT_THAT(ending.out, HasSubstr("left over"));
    EXPECT_EQ(ending.err, "all gone\n");
    EXPECT_EQ(result(kOwnRun + "cosim.rtl=[1]")["status"], "ok");
    EXPECT_EQ(result(kOwnRun + "run.max_cycles=3", 1)["status"], "timeout");
}

TEST_F(OwnRouter, FailsTheRunInAnInitialBlock) {
    add_lines(R"(initial $fatal(1, "at once");)");
    EXPECT_EQ(result(kOwnRun, 1)["status"], "assertion");
}

class OwnWitness : public OwnRouterTest {
protected:
    OwnWitness() {
        add_lines(R"(
            logic [63:0] never_reset;
            always @(posedge clk_i) begin
              if (rst_ni && flit_valid_i != 0) $display("%0d %h", $time, never_reset);
              never_reset <= never_reset ^ 64'(flit_valid_i);
            end)");
        folder.write("one.csv", "cycle,src,dst,bytes\n10,0,1,4\n");
    }

    /// The time and the register, as router 0 shows them when it takes the flit.
    Words seen(const std::string& keys) const {
        Words shown =
            words(cubenoc("run" + kOwnNetwork + "traffic.file=one.csv cosim.rtl=[0] " + keys).err);
        shown.resize(2);
        return shown;
    }
};

TEST_F(OwnWitness, HasTheTimeOfTheWaveform) {
    // The flit is on the router's pins in cycle 11, so the edge that begins cycle 12 takes it.
    EXPECT_EQ(seen("")[0], "12000");
    EXPECT_EQ(seen("clock.period_ns=2.5")[0], "30000");
    folder.write("ns.f", "-timescale 1ns/1ps -F examples/own_router/router.f");
    EXPECT_EQ(seen("cosim.sources=ns.f")[0], "12");
}

TEST_F(OwnWitness, PowersUpWithValuesThatTheSeedDraws) {
    std::set<std::string> values;
    for (const char* seed : {"seed=0", "seed=1", "seed=2", "seed=3", "seed=4294967297"}) {
        const std::string value = seen(seed)[1];
        EXPECT_EQ(seen(seed)[1], value);
        values.insert(value);
    }
    EXPECT_EQ(values.size(), 5);
}

TEST_F(OwnRouter, ComesFromAListAsVerilatorReadsIt) {
    std::filesystem::create_directory(folder.path() / "lists");
    folder.write("lists/top.f", "-Wall --top-module priority_router --cc -f lists/rtl.f\n");
    folder.write(
        "lists/rtl.f",
        "+incdir+examples/own_router/include\n"
        "examples/own_router/priority_arbiter.sv examples/own_router/priority_router.sv\n");
    const Json listed = result("run" + kOwnPair + "traffic.bytes=64 cosim.sources=lists/top.f");
    ASSERT_EQ(listed["status"], "ok");
    EXPECT_EQ(outcome(listed), outcome(result(kOwnRun)));
    EXPECT_EQ(listed["config"]["cosim"]["top"], "priority_router");
}

}  // namespace
}  // namespace cubenoc::test
