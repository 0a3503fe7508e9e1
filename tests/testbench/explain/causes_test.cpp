// Runs that are built to have one cause each. The summary must name it and its place, and the key
// that it names must help.
#include "testbench/cli/summary.hpp"
#include "testbench/monitors/message_log.hpp"
#include "tests/testbench/explain/explained.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

struct Finding {
    std::string cause;
    /// As the summary gives the cause.
    std::string words;
    std::string place;
    /// `key=value`; empty where no key helps.
    std::string remedy;
};

class OneCause : public Explained {
protected:
    static Json expect_found(const std::string& keys, const Finding& wanted) {
        Json result = run(keys);
        const Json& path = result["critical_path"];
        EXPECT_EQ(path["cause"], wanted.cause) << path;
        EXPECT_EQ(path["place"], wanted.place);
        const std::string summary = run_summary(result);
        const std::size_t begin = summary.find("Main cause");
        const std::string line = summary.substr(begin, summary.find('\n', begin) - begin);
        EXPECT_THAT(line, testing::AllOf(HasSubstr(wanted.words), HasSubstr(wanted.place)));
        const std::string key = wanted.remedy.substr(0, wanted.remedy.find('='));
        EXPECT_EQ(path["key"], key.empty() ? Json() : Json(key));
        if (!key.empty()) {
            EXPECT_THAT(line, HasSubstr(key));
            const std::string end = result["workloads"].size() > 1 ? "workloads.a.done" : "cycles";
            EXPECT_LT(number(run(keys + " " + wanted.remedy), end), 0.7 * number(result, end));
        }
        return result;
    }

    std::string lone_message() { return "traffic.file=" + trace({"0,3,16384"}); }
};

TEST_F(OneCause, Compute) {
    expect_found(kMesh + "traffic.file=" + trace({"0,6,1024", "6,6,0,0,5000", "6,3,1024,1,0"}),
                 {"compute", "went to compute", "core 6"});
}

TEST_F(OneCause, Reduction) {
    expect_found(kMesh +
                     "traffic.collective=reduce traffic.root=5 traffic.algorithm=direct "
                     "traffic.bytes=256 traffic.reduce_bytes_per_cycle=1",
                 {"reduction", "adding up", "core 5", "traffic.reduce_bytes_per_cycle=16"});
}

TEST_F(OneCause, TheStartOfEachMessage) {
    expect_found(kMesh +
                     "traffic.collective=scatter traffic.root=2 traffic.algorithm=direct "
                     "traffic.bytes=256 traffic.start_cycles=200",
                 {"message_start", "starting messages", "core 2", "traffic.start_cycles=10"});
}

TEST_F(OneCause, AShortBufferAtTheOneLinkThatIsTooLongForIt) {
    const Json result = expect_found(
        "topology.k=8x1 link.wrap_latency_cycles=20 router.vcs=2 traffic.file=" +
            trace({"6,1,16384"}),
        {"short_buffer", "short buffer", "7 (7,0) -> 0 (0,0)", "router.buffer_flits=64"});
    EXPECT_EQ(result["critical_path"]["links"][0]["name"], "7 (7,0) -> 0 (0,0)");
}

TEST_F(OneCause, ASharedLink) {
    expect_found(kLine + "traffic.file=" + trace({"0,3,16384", "1,4,16384", "2,5,16384"}),
                 {"shared_link", "shared link", "2 -> 3", "link.lanes=3"});
}

TEST_F(OneCause, ASharedLinkIsNamedBesideSerialisationOfTheSameSize) {
    const Json result = run(kLine + "traffic.file=" + trace({"1,3,16384", "2,4,16384"}));
    EXPECT_THAT(result["critical_path"]["sentence"].get<std::string>(),
                HasSubstr("shared link at 2 -> 3"));
}

TEST_F(OneCause, ASharedLinkIsNotTakenForThePortThatItKeepsWaiting) {
    std::vector<std::string> rows;
    for (int message = 0; message < 32; ++message) {
        rows.insert(rows.end(), {"0,3,1024", "1,4,1024", "2,5,1024"});
    }
    const Json result = expect_found(kLine + "traffic.file=" + trace(rows),
                                     {"shared_link", "shared link", "2 -> 3", "link.lanes=3"});
    EXPECT_GT(number(result, "critical_path.cycles.port_wait"), 0.9 * number(result, "cycles"));
}

TEST_F(OneCause, ASlowLinkBetweenDies) {
    expect_found(kMesh + "topology.dies=2x1 die_link.cycles_per_flit=4 " + lone_message(),
                 {"slow_link", "slow link between dies", "1 (1,0) -> 2 (2,0)",
                  "die_link.cycles_per_flit=1"});
}

