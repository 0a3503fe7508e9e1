// Energy, power and area of runs, in a made-up technology whose round figures can be added by hand.
#include <sstream>

#include "io/files.hpp"
#include "testbench/cli/summary.hpp"
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

/// What a flit takes there: to cross a router, a link's register and a pair of interfaces.
constexpr double kRouterPj = 1 + 2 + 4 + 8;
constexpr double kLinkPj = 64;
constexpr double kInterfacePj = 32;

class Energy : public ProgramTest {
protected:
    Energy() { folder.write("round.toml", round_); }

    Json run(const std::string& settings) const {
        return result("run tech.file=round.toml " + settings);
    }
    /// A trace of those rows, which are cycle, source, destination and bytes.
    Json trace(const std::string& rows, const std::string& settings) const {
        folder.write("rows.csv", "cycle,src,dst,bytes\n" + rows);
        return run("traffic.file=rows.csv " + settings);
    }
    /// Writes edited.toml.
    void edit(std::string_view old, std::string_view with) const {
        std::string text = round_;
        folder.write("edited.toml", text.replace(text.find(old), old.size(), with));
    }

private:
    std::string round_ = read_file(CUBENOC_SOURCE_DIR "/tests/fuzz/inputs/technology/seed");
};

TEST_F(Energy, OfOneMessageIsTheSumAlongItsWay) {
    // Ten flits cross four routers, and three links of 2 mm and two registers each.
    const Json one =
        trace("0,0,3,160\n", "topology.kind=mesh topology.k=4x4 link.latency_cycles=2");
    EXPECT_EQ(one["energy"]["events"]["router_flits"], 40);
    EXPECT_EQ(one["energy"]["events"]["flit_mm"], 60);
    const double wires_pj = number_field(one, "energy.parts.wires.dynamic_pj");
    EXPECT_DOUBLE_EQ(number_field(one, "energy.dynamic_pj") - wires_pj,
                     10 * (4 * kRouterPj + 6 * kLinkPj + kInterfacePj));
    // The mesh has 48 wires of 2 mm, whose area is their bits times their length.
    const double flit_bits = number_field(one, "area.parts.wires") / 96;
    EXPECT_GT(flit_bits, 128);
    EXPECT_LT(flit_bits, 128 + 64);
    EXPECT_DOUBLE_EQ(wires_pj, 60 * flit_bits * 0.125);
    EXPECT_DOUBLE_EQ(number_field(one, "energy.pj_per_byte_hop"),
                     number_field(one, "energy.dynamic_pj") / 480);
}

TEST_F(Energy, OfAnIdleNetworkIsItsClockAndLeakageInEverySkippedCycle) {
    const Json idle = trace("1000000000,0,0,0\n",
                            "topology.k=4x4 router.vcs=4 router.buffer_flits=8 clock.period_ns=4");
    const double cycles = number_field(idle, "cycles");
    EXPECT_GE(cycles, 1e9);
    EXPECT_EQ(idle["energy"]["dynamic_pj"], 0);
    EXPECT_TRUE(idle["energy"]["pj_per_byte_hop"].is_null());
    // A router of five ports takes 5 + 2 pJ a cycle, its interface 3, and its four links 0.5 each.
    EXPECT_DOUBLE_EQ(number_field(idle, "energy.clock_pj"), 16 * 12 * cycles);
    EXPECT_DOUBLE_EQ(number_field(idle, "energy.static_pj"), 16 * 4 * cycles);
    EXPECT_DOUBLE_EQ(number_field(idle, "power.mw"), 16 * (12 / 4.0 + 1));
    EXPECT_EQ(idle["area"]["routers_um2"], 16 * (10 * 5 * 4 * 8 + 4 * 25 + 50));
}

