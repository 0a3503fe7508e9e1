// Every example and every listed name runs, and numbers at the edges of their ranges are handled.
#include <fmt/format.h>

#include <map>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

const std::string kBrief = " run.warmup_cycles=50 run.measure_cycles=200 ";

class Configuration : public ProgramTest {
protected:
    Words examples() const {
        Words names = listing("examples");
        std::erase_if(names, [](const std::string& name) {
            return !name.ends_with(".toml") && !name.ends_with(".cfg");
        });
        return names;
    }

    /// Keeps a large collective quick.
    std::string lighter(const std::string& example) const {
        const std::string text = folder.read("examples/" + example);
        return text.find("\nbytes") == std::string::npos ? " " : " traffic.bytes=1KiB ";
    }

    /// It runs, or is refused with a message that has one of `culprits`.
    void expect_run_or_refusal(const std::string& arguments, const std::string& culprits) const {
        const Ending run = cubenoc("run " + arguments);
        if (run.status != 0) {
            EXPECT_EQ(run.status, 2) << arguments << "\n" << run.err;
            EXPECT_THAT(run.err, testing::ContainsRegex(culprits)) << arguments;
        }
    }
};

TEST_F(Configuration, EveryExampleRunsWithoutAWarning) {
    ASSERT_GE(examples().size(), 5);
    for (const std::string& example : examples()) {
        const Ending run = cubenoc("run examples/" + example);
        EXPECT_EQ(run.status, 0) << example;
        EXPECT_EQ(run.err, "") << example;
    }
}

TEST_F(Configuration, EveryExampleRunsAtOtherRadicesOrNamesTheKeyAtFault) {
    for (const std::string& example : examples()) {
        for (const int radix : {2, 3, 5}) {
            expect_run_or_refusal(
                fmt::format("examples/{} topology.k={}{}", example, radix, lighter(example)),
                "(topology|traffic|node|router)\\.[a-z]+");
        }
    }
}

TEST_F(Configuration, BitPermutationsOnOddShapesRunOrAreRefusedClearly) {
    for (const char* pattern : {"bitcomp", "bitrev", "shuffle", "transpose"}) {
        for (const char* shape : {"10x10", "4x8"}) {
            expect_run_or_refusal(
                fmt::format("topology.k={} traffic.pattern={}{}", shape, pattern, kBrief), pattern);
        }
    }
}

TEST_F(Configuration, NumbersOfCoresAndRanksEndAtTheLast) {
    for (const std::string form : {"traffic.collective=broadcast traffic.bytes=64 traffic.root=#",
                                   "traffic.pattern=hotspot traffic.packets=2 traffic.hotspots=[#]",
                                   "traffic.bytes=64 traffic.mapping=[0,1,2,#]",
                                   "traffic.file=to#.csv", "traffic.file=from#.csv"}) {
        for (const std::string number : {"-1", "3", "4"}) {
            folder.write("to" + number + ".csv", "cycle,src,dst,bytes\n0,0," + number + ",4\n");
            folder.write("from" + number + ".csv", "cycle,src,dst,bytes\n0," + number + ",0,4\n");
            const Ending run =
                cubenoc("run topology.k=2 " + std::string(form).replace(form.find('#'), 1, number));
            EXPECT_EQ(run.status, number == "3" ? 0 : 2) << form << " " << number;
            EXPECT_THAT(run.err, HasSubstr(number == "3" ? "" : number)) << form;
        }
    }
    for (const std::string router : {"-1", "4"}) {
        EXPECT_THAT(result("run topology.k=2 cosim.rtl=[" + router + "]", 2)["error"]["message"],
                    HasSubstr("cosim.rtl"));
    }
}

TEST_F(Configuration, AWholeLoadNeedsNoDecimalPoint) {
    EXPECT_EQ(result("run traffic.load=1" + kBrief), result("run traffic.load=1.0" + kBrief));
}

TEST_F(Configuration, AMissingFileIsNamedAsItsConfigurationPlacesIt) {
    folder.write("deep/my.toml", "traffic.file = 'trace.csv'");
    folder.write("trace.csv", "cycle,src,dst,bytes\n0,0,1,4\n");
    EXPECT_THAT(result("run deep/my.toml", 2)["error"]["message"], HasSubstr("deep/trace.csv"));
}

