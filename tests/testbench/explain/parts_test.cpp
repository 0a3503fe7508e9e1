// The five parts of the critical path, which are measured.
#include <rapidcheck/gtest.h>

#include "tests/support/choices.hpp"
#include "tests/testbench/explain/explained.hpp"

namespace cubenoc::test {
namespace {

/// It counts in floating point, so that a part which has wrapped round cannot hide.
double total_of(const Json& parts) {
    double total = 0;
    for (const Json& cycles : parts) {
        total += cycles.get<double>();
    }
    return total;
}

std::string any_hardware() {
    return one_of(
               {kMesh, "topology.k=4x2", "topology.kind=fattree topology.k=4",
                kMesh + "router.routing=duato", kMesh + "router.routing=valiant",
                kMesh + "topology.disabled_routers=5",
                kMesh + "topology.dies=2x1 die_link.cycles_per_flit=3 die_link.latency_cycles=7"}) +
           one_of({"", "node.cores=2", "node.cores=2 node.shared=true", "node.ports=2",
                   "node.bytes_per_cycle=6.5"}) +
           one_of({"", "link.lanes=2", "link.duplex=half", "link.latency_cycles=5"}) +
           one_of({"", "router.stages=1", "router.stages=5", "router.buffer_flits=2",
                   "run.sink_stall=0.3"});
}

std::string any_finite_workload() {
    return one_of({"algorithm=ring bytes=1KiB", "algorithm=tree bytes=256 reduce_bytes_per_cycle=2",
                   "collective=alltoall algorithm=direct bytes=512 start_cycles=7",
                   "collective=allgather algorithm=ring bytes=512 sync=barrier", "packets=3",
                   "packets=3 throttle=true",
                   "memory=m requests=12 outstanding=3 read_share=0.5"}) +
           one_of({"", "", "repeat=2", "not_before_cycle=90"});
}

class PathParts : public Explained {};

RC_GTEST_FIXTURE_PROP(PathParts, AddUpToTheCyclesOfTheRunAndOfEachWorkload, ()) {
    std::string keys =
        any_hardware() +
        "memory.m.routers=[0,1] memory.m.bytes_per_cycle=8 memory.m.queue_requests=4 " +
        workload("a", any_finite_workload());
    keys += one_of({"", workload("b", any_finite_workload()),
                    workload("b", any_finite_workload() + "after=a"),
                    workload("b", "pattern=uniform load=0.05")});
    RC_LOG() << keys;
    const Json result = stored(keys);
    RC_ASSERT(result["status"] == "ok");
    RC_ASSERT(result["critical_path"]["cycles"].size() == 5U);
    RC_ASSERT(total_of(result["critical_path"]["cycles"]) == number(result, "cycles"));
    RC_ASSERT(total_of(result["critical_path"]["by_cause"]) == number(result, "cycles"));
    for (const Json& own : result["workloads"]) {
        RC_ASSERT(own["collective"].is_null() == own["critical_path"].is_null());
        if (!own["collective"].is_null()) {
            RC_ASSERT(total_of(own["critical_path"]["cycles"]) ==
                      number(own, "done") - number(own, "start"));
        }
    }
    for (const auto& part : result["critical_path"]["cycles"].items()) {
        RC_ASSERT(sum_of(numbers("critical_path.csv", part.key())) == part.value().get<double>());
    }
}

RC_GTEST_FIXTURE_PROP(PathParts, ComeFromTransfersThatEachWaitedForTheOneBefore, ()) {
    std::vector<std::string> rows;
    std::vector<std::vector<unsigned>> after;
    for (unsigned id = 0; id < 24; ++id) {
        const auto below = [](unsigned end) {
            return *rc::gen::resize(100, rc::gen::inRange(0U, end));
        };
        after.push_back(id < 3 ? std::vector<unsigned>()
                               : std::vector{below(id / 2), id / 2 + below(id - id / 2)});
        rows.push_back(fmt::format("{},{},{},{},{}", below(8), below(8), 64 * below(9),
                                   fmt::join(after.back(), " "), below(30)));
    }
    const Json result = stored(kMesh + "traffic.file=" + trace(rows));
    const std::vector<double> done = numbers("transfers.csv", "done");
    const std::vector<double> chain = numbers("critical_path.csv", "transfer");
    RC_ASSERT(after[static_cast<std::size_t>(chain.front())].empty());
    RC_ASSERT(done[static_cast<std::size_t>(chain.back())] == number(result, "cycles"));
    for (std::size_t at = 1; at < chain.size(); ++at) {
        const std::vector<unsigned>& awaited = after[static_cast<std::size_t>(chain[at])];
        RC_ASSERT(std::ranges::count(awaited, chain[at - 1]) > 0);
        RC_ASSERT(done[static_cast<std::size_t>(chain[at - 1])] ==
                  std::max(done[awaited[0]], done[awaited[1]]));
    }
}

RC_GTEST_FIXTURE_PROP(PathParts, OfALoneMessageOrTreeHaveNoContention, ()) {
    const std::string keys =
        kMesh + "router.vcs=4 router.buffer_flits=32 router.trees=1 " +
        one_of({"router.stages=1", "router.stages=2", "router.stages=3",
                "router.stages=3 link.latency_cycles=4"}) +
        one_of({"traffic.file=" + trace({"0,15,1000"}), "traffic.file=" + trace({"6,6,64"}),
                "traffic.file=" + trace({"1,2 7 12,512"}),
                "topology.dies=2x2 die_link.cycles_per_flit=3 traffic.file=" + trace({"0,15,128"}),
                "node.bytes_per_cycle=5 traffic.file=" + trace({"3,4,128"}),
                "node.cores=2 node.shared=true traffic.file=" + trace({"0,1,512"}),
                "node.cores=2 node.shared=true node.bytes_per_cycle=5 traffic.file=" +
                    trace({"0,1,512"}),
                "traffic.algorithm=in_network traffic.bytes=512 router.reduce_cycles=3",
                "traffic.algorithm=in_network traffic.bytes=512 traffic.collective=reduce"});
    RC_LOG() << keys;
    const Json result = run(keys);
    RC_ASSERT(number(result, "critical_path.cycles.contention") == 0);
    // Flight is cut to fit the time that a message took, which must not have been needed here.
    RC_ASSERT(number(result, "critical_path.cycles.serialisation") >= 3);
    RC_ASSERT(number(result, "critical_path.cycles.port_wait") == 0);
}

TEST_F(PathParts, FollowTheirFormulasOnAChainWithOneOfEach) {
    // Transfer 1 waits for the 64 flits of transfer 0, and crosses 3 links with 32 flits. A flit
    // takes 6 cycles, and 4 more for each link.
    const Json result =
        run(kMesh + "traffic.file=" + trace({"0,4,1024", "0,3,512", "3,3,0,1,500", "3,7,16,2,20"}));
    EXPECT_EQ(result["critical_path"]["cycles"], (Json{{"compute", 520},
                                                       {"port_wait", 64},
                                                       {"flight", 18 + 10},
                                                       {"serialisation", 31},
                                                       {"contention", 0}}));
}

TEST_F(PathParts, LeaveOutAWorkloadThatTheLastDidNotWaitFor) {
    const std::string keys = kMesh + "workload.first.file=" + trace({"0,1,1024"}) +
                             "workload.aside.file=" + trace({"8,9,1600"}) +
                             "workload.last.after=first workload.last.file=" + trace({"0,1,1024"});
    EXPECT_EQ(number(stored(keys), "critical_path.cycles.serialisation"), 2 * 63);
    const Json late = stored(keys + "workload.last.not_before_cycle=500");
    EXPECT_EQ(number(late, "critical_path.cycles.serialisation"), 63);
    EXPECT_EQ(number(late, "critical_path.by_cause.start_time"), 500);
}

TEST_F(PathParts, OfAMemoryCountItsLatencyOnceForEachRequestInARow) {
    const Json result = run(kMesh +
                            "memory.m.routers=3 memory.m.latency_cycles=70 traffic.memory=m "
                            "traffic.mapping=[0] traffic.requests=10 traffic.outstanding=1");
    EXPECT_EQ(result["critical_path"]["cycles"], (Json{{"compute", 700},
                                                       {"port_wait", 0},
                                                       {"flight", 20 * 18},
                                                       {"serialisation", 30},
                                                       {"contention", 0}}));
}

TEST_F(PathParts, OfManyRepeatsStillAddUpOnceTheirRowsAreJoined) {
    const Json result = stored("topology.k=2x1 traffic.repeat=70000 traffic.file=" +
                               trace({"0,0,0,,3", "1,1,0,0,4"}));
    EXPECT_EQ(number(result, "critical_path.cycles.compute"), 7 * 70000);
    const std::vector<double> counts = numbers("critical_path.csv", "count");
    EXPECT_LT(counts.size(), 2 * 70000);
    EXPECT_EQ(sum_of(counts), 2 * 70000);
}

TEST_F(PathParts, AreMissingWhereNothingFiniteWasCompleted) {
    EXPECT_TRUE(run(kMesh + "traffic.load=0.1 run.measure_cycles=200")["critical_path"].is_null());
    EXPECT_TRUE(run(kMesh + "traffic.algorithm=ring run.max_cycles=50")["critical_path"].is_null());
}

}  // namespace
}  // namespace cubenoc::test