TEST_F(Energy, OfEventsDoublesWithALightLoad) {
    const std::string window = "topology.k=4x4 run.measure_cycles=100000 traffic.load=";
    const Json light = run(window + "0.02");
    const Json twice = run(window + "0.04");
    EXPECT_NEAR(number_field(twice, "energy.dynamic_pj") / number_field(light, "energy.dynamic_pj"),
                2, 0.06);
    EXPECT_EQ(twice["energy"]["clock_pj"], light["energy"]["clock_pj"]);
    EXPECT_EQ(light["energy"]["cycles"], 100000);
}

TEST_F(Energy, FollowsTheWiresOfTheLayout) {
    // One flit over each link of a ring of 8.
    std::string rows;
    for (unsigned core = 0; core < 8; ++core) {
        rows += "0," + std::to_string(core) + ',' + std::to_string((core + 1) % 8) + ",16\n";
    }
    const auto millimetres = [&](const std::string& with, const std::string& settings) {
        return number_field(trace(with, "topology.k=8 topology.n=1 " + settings),
                            "energy.events.flit_mm");
    };
    EXPECT_EQ(millimetres(rows, ""), 2 * (7 + 7));
    EXPECT_EQ(millimetres(rows, "topology.folded=true tech.tile_mm=0.5"), 0.5 * (6 * 2 + 2));
    EXPECT_EQ(millimetres("0,1,2,16\n", "topology.folded=true"), 2 * 2);
    EXPECT_EQ(millimetres("0,7,0,16\n", "topology.kind=mesh"), 2 * 7);
}

TEST_F(Energy, OfALinkBetweenDiesReplacesThatOfItsWire) {
    const Json dies = trace("0,0,3,160\n", "topology.kind=mesh topology.k=4x2 topology.dies=2x1");
    EXPECT_EQ(dies["energy"]["events"]["die_link_flits"], 10);
    EXPECT_DOUBLE_EQ(number_field(dies, "energy.parts.die_links.dynamic_pj") / (10 * 3),
                     number_field(dies, "energy.parts.wires.dynamic_pj") / (40 * 0.125));
}

TEST_F(Energy, CountsOneAdditionLessThanTheRanksForEachFlit) {
    for (const char* const node : {"", "node.cores=4", "node.cores=4 node.ports=2"}) {
        const Json sum = run(
            std::string(
                "topology.k=3x3 router.trees=1 traffic.bytes=576 traffic.algorithm=in_network ") +
            node);
        EXPECT_EQ(sum["energy"]["events"]["additions"],
                  36 * (number_field(sum, "collective.ranks") - 1))
            << node;
        EXPECT_EQ(number_field(sum, "energy.parts.trees.dynamic_pj"),
                  16 * number_field(sum, "energy.events.additions"));
    }
}

TEST_F(Energy, BuffersATreesFlitWhereItEnters) {
    // The 16 routers have a tree of 15 links, and each message has 64 flits.
    const std::string tree =
        "topology.k=4x4 router.trees=1 workload.a.algorithm=in_network workload.a.bytes=1KiB "
        "workload.a.collective=";
    for (const auto& [collective, buffered] :
         {std::pair{"reduce", 16 + 15}, {"broadcast", 1 + 15}, {"allreduce", 16 + 2 * 15}}) {
        const Json alone = run(tree + collective);
        EXPECT_DOUBLE_EQ(number_field(alone, "energy.parts.buffers.dynamic_pj"),
                         64 * buffered * (1 + 2))
            << collective;
        const Json both =
            run(tree + collective + " workload.b.bytes=1KiB workload.b.algorithm=ring");
        EXPECT_NEAR(number_field(both, "workloads.a.energy.dynamic_pj") /
                        number_field(alone, "energy.dynamic_pj"),
                    1, 0.01)
            << collective;
    }
}

TEST_F(Energy, PaysForTheHeaderOfSourceRoutes) {
    EXPECT_GT(run("traffic.bytes=256 rtl.route_hops=8")["area"]["parts"]["wires"],
              run("traffic.bytes=256")["area"]["parts"]["wires"]);
}