TEST_F(OneCause, ALongLinkBetweenDies) {
    expect_found(
        kMesh + "topology.dies=2x1 die_link.latency_cycles=200 traffic.file=" + trace({"0,3,16"}),
        {"long_link", "long link", "1 (1,0) -> 2 (2,0)", "die_link.latency_cycles=10"});
}

TEST_F(OneCause, ABusyPort) {
    expect_found(
        kMesh + "traffic.file=" + trace({"5,1,16384", "5,4,16384", "5,6,16384", "5,9,16384"}),
        {"busy_port", "busy port", "core 5 -> 5 (1,1)", "node.ports=4"});
}

TEST_F(OneCause, APortThatSeveralSendTo) {
    expect_found(
        kMesh + "traffic.file=" + trace({"1,5,16384", "4,5,16384", "6,5,16384", "9,5,16384"}),
        {"shared_port", "receiving port", "5 (1,1) -> core 5", "node.ports=4"});
}

TEST_F(OneCause, ASlowPort) {
    expect_found(kMesh + "node.bytes_per_cycle=4 " + lone_message(),
                 {"slow_port", "slow port", "core 0 -> 0 (0,0)", "node.bytes_per_cycle=16"});
}

TEST_F(OneCause, ACoreThatRefusesFlits) {
    expect_found(kMesh + "run.sink_stall=0.7 " + lone_message(),
                 {"stalled_core", "refused flits", "3 (3,0) -> core 3", "run.sink_stall=0"});
}

TEST_F(OneCause, AMemorysBandwidthAlsoWhereRequestsWaitInTheNetwork) {
    const Json result = expect_found(
        kMesh +
            "memory.m.routers=6 memory.m.bytes_per_cycle=2 memory.m.queue_requests=2 "
            "traffic.memory=m traffic.requests=40",
        {"memory_bandwidth", "memory bandwidth", "memory 0", "memory.m.bytes_per_cycle=8"});
    EXPECT_GT(number(result, "critical_path.cycles.contention"), 0.5 * number(result, "cycles"));
}

TEST_F(OneCause, TheComputeOfATrainingStep) {
    const Scratch own;
    const auto layers = own.write(
        "layers.csv", "layer,forward_cycles,backward_cycles,gradient_bytes\na,10000,20000,1KiB\n");
    const Json result = run(kMesh + "traffic.algorithm=ring traffic.layers=" + layers.string());
    EXPECT_EQ(result["critical_path"]["cause"], "compute");
    EXPECT_EQ(number(result, "critical_path.by_cause.compute"), 30000);
}

TEST_F(OneCause, AShortBufferUnderManySmallMessagesOfOneFlow) {
    expect_found(kMesh +
                     "memory.m.routers=15 traffic.memory=m traffic.requests=100 traffic.ranks=1 "
                     "traffic.outstanding=64 router.buffer_flits=1",
                 {"short_buffer", "short buffer", "memory 0 -> 15 (3,3)", "router.buffer_flits=8"});
}

TEST_F(OneCause, TheRepliesPortOfAMemoryThatThereforeRefusesRequests) {
    expect_found(kMesh + "memory.m.routers=0 traffic.memory=m traffic.requests=100",
                 {"busy_port", "busy port", "memory 0 -> 0 (0,0)", "memory.m.routers=[0,15]"});
}

TEST_F(OneCause, TurningAHalfDuplexLinkRound) {
    expect_found(kLine + "link.duplex=half link.turnaround_cycles=30 traffic.file=" +
                     trace({"2,3,16384", "3,2,16384"}),
                 {"turnaround", "half-duplex", "2 -> 3", "link.turnaround_cycles=0"});
}

TEST_F(OneCause, ABusyPortIsNotTakenForTheThrottleOrForShortStarts) {
    const std::string keys =
        kMesh + "traffic.file=" + trace(std::vector<std::string>(10000, "0,1,512"));
    for (const char* const more : {"traffic.start_cycles=1", "traffic.throttle=true"}) {
        EXPECT_GT(number(run(keys + more), "critical_path.by_cause.busy_port"), 0.98 * 32 * 10000)
            << more;
    }
}

TEST_F(OneCause, NoKeyIsNamedThatCannotHelp) {
    EXPECT_TRUE(run(kMesh + "link.flit_bytes=512 traffic.file=" +
                    trace({"0,1,1MiB"}))["critical_path"]["key"]
                    .is_null());
}

class RivalWorkload : public OneCause {
protected:
    /// Workload b sends steadily along a line of routers, in flows of "src,dst,load".
    std::string with_flows(const std::string& flows) {
        return kLine +
               "workload.b.flows=" + flows_.write("flows.csv", "src,dst,load\n" + flows).string() +
               " workload.a.file=";
    }

private:
    Scratch flows_;
};

