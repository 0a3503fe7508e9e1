// What a sweep calls best: at each load or size, with ties, and against the bound.
#include <fmt/format.h>

#include "io/typed.hpp"
#include "testbench/report/standings.hpp"
#include "tests/e2e/program.hpp"
#include "tests/support/page_commands.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kBriefly = " run.warmup_cycles=200 run.measure_cycles=1000 ";

struct Measured {
    std::string bytes;
    double mean = 0;
    double ci95 = 0;
};

/// A sweep of groups that are given in the order of their ranks.
Json standings_of(const std::vector<Measured>& groups) {
    Json sweep{{"varied", {"traffic.bytes"}}, {"rank_by", {{"field", "cycles"}}}};
    for (std::size_t rank = 1; const Measured& group : groups) {
        sweep["groups"].push_back(
            {{"settings", {{"traffic.bytes", group.bytes}}},
             {"rank", rank++},
             {"statistics", {{"cycles", {{"mean", group.mean}, {"ci95", group.ci95}}}}}});
    }
    report::add_standings(sweep);
    return sweep;
}

Json of_each(const Json& list, const std::string& field) {
    Json values = Json::array();
    for (const Json& item : list) {
        values.push_back(item.at(field));
    }
    return values;
}

TEST(SweepStandings, EqualValuesAndOverlappingIntervalsShareAPlace) {
    const Json exact = standings_of({{"4", 10}, {"4", 11}, {"4", 11}, {"4", 12}});
    EXPECT_EQ(of_each(exact["groups"], "place"), Json({1, 2, 2, 4}));
    EXPECT_EQ(of_each(exact["groups"], "tied"), Json({false, true, true, false}));
    EXPECT_EQ(exact["best"], Json::array({0}));
    // The third reaches the best, which the second does not. The fourth reaches only the third.
    const Json noisy = standings_of({{"4", 10, 1}, {"4", 12, 0.5}, {"4", 13, 2.5}, {"4", 15, 1}});
    EXPECT_EQ(of_each(noisy["groups"], "place"), Json({1, 3, 1, 4}));
    EXPECT_EQ(noisy["best"], Json({0, 2}));
}

TEST(SweepStandings, SizesAreToldApartByTheirValueAndNotByTheirSpelling) {
    const Json sweep =
        standings_of({{"512", 5}, {"1KiB", 10}, {"1024", 11}, {"10kib", 99}, {"many", 100}});
    EXPECT_EQ(of_each(sweep["levels"], "groups").dump(), "[[0],[1,2],[3],[4]]");
    EXPECT_EQ(of_each(sweep["groups"], "place"), Json({1, 1, 2, 1, 1}));
    EXPECT_EQ(sweep["best"], Json::array());
}

TEST(SweepStandings, TheKneeLiesBeforeTheFirstLoadThatTriplesTheLatency) {
    const auto knee = [](const std::vector<Json>& latencies) {
        Json sweep{{"groups", Json::array()}};
        for (int load = 1; const Json& latency : latencies) {
            sweep["curves"][0]["simulated"].push_back(
                {{"load", load++}, {latency.is_string() ? "status" : "latency", latency}});
        }
        report::add_knees(sweep);
        return Json::array(
                   {sweep["curves"][0]["stable_load"], sweep["curves"][0]["saturated_load"]})
            .dump();
    };
    EXPECT_EQ(knee({10, 30, 31, 20}), "[2,3]");
    EXPECT_EQ(knee({10, "timeout", "saturated"}), "[1,3]");
    EXPECT_EQ(knee({10, 12}), "[2,null]");
    EXPECT_EQ(knee({"saturated", "saturated"}), "[null,1]");
}

class SweepVerdicts : public ProgramTest {
protected:
    /// The summary. The result is then in `sweep`, and its files are in out/.
    std::string summary(const std::string& arguments) {
        const Ending ending = cubenoc("sweep " + arguments + " --out out --overwrite");
        EXPECT_EQ(ending.status, 0) << ending.err;
        sweep = Json::parse(folder.read("out/result.json"));
        return ending.out;
    }

    std::string page() const { return folder.read("out/report.html"); }

    Words best_designs() const {
        Words designs;
        for (const Json& level : sweep["levels"]) {
            for (const std::size_t group : level["best"]) {
                designs.push_back(sweep["groups"][group]["design"]);
            }
        }
        return designs;
    }

    Words csv_column(const std::string& name) const {
        Words rows = typed::split(typed::trim(folder.read("out/points.csv")), '\n');
        const Words header = typed::split(rows.front(), ',');
        const auto column = std::ranges::find(header, name) - header.begin();
        rows.erase(rows.begin());
        for (std::string& row : rows) {
            row = typed::split(row, ',').at(column);
        }
        return rows;
    }

    Json sweep;
};