TEST_F(Energy, SaysWhatItAssumes) {
    const auto notes = [&](const std::string& settings) {
        return run("traffic.packets=1 " + settings)["notes"].dump();
    };
    const std::string tree = "topology.kind=ntree topology.k=3 ";
    EXPECT_THAT(notes(tree), HasSubstr("topology.columns"));
    EXPECT_THAT(notes(tree + "topology.columns=2"), testing::Not(HasSubstr("topology.columns")));
    // The cells of a tile have 1,790 square microns, and its wires do not count.
    EXPECT_THAT(notes("tech.tile_mm=0.04"), HasSubstr("fit a tile"));
    EXPECT_THAT(notes("tech.tile_mm=0.0424"), testing::Not(HasSubstr("fit a tile")));
    EXPECT_THAT(cubenoc("sweep tech.file=round.toml traffic.packets=1 --vary router.vcs=4,6").err,
                HasSubstr("vcs is 6"));
    EXPECT_THAT(cubenoc("sweep traffic.packets=1 --vary router.vcs=4,6 --rank power.mw").err,
                HasSubstr("tech.file"));
}

TEST_F(Energy, AddsUpByPartByRouterAndByWorkload) {
    const std::string chip = "topology.kind=mesh topology.k=4x4 topology.dies=2x1 node.cores=2 ";
    const Json all =
        run(chip +
            "workload.sum.bytes=4KiB workload.swap.collective=alltoall workload.swap.bytes=2KiB "
            "workload.sum.algorithm=ring workload.swap.algorithm=direct --out all");
    const auto expect_sum = [&](const Json& list, const char* field, const char* whole) {
        double sum = 0;
        for (const Json& one : list) {
            sum += number_field(one, field);
        }
        EXPECT_NEAR(sum / number_field(all, whole), 1, 1e-9) << whole;
    };
    expect_sum(all["energy"]["parts"], "total_pj", "energy.total_pj");
    expect_sum(all["energy"]["parts"], "clock_pj", "energy.clock_pj");
    expect_sum(all["workloads"], "energy.dynamic_pj", "energy.dynamic_pj");
    EXPECT_DOUBLE_EQ(number_field(all, "energy.total_pj"),
                     number_field(all, "energy.dynamic_pj") + number_field(all, "energy.clock_pj") +
                         number_field(all, "energy.static_pj"));

    std::istringstream table(folder.read("all/power.csv"));
    Json routers;
    std::string row;
    for (std::getline(table, row); std::getline(table, row);) {
        const Json cells = Json::parse('[' + row + ']');
        routers.push_back({{"pj", cells[2]}, {"mw", cells[6]}, {"um2", cells[7]}});
    }
    EXPECT_EQ(routers.size(), 16U);
    expect_sum(routers, "pj", "energy.total_pj");
    expect_sum(routers, "mw", "power.mw");
    expect_sum(routers, "um2", "area.network_um2");

    // Routes do not depend on the other workload, so each takes what it takes alone.
    const double alone_pj = number_field(
        run(chip + "workload.sum.bytes=4KiB workload.sum.algorithm=ring"), "energy.dynamic_pj");
    EXPECT_NEAR(number_field(all, "workloads.sum.energy.dynamic_pj") / alone_pj, 1, 0.05);
    EXPECT_THAT(folder.read("all/report.html"),
                testing::AllOf(HasSubstr("Power map"), HasSubstr("Event energy by workload")));
}

TEST_F(Energy, ChangesNothingElseAndIsAbsentWithoutATechnology) {
    const std::string settings = "topology.k=3x3 node.cores=2 traffic.bytes=2KiB";
    const Json plain = result("run " + settings);
    EXPECT_EQ(run(settings)["digest"], plain["digest"]);
    EXPECT_TRUE(plain["energy"].is_null());
    EXPECT_THAT(cubenoc("run tech.tile_mm=3 " + settings).err, HasSubstr("tech.tile_mm"));
}

