// Named workloads under each command, and in the files of a run.
#include <map>
#include <set>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class SeveralWorkloads : public ProgramTest {
protected:
    SeveralWorkloads() {
        folder.write("chip.toml", R"(
topology = {kind = "mesh", k = 3}
node.cores = 2
workload.Sum = {algorithm = "ring", bytes = "4608B"}
workload.swap = {collective = "alltoall", algorithm = "direct", bytes = 1152, after = ["sum"], repeat = 2, vnet = 1}
workload.control = {load = 0.01, packet_flits = 1, vnet = 2}
workload.reads = {memory = "hbm", requests = 20, read_share = 0.7, outstanding = 1}
memory.hbm = {routers = [0, 8], latency_cycles = 30}
vnet.2 = {priority = 1, ordered = true}
)");
    }
};

TEST_F(SeveralWorkloads, EachHasItsLinesInTheSummaryAndItsExpectations) {
    const Ending run = cubenoc("run chip.toml --expect workloads.control.latency.packet.p99<100");
    EXPECT_EQ(run.status, 0);
    EXPECT_EQ(run.err, "");
    EXPECT_THAT(run.out,
                AllOf(HasSubstr("4 workloads"), HasSubstr("\n  sum "), HasSubstr("for 2 in a row"),
                      HasSubstr("round trip mean"), HasSubstr("on vnet 2")));
    EXPECT_EQ(result("run chip.toml --expect workloads.reads.round_trip.p50<30", 1)["status"],
              "unmet");
    EXPECT_EQ(result("run chip.toml --expect workloads.raeds.done<1", 2)["status"], "invalid");
}

TEST_F(SeveralWorkloads, AdviceNamesTheWorkloadsOwnKey) {
    EXPECT_THAT(cubenoc("run chip.toml workload.sum.algorithm=auto").out,
                HasSubstr("--vary workload.sum.algorithm="));
}

TEST_F(SeveralWorkloads, TheStoredConfigurationRepeatsTheRunOnBothKernels) {
    const Json first = result("run chip.toml workload.sum.bytes=9KiB --out out");
    EXPECT_EQ(first["config"]["workload"]["sum"]["bytes"], 9216);
    for (const std::string more : {"--out out", "run.structural=true"}) {
        const Ending again = cubenoc("run out/config.toml --json " + more);
        EXPECT_EQ(again.err, "");
        EXPECT_EQ(again.json()["workloads"], first["workloads"]);
        EXPECT_EQ(again.json()["digest"], first["digest"]);
    }
    EXPECT_THAT(
        result("run out/config.toml workload.more.packets=1 --out out", 2)["error"]["message"],
        HasSubstr("workload.more"));
}

TEST_F(SeveralWorkloads, AMisspeltKeyIsRefusedAndAnIdleOneGetsAWarning) {
    EXPECT_THAT(result("run chip.toml workload.sum.bytse=4", 2)["error"]["message"],
                HasSubstr("workload.sum.bytes"));
    EXPECT_THAT(result("run chip.toml vnet.7.priority=1", 2)["error"]["message"],
                HasSubstr("0 to 3"));
    EXPECT_THAT(result("run chip.toml workload.a.b.bytes=4", 2)["error"]["message"],
                HasSubstr("letters, digits"));
    EXPECT_THAT(cubenoc("run chip.toml workload.sum.outstanding=2").err,
                HasSubstr("workload.sum.outstanding"));
}

TEST_F(SeveralWorkloads, AClassWithoutTrafficAndATooShortLatencyGetWarnings) {
    EXPECT_THAT(cubenoc("run chip.toml workload.control.vnet=0").err,
                HasSubstr("[vnet.2] describes a virtual network that no workload uses"));
    EXPECT_THAT(cubenoc("run chip.toml memory.hbm.bytes_per_cycle=2").err,
                AllOf(HasSubstr("busy for 32 cycles"), HasSubstr("workload.reads.bytes")));
}

TEST_F(SeveralWorkloads, NoKeyOfANamedTableIsIgnoredInSilence) {
    const Json listed = result("keys")["table_keys"];
    ASSERT_THAT(listed, testing::SizeIs(testing::Ge(6)));
    const Json config = result("run chip.toml")["config"];
    // These have no default of their own, since they follow the router's keys.
    const std::map<std::string, std::string> inherited{
        {".routing", "dor"}, {".direction", "shortest"}, {".dimension_order", "y,x"}};
    for (const Json& key : listed) {
        const std::string name = key["name"];
        const std::string table = name.starts_with("vnet.N.") ? "vnet.2" : "memory.hbm";
        const std::string own = name.substr(name.rfind('.'));
        if (key["default_text"].is_null() && !inherited.contains(own)) {
            EXPECT_NE(find_field(config, table + own), nullptr) << name;
            continue;
        }
        const std::string value =
            inherited.contains(own) ? inherited.at(own) : key["default_text"].get<std::string>();
        const Ending run = cubenoc("run chip.toml --json " + table + own + "=" + value);
        EXPECT_EQ(run.err, "");
        EXPECT_NE(find_field(run.json()["config"], table + own), nullptr) << name;
    }
    EXPECT_THAT(cubenoc("run chip.toml memory.ddr.routers=1 memory.ddr.latency_cycles=9").err,
                AllOf(HasSubstr("memory.ddr.latency_cycles"), HasSubstr("(traffic.memory)")));
}