// A tree has the fewer steps, and a ring sends the fewer bytes.
TEST_F(SweepVerdicts, EachSizeHasItsOwnWinner) {
    const std::string text = summary(
        "topology.kind=mesh --vary traffic.bytes=16KiB,64 --vary traffic.algorithm=ring,tree");
    EXPECT_THAT(best_designs(), ElementsAre("traffic.algorithm=tree", "traffic.algorithm=ring"));
    EXPECT_THAT(text,
                AllOf(StartsWith("No setting has the lowest cycles at every traffic.bytes"),
                      HasSubstr("4x4 mesh"), HasSubstr("allreduce"),
                      testing::ContainsRegex("\n64 +traffic.algorithm=tree"),
                      testing::EndsWith("cubenoc run topology.kind=mesh traffic.algorithm=ring "
                                        "traffic.bytes=16KiB\n")));
    EXPECT_THAT(csv_column("place"), ElementsAre("1", "2", "2", "1"));
    // 64 bytes are one flit a transfer, so nothing but the way takes time.
    EXPECT_EQ(csv_column("critical_path.cause").at(2), "flight");
    EXPECT_THAT(text, testing::ContainsRegex("\n2 +64 +ring [^\n]* flight "));
    EXPECT_THAT(csv_column("rank"), ElementsAre("3", "4", "2", "1"));
    for (std::size_t at = 0; at < 4; ++at) {
        const Json& point = sweep["points"][at];
        const double ratio =
            point["cycles"].get<double>() / point["collective"]["bound_cycles"].get<double>();
        EXPECT_NEAR(std::stod(csv_column("collective.bound_ratio")[at]), ratio, 1e-4);
        EXPECT_THAT(text, HasSubstr(fmt::format(" {:.4g} ", ratio)));
        EXPECT_THAT(page(),
                    HasSubstr(fmt::format("<title>{}: collective.bound_ratio {:.4g}<",
                                          sweep["groups"][at]["label"].get<std::string>(), ratio)));
    }
    EXPECT_THAT(page_commands(page()),
                ElementsAre(HasSubstr("tree traffic.bytes=64B"),
                            HasSubstr("ring traffic.bytes=16KiB"), StartsWith("cubenoc sweep")));

    // A stored sweep from before there were levels gets the same verdict.
    const std::string before = page();
    sweep.erase("levels");
    for (Json& group : sweep["groups"]) {
        group.erase("place");
    }
    folder.write("out/result.json", sweep.dump());
    result("report out");
    EXPECT_EQ(page(), before);
}

TEST_F(SweepVerdicts, TheSmallestAmountOfWorkDoesNotWin) {
    for (const std::string& varied :
         Words{"--vary traffic.bytes=64,1KiB", "--vary traffic.packets=1,4",
               "workload.b.packets=1 --vary workload.a.bytes=64,1KiB",
               kBriefly + "--vary traffic.load=0.1,0.2",
               "examples/booksim_mesh.cfg sample_period=100 --vary injection_rate=0.01,0.02"}) {
        EXPECT_THAT(summary(varied), AllOf(Not(HasSubstr("Lowest")), Not(HasSubstr("best"))))
            << varied;
        EXPECT_THAT(page(), Not(HasSubstr("Lowest"))) << varied;
        EXPECT_EQ(sweep["levels"].size(), 2) << varied;
        EXPECT_EQ(sweep["best"], Json::array()) << varied;
    }
}

// Transpose sends 3 flows over one link of a 4x4 mesh, and 2 over one link of a 3x3 mesh.
TEST_F(SweepVerdicts, EachCurveSaturatesAtItsBound) {
    const std::string text = summary(
        "topology.kind=mesh traffic.pattern=transpose --vary topology.k=4,3 --vary "
        "traffic.load=0.1,0.42,0.9" +
        kBriefly);
    EXPECT_EQ(of_each(sweep["curves"], "stable_load"), Json({0.1, 0.42}));
    EXPECT_EQ(of_each(sweep["curves"], "saturated_load"), Json({0.42, 0.9}));
    const std::string verdict = "Last to saturate, between load 0.42 and 0.9: topology.k=3.";
    EXPECT_THAT(text, StartsWith(verdict));
    EXPECT_THAT(page(), AllOf(HasSubstr(verdict), HasSubstr("between load 0.1 and 0.42"),
                              HasSubstr("transpose traffic")));
    EXPECT_THAT(csv_column("past_saturation"),
                ElementsAre("false", "true", "true", "false", "false", "true"));
    EXPECT_NEAR(std::stod(csv_column("bound_share")[0]), 0.1 * 3, 0.05);
}

// A controller sends one flit a cycle, which 16 cores share.
TEST_F(SweepVerdicts, ANamedWorkloadsLoadHasACurveToo) {
    EXPECT_THAT(
        summary(
            "memory.m.routers=0 workload.reads.memory=m --vary workload.reads.load=0.01,0.03,0.2" +
            kBriefly),
        StartsWith("The traffic saturates between load 0.03 and 0.2."));
    EXPECT_EQ(sweep["curves"][0]["bound"], 1.0 / 16);
    EXPECT_EQ(sweep["curves"][0]["field"], "workloads.reads.round_trip.mean");
}

// A ring all-reduce on a mesh has one message on a link at a time, so more VCs change nothing.
TEST_F(SweepVerdicts, ATieHasNoWinner) {
    const std::string text = summary(
        "topology.kind=mesh traffic.algorithm=ring traffic.bytes=1KiB --vary router.vcs=2,4 --vary "
        "router.stages=3,1");
    const std::string tie =
        "a tie of 2: router.vcs=2 router.stages=1; router.vcs=4 router.stages=1.";
    EXPECT_THAT(text, AllOf(HasSubstr(tie), HasSubstr("\n1= "), HasSubstr("\n3= "),
                            Not(HasSubstr("\n2 "))));
    EXPECT_THAT(page(), HasSubstr(tie));
    EXPECT_EQ(sweep["best"], Json({1, 3}));
    EXPECT_THAT(csv_column("tied"), testing::Each("true"));
}

// Deeper buffers are faster and larger at either size, while `pareto` sees only the smaller size.
TEST_F(SweepVerdicts, EachSizeHasItsOwnParetoFront) {
    summary(
        "traffic.algorithm=ring tech.file=osu018 --vary traffic.bytes=1KiB,16KiB "
        "--vary router.buffer_flits=2,8 --pareto area.network_um2");
    EXPECT_EQ(of_each(sweep["groups"], "front"), Json({true, true, true, true}));
    EXPECT_EQ(of_each(sweep["groups"], "pareto"), Json({true, true, false, false}));
    EXPECT_EQ(page_commands(page()).size(), 4 + 1);
}

}  // namespace
}  // namespace cubenoc::test