TEST_F(Configuration, NoKeyIsIgnoredInSilence) {
    const Json listed = result("keys");
    for (const Json& key : listed["keys"]) {
        if (key["default_text"].is_null()) {
            continue;
        }
        const std::string name = key["name"];
        const Ending run = cubenoc({"run", "topology.k=2", "traffic.bytes=64", "--json",
                                    name + "=" + key["default_text"].get<std::string>()});
        const bool named =
            (run.err + run.json().value("error", Json()).dump()).find(name) != std::string::npos;
        EXPECT_TRUE(named || find_field(run.json(), "config." + name) != nullptr) << name;
    }
}

TEST_F(Configuration, EveryListedChoiceRuns) {
    folder.write("graph.csv", "router,peer\n0,1\n");
    folder.write("listing.txt", "router 0 node 1 node 0\n");
    const std::map<std::string, std::string> needs{
        {"traffic.pattern", "traffic.packets=2"},
        {"traffic.over", "topology.k=2x1x2x1x1x1x1x1x1x1x1x1x1x1x1x2 traffic.bytes=64"},
        {"traffic.injection", "traffic.load=0.1" + kBrief},
        {"traffic.kind=synthetic", kBrief},
        {"traffic.kind=burst", ""},
        {"traffic.kind=file", "traffic.file=examples/pipeline.csv"},
        {"traffic.kind=flows", "traffic.flows=examples/flows.csv" + kBrief},
        {"traffic.kind=memory", "traffic.memory=m memory.m.routers=0 traffic.requests=2"},
        {"traffic.numbering", "traffic.packets=2"},
        {"traffic.numbering=listed", "traffic.packets=2 topology.file=listing.txt"},
        {"topology.kind=dragonfly", "topology.k=1 traffic.bytes=64"},
        {"router.routing", "topology.kind=mesh traffic.bytes=64"},
        {"router.routing=nca", "topology.kind=ntree traffic.bytes=64"},
        {"router.routing=two_vcs", "topology.kind=dragonfly topology.k=1 traffic.bytes=64"},
        {"topology.kind=kring", "topology.k=8 traffic.bytes=64"},
        {"topology.kind=file", "topology.file=graph.csv traffic.bytes=64"},
        {"traffic.algorithm=gossip", "traffic.collective=allgather topology.k=3 traffic.bytes=36"},
        {"traffic.algorithm=min_steps",
         "traffic.collective=broadcast topology.k=3 traffic.bytes=36"},
        {"traffic.algorithm=phases", "traffic.collective=scatter traffic.bytes=64"},
        {"traffic.algorithm=in_network", "router.trees=1 traffic.bytes=64"},
        {"traffic.algorithm=hips", "topology.kind=bcube traffic.bytes=64"}};
    const Json listed = result("keys");
    for (const Json& key : listed["keys"]) {
        const std::string name = key["name"];
        const std::string section = name.substr(0, name.find('.'));
        // Co-simulation builds RTL, and has its own tests.
        if (section == "cosim" || section == "tlm") {
            continue;
        }
        for (const std::string choice : key["choices"]) {
            const std::string setting = fmt::format("{}={}", name, choice);
            const auto found = needs.contains(setting) ? needs.find(setting) : needs.find(name);
            std::string arguments =
                found == needs.end() ? "run traffic.bytes=64" : "run " + found->second;
            if (section == "predict") {
                arguments = std::string("predict traffic.load=0.05") +
                            (choice == "duato" ? " router.routing=duato" : "");
            } else if (section == "tune") {
                arguments = "tune topology.k=2 traffic.packets=2";
            }
            result(fmt::format("{} {}", arguments, setting));
        }
    }
}

TEST_F(Configuration, EveryListedCommandHasHelp) {
    const std::string help = cubenoc("--help").out;
    for (const std::string name : {"run", "check", "schedule", "tune", "predict", "sweep", "synth",
                                   "export", "report", "keys"}) {
        EXPECT_THAT(help, HasSubstr("\n  " + name + " "));
        EXPECT_THAT(cubenoc(name + " --help").out, HasSubstr("Usage: cubenoc " + name));
    }
}

}  // namespace
}  // namespace cubenoc::test