TEST_F(SeveralWorkloads, TheTablesSayWhoseEachTransferIs) {
    folder.write("named.csv", "id,cycle,src,dst,bytes,vnet\n=load,0,0,1,64,1\n");
    result("run chip.toml workload.trace.file=named.csv --out out");
    const std::string transfers = folder.read("out/transfers.csv");
    EXPECT_THAT(transfers,
                AllOf(HasSubstr(",done,id,workload,vnet,repeat,tree\n"), HasSubstr(",0,sum,0,0,\n"),
                      HasSubstr(",0,swap,1,1,\n"), HasSubstr("'=load,trace,1,0,\n")));
}

TEST_F(SeveralWorkloads, EachHasAColourOfItsOwnInTheTimelineAndTheReport) {
    result("run chip.toml --timeline --out out");
    std::map<std::string, std::set<std::string>> colours;
    std::set<std::string> all;
    const Json timeline = Json::parse(folder.read("out/timeline.json"));
    for (const Json& event : timeline.at("traceEvents")) {
        if (event.contains("cname")) {
            colours[event["name"]].insert(event["cname"]);
            all.insert(event["cname"]);
        }
    }
    EXPECT_EQ(all.size(), 4);
    EXPECT_THAT(colours, testing::AllOf(testing::SizeIs(4), testing::Each(testing::Pair(
                                                                testing::_, testing::SizeIs(1)))));

    const std::string page = folder.read("out/report.html");
    EXPECT_THAT(page, AllOf(HasSubstr("sum: cycles 0 to"), HasSubstr("control: cycles 0 to")));
    result("report out");
    EXPECT_EQ(folder.read("out/report.html"), page);
}

TEST_F(SeveralWorkloads, TheRecordedTraceReplaysEveryFlitInItsCycle) {
    const std::string flooded =
        "memory.hbm.queue_requests=2 memory.hbm.bytes_per_cycle=3 workload.reads.outstanding=8 ";
    for (const std::string& keys :
         {flooded, flooded + "run.sink_stall=0.3 run.structural=true", std::string()}) {
        const Json run = result("run chip.toml --record --out out --overwrite " + keys);
        EXPECT_EQ(exists("out/stalls.csv"), !keys.empty());
        const Json replay = result("run out/replay.toml");
        for (const char* field : {"flits", "stalls"}) {
            EXPECT_EQ(replay[field], run[field]) << keys;
        }
        EXPECT_EQ(replay["latency"]["flit"], run["latency"]["flit"]) << keys;
    }
}

TEST_F(SeveralWorkloads, ACoreRefusesFlitsInTheCyclesOfATable) {
    folder.write("one.csv", "cycle,src,dst,bytes\n0,0,1,16\n");
    const auto with = [&](const std::string& rows, int status = 0) {
        folder.write("stalls.csv", "endpoint,vnet,from_cycle,to_cycle\n" + rows);
        return result("run traffic.file=one.csv run.stalls=stalls.csv", status);
    };
    const int lone = with("2,0,0,50\n1,0,20,50\n")["cycles"];
    EXPECT_EQ(lone, result("run traffic.file=one.csv")["cycles"]);
    EXPECT_EQ(with("1,0,30,90000\n1,0,0,10\n1,0,5,30\n")["cycles"].get<int>() -
                  with("1,0,0,100\n")["cycles"].get<int>(),
              90000 - 100);
    EXPECT_THAT(with("1,0,5,5\n", 2)["error"]["message"], HasSubstr("stalls.csv:2"));
}

TEST_F(SeveralWorkloads, ASweepVariesTheirKeysAndRanksByTheirFields) {
    const Json sweep = result(
        "sweep chip.toml --vary memory.hbm.latency_cycles=90,10 --vary workload.swap.repeat=1,2 "
        "--rank workloads.reads.round_trip.mean --out out");
    ASSERT_EQ(sweep["points"].size(), 4);
    EXPECT_EQ(
        sweep["points"][0]["workloads"],
        result("run chip.toml memory.hbm.latency_cycles=90 workload.swap.repeat=1")["workloads"]);
    EXPECT_EQ(
        result("sweep chip.toml --rank workloads.reads.bytes_per_cycle")["rank_by"]["maximise"],
        true);
    EXPECT_THAT(folder.read("out/points.csv"), HasSubstr("workloads.control.latency.packet.p99"));
}

TEST_F(SeveralWorkloads, CheckDescribesEachAndTheOtherCommandsSayThatTheyTakeOne) {
    const Json checked = result("check chip.toml");
    EXPECT_EQ(checked["workloads"].size(), 4);
    EXPECT_EQ(checked["deadlock_free"], true);
    for (const std::string command : {"schedule", "tune", "predict"}) {
        EXPECT_THAT(result(command + " chip.toml", 2)["error"]["message"],
                    HasSubstr("works on one workload"));
    }
}

TEST_F(SeveralWorkloads, WithoutDataALargeCollectiveNeedsNoRoomForIt) {
    const std::string large = "run traffic.bytes=1GiB run.max_cycles=1000 --json";
    EXPECT_THAT(cubenoc(large).json()["error"]["message"], HasSubstr("run.data=false"));
    EXPECT_EQ(cubenoc(large + " run.data=false").json()["status"], "timeout");
}

}  // namespace
}  // namespace cubenoc::test