TEST_F(RivalWorkload, IsNamedWithTheLinkThatItShares) {
    const Json result =
        expect_found(with_flows("1,4,0.9\n2,5,0.9\n") + trace({"0,3,16384"}) + "workload.a.vnet=1",
                     {"shared_link", "workload b held up a", "2 -> 3", "vnet.1.priority=1"});
    EXPECT_EQ(result["critical_path"]["workload"], "b");
    EXPECT_EQ(result["critical_path"]["links"][0]["workload"], "b");
}

TEST_F(RivalWorkload, IsNamedWithTheRootOfItsCongestionThoughThatIsOffThePath) {
    // The flow from 1 is stuck behind the slow link from 3 to 4, and fills the link from 1 to 2.
    expect_found(with_flows("1,5,0.9\n") + trace({"0,2,4096"}) +
                     "topology.dies=2 die_link.cycles_per_flit=16 router.vcs=1",
                 {"back_pressure", "workload b held up a", "3 -> 4", "workload.a.vnet=1"});
}

TEST_F(RivalWorkload, IsNamedAtAPortThatItHoldsWithPriority) {
    const std::string message = trace({"0,3,16384"});
    const Json path = run(kMesh + "workload.b.vnet=1 vnet.1.priority=1 workload.a.file=" + message +
                          "workload.b.file=" + message)["critical_path"];
    EXPECT_EQ(path["causes"][0], (Json{{"cause", "busy_port"},
                                       {"place", "core 0 -> 0 (0,0)"},
                                       {"cycles", 1024},
                                       {"workload", "b"}}));
}

TEST_F(RivalWorkload, IsNamedAtAMemoryWhoseBandwidthItTakes) {
    const Json path = run(
        kMesh +
        "memory.m.routers=5 memory.m.bytes_per_cycle=2 workload.b.memory=m workload.b.load=0.1 " +
        workload("a", "memory=m requests=10 mapping=[0] outstanding=1"))["critical_path"];
    EXPECT_EQ(path["cause"], "memory_bandwidth");
    EXPECT_EQ(path["workload"], "b");
    EXPECT_EQ(path["key"], "memory.m.bytes_per_cycle");
}

TEST_F(RivalWorkload, ThatIsFiniteCallsForCapacityAndNotForPriority) {
    expect_found(kLine + "workload.a.file=" + trace({"0,3,32768"}) +
                     "workload.b.file=" + trace({"1,4,24576", "2,5,24576"}),
                 {"shared_link", "workload b held up a", "2 -> 3", "link.lanes=3"});
}

TEST_F(RivalWorkload, IsFoundInARunOfMoreMessagesThanTheLogHolds) {
    const Json result = run(with_flows("1,4,0.9\n2,5,0.9\n6,7,1\n7,6,1\n") + trace({"0,3,400000"}) +
                            "workload.b.packet_flits=1 workload.a.vnet=1");
    ASSERT_GT(number(result, "workloads.b.packets.measured"), 2 * MessageLog::kCapacity);
    EXPECT_EQ(result["critical_path"]["links"][0]["name"], "2 -> 3");
    EXPECT_EQ(result["critical_path"]["links"][0]["workload"], "b");
}

TEST_F(OneCause, UnderAdaptiveRoutingTheResultSaysThatItsLinksAreAGuess) {
    const std::string keys =
        kMesh + "traffic.collective=alltoall traffic.algorithm=direct traffic.bytes=4KiB ";
    EXPECT_EQ(run(keys + "link.lanes=2")["critical_path"]["routes_guessed"], false);
    EXPECT_EQ(run(keys + "router.routing=duato")["critical_path"]["routes_guessed"], true);
}

TEST(MessageLog, ASampleKeepsEveryLargeMessageAndTheFlitsOfTheRest) {
    const Design design = make_design(Topology(mesh({2, 2})));
    MessageLog log(design, 2000);
    for (std::uint32_t id = 0; id < 50000; ++id) {
        log.on_sent(0, id);
        log.on_delivered({.id = id, .bytes = id % 1000 == 0 ? 16000U : 32U}, 0, id + 9);
    }
    std::map<std::uint64_t, double> flits;
    for (const LoggedMessage& kept : log.sorted()) {
        flits[kept.message.bytes] += log.weight_flits(kept.message);
    }
    EXPECT_LE(log.sorted().size(), 2000);
    EXPECT_EQ(flits[16000], 50 * 1000);
    // A sample of over 1,000 has a relative deviation of at most 3%.
    EXPECT_NEAR(flits[32], 2 * 49950, 0.1 * 2 * 49950);
}

}  // namespace
}  // namespace cubenoc::test