TEST_F(Energy, RanksASweepAndGivesItsFront) {
    const Json sweep = result(
        "sweep tech.file=round.toml topology.k=4x4 traffic.bytes=4KiB traffic.algorithm=ring "
        "--vary router.buffer_flits=8,1,16 --rank area.network_um2 --pareto energy.total_pj --out "
        "sizes");
    // A shallow buffer is small but slow, which costs the clock's energy. The deepest gains
    // nothing.
    const Json& groups = sweep["groups"];
    EXPECT_EQ(Json({groups[0]["rank"], groups[1]["rank"], groups[2]["rank"]}), Json({2, 1, 3}));
    EXPECT_EQ(Json({groups[0]["pareto"], groups[1]["pareto"], groups[2]["pareto"]}),
              Json({true, true, false}));
    EXPECT_THAT(folder.read("sizes/points.csv"), HasSubstr("power.mw"));
}

TEST_F(Energy, NeedsNoSynthesisForAWideRouterAndSaysThatItExtrapolates) {
    const Ending wide = cubenoc(
        words("run tech.file=osu018 link.flit_bytes=64 router.vcs=12 traffic.bytes=4KiB --json"),
        [] { setenv("CUBENOC_YOSYS", "/nowhere", 1); });
    // Its buffers alone hold so many bits, and the library's flip-flop has 96 square microns.
    EXPECT_GT(number_field(wide.json(), "area.routers_um2"), 16 * 5 * 12 * 8 * 512 * 96.0);
    EXPECT_THAT(wide.json()["notes"].dump(), HasSubstr("extrapolation: flit_bits is"));
}

TEST_F(Energy, ReadsATechnologyFileHoweverItWasSaved) {
    edit("[crossbar]\narea_um2 = { source", "\r\n\r\n[Crossbar]\r\nArea_UM2 = { Source");
    folder.write("edited.toml", "\xef\xbb\xbf" + folder.read("edited.toml"));
    EXPECT_EQ(result("run traffic.bytes=256 tech.file=edited.toml")["area"],
              run("traffic.bytes=256")["area"]);
}

TEST_F(Energy, NamesWhatIsWrongWithATechnologyFile) {
    const std::vector<std::array<const char*, 3>> faults{
        {"format = 1", "format = 2", "edited.toml:2: this cubenoc reads only format 1"},
        {"format = 1", "", "begins with `format = 1`"},
        {"tile_mm", "tile_m", "did you mean tile_mm"},
        {"tile_mm = 2", "tile_mm = 0", "edited.toml:4: tile_mm"},
        {"vcs = [1, 4]", "vcs = 4", "edited.toml:7: each line of [fitted]"},
        {"[crossbar]", "[crossbar", "edited.toml:16"},
        {"write_pj = {", "# {", "lacks [buffers.write_pj]"},
        {"write_pj", "writes_pj", "buffers.write_pj"},
        {"source = \"made up\", constant = 64", "constant = 64", "[link.flit_pj] needs a source"},
        {", constant = 64", "", "[link.flit_pj] needs a term"},
        {"constant = 64", "constant = -64", "a number from 0 up"},
        {"constant = 64", "constant = \"64 pJ\"", "a number from 0 up"},
        {"constant = 64", "constant = nan", "a number from 0 up"},
        {"constant = 64", "width = 64", "`width` is no term"}};
    for (const auto& [old, with, message] : faults) {
        edit(old, with);
        const Ending ending = cubenoc("run tech.file=edited.toml");
        EXPECT_EQ(ending.status, 2) << with;
        EXPECT_THAT(ending.err, HasSubstr(message));
    }
    EXPECT_EQ(cubenoc("check tech.file=edited.toml").status, 2);
    EXPECT_THAT(cubenoc("run tech.file=osu18").err, HasSubstr("osu018"));
    EXPECT_THAT(cubenoc("run tech.file=cells.lib").err, HasSubstr("cubenoc characterise"));
}

}  // namespace
}  // namespace cubenoc::test
