// Whole runs with collectives in the routers.
#include <fmt/format.h>
#include <rapidcheck/gtest.h>

#include "hw/kernel/datapath.hpp"
#include "tests/support/choices.hpp"
#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

const std::string kMesh8 = "topology.kind=mesh topology.k=8 ";
const std::string kInNetwork = "traffic.algorithm=in_network ";

double cycles_in_network(const std::string& keys) {
    const Json result = run(kInNetwork + keys);
    EXPECT_EQ(result["collective"]["verified"], true) << keys;
    EXPECT_GE(number(result, "cycles"), number(result, "collective.bound_cycles")) << keys;
    return number(result, "cycles");
}

TEST(InNetwork, TakesLittleMoreThanALoneMessage) {
    const std::string mesh = kMesh8 + "router.trees=1 ";
    EXPECT_LE(cycles_in_network(mesh + "traffic.collective=broadcast traffic.bytes=1KiB"),
              lone_latency(3, 14, 14, 64));
    EXPECT_LE(cycles_in_network(mesh + "traffic.bytes=256KiB"), 1.05 * 16384);
    EXPECT_LE(cycles_in_network(mesh + "traffic.collective=reduce traffic.bytes=64KiB"),
              1.05 * 4096);
    EXPECT_LE(cycles_in_network(mesh + "traffic.collective=allgather traffic.bytes=64KiB"),
              1.05 * 4096);
    EXPECT_LE(cycles_in_network(mesh + "traffic.collective=barrier"), 85);
}

TEST(InNetwork, UsesATreeForEachPortAsFarAsTheLinksAndSlotsAllow) {
    const std::string torus = "topology.k=4 node.ports=4 traffic.bytes=64KiB ";
    // A torus has 4 trees that share no direction of a link, and 2 that share no link.
    EXPECT_LE(cycles_in_network(torus + "router.trees=4 traffic.collective=broadcast"),
              1.05 * 4096 / 4);
    EXPECT_LE(cycles_in_network(torus + "router.trees=2 traffic.collective=reduce"),
              1.05 * 4096 / 2);
    EXPECT_LE(cycles_in_network(torus + "router.trees=4"), 1.05 * 4096 / 2);
    EXPECT_LE(cycles_in_network(torus + "router.trees=4 link.lanes=2"), 1.08 * 4096 / 4);
    // The two groups meet at every router, and so get half of the slots each.
    EXPECT_EQ(run(kInNetwork + torus +
                  "router.trees=4 node.cores=2 link.lanes=2 traffic.over=[x,y]")["trees"]
                  .size(),
              4);
}

std::string rows_and_columns(const std::string& more = "") {
    const std::string common = "algorithm=in_network bytes=16KiB " + more;
    return workload("rows", common + " over=x") + workload("columns", common + " over=y");
}

TEST(InNetwork, SaysHowManySlotsAllWorkloadsNeed) {
    const auto running = [](const std::string& keys) { return [=] { run(keys); }; };
    EXPECT_THAT(running(kInNetwork), Refuses("router.trees=1"));
    EXPECT_THAT(running(kInNetwork + "router.trees=2 node.cores=3 traffic.over=[x,y]"),
                Refuses("router.trees=3"));
    const std::string three = rows_and_columns() +
                              workload("all", "algorithm=in_network bytes=64") +
                              workload("other", "bytes=64");
    EXPECT_THAT(running(three + "router.trees=1"), Refuses("router.trees=3"));
    EXPECT_EQ(run(three + "router.trees=3 node.ports=4")["status"], "ok");
}

TEST(InNetwork, AWorkloadLeavesTheSlotsThatALaterOneNeedsAndNoOthers) {
    const std::string fat =
        "node.cores=4 node.ports=4 " + workload("z", "algorithm=in_network over=x bytes=1KiB");
    const std::string wide = workload("a", "algorithm=in_network collective=broadcast bytes=16KiB");
    EXPECT_THAT([&] { run(fat + wide + "router.trees=1"); }, Refuses("router.trees=5"));
    EXPECT_EQ(run(fat + wide + "router.trees=5")["config"]["workload"]["a"]["trees"], 1);
    EXPECT_EQ(run(fat + wide + "router.trees=7")["config"]["workload"]["a"]["trees"], 3);
    const Scratch folder;
    folder.write("t.csv", "cycle,src,dst,bytes\n0,0,1 5,64\n");
    const std::string trace = workload("b", "file=" + (folder.path() / "t.csv").string());
    const std::string optional = fat + trace + workload("a", "collective=barrier");
    EXPECT_EQ(run(optional + "router.trees=4")["trees"].size(), 16);
    EXPECT_EQ(run(optional + "router.trees=6")["trees"].size(), 18);
    const Json beside = run("router.trees=1 " + workload("a", "bytes=1KiB") +
                            workload("b", "algorithm=ring bytes=1KiB"));
    EXPECT_EQ(beside["workloads"]["a"]["collective"]["algorithm"], "in_network");
}

TEST(InNetwork, TreesThatOverlapTakeOtherPortsAndSwitches) {
    EXPECT_LE(number(run("router.trees=2 node.ports=2 " + rows_and_columns()), "cycles"),
              1.05 * 1024);
    EXPECT_LE(cycles_in_network("topology.kind=fattree topology.k=4 router.trees=2 "
                                "traffic.groups=4 traffic.group_stride=4 traffic.bytes=16KiB"),
              1.05 * 1024);
    EXPECT_LE(cycles_in_network("topology.kind=bcube topology.k=4 node.ports=2 router.trees=2 "
                                "traffic.collective=broadcast traffic.bytes=32KiB"),
              1.05 * 1024);
}

TEST(InNetwork, WorkloadsThatNeverOverlapShareATree) {
    const std::string twice = "router.trees=1 " +
                              workload("a", "algorithm=in_network collective=reduce") +
                              workload("b", "algorithm=in_network bytes=1KiB repeat=2");
    EXPECT_THAT([&] { run(twice); }, Refuses("router.trees=2"));
    for (const std::string order : {"workload.a.after=b", "workload.b.after=a"}) {
        EXPECT_EQ(run(twice + order)["trees"].size(), 1);
        const std::string same = workload("a", "bytes=16KiB") + workload("b", "bytes=16KiB");
        EXPECT_LE(number(run("router.trees=2 node.ports=2 link.lanes=2 " + same + order), "cycles"),
                  1.1 * 1024);
    }
}

TEST(InNetwork, RowsAndColumnsRunBesideSaturatingTrafficAndStarveNobody) {
    const std::string keys = kMesh8 + "router.trees=2 run.sink_stall=0.2 " + rows_and_columns() +
                             workload("noise", "load=1");
    for (const std::string late : {"rows", "columns"}) {
        const Json result = run(keys + workload(late, "not_before_cycle=300"));
        EXPECT_EQ(result["trees"].size(), 16);
        for (const std::string name : {"rows", "columns"}) {
            EXPECT_EQ(result["workloads"][name]["collective"]["verified"], true);
        }
        // At a port, each slot has a turn beside the 4 VCs, and the core takes 0.8 of the flits.
        EXPECT_LT(number(result, "cycles"), 300 + 1024 * 6 / 0.8);
        EXPECT_GT(number(result, "workloads.noise.throughput.slowest_source"), 0.02);
    }
}

TEST(InNetwork, NoRankIsHeldUpByTheCollectiveThatItStartsFirst) {
    Schedule schedule{.ranks = 16};
    for (std::uint32_t line = 0; line < 8; ++line) {
        const bool row = line < 4;
        std::vector<Rank> members;
        for (std::uint32_t place = 0; place < 4; ++place) {
            members.push_back(Rank{row ? 4 * line + place : 4 * place + line % 4});
            const bool first = row == ((place + line) % 2 == 0);
            add(schedule, {.src = members.back(),
                           .dst = members.back(),
                           .op = Op::combine,
                           .collective = line,
                           .cycle = first ? 0U : 2000U,
                           .tree = static_cast<TreeId>(line)});
        }
        schedule.collectives.push_back({.bytes = 8192, .chunks = 1, .members = members});
        schedule.trees.push_back({members});
    }
    const Scratch folder;
    folder.write("both.json", schedule_json(schedule));
    const Json result =
        run("topology.kind=mesh router.trees=2 run.sink_stall=0.2 " + workload("noise", "load=1") +
            workload("both", "file=" + (folder.path() / "both.json").string()));
    EXPECT_EQ(result["workloads"]["both"]["collective"]["verified"], true);
    EXPECT_LT(number(result, "cycles"), 2000 + 512 * 6 / 0.8);
}

TEST(InNetwork, IsAutosPickOnlyWhereItHasASlotAndGains) {
    const auto pick = [](const std::string& keys) { return run(keys)["collective"]["algorithm"]; };
    EXPECT_EQ(pick("router.trees=1"), "in_network");
    EXPECT_NE(pick("router.trees=0"), "in_network");
    EXPECT_NE(pick("router.trees=1 vnet.0.priority=1 router.vnets=2"), "in_network");
    EXPECT_NE(pick("router.trees=1 router.direction=plus"), "in_network");
    EXPECT_NE(pick("router.trees=1 node.cores=2 traffic.over=[x,y]"), "in_network");
    EXPECT_NE(pick("router.trees=1 node.ports=4 traffic.collective=broadcast traffic.bytes=64KiB"),
              "in_network");
}

TEST(InNetwork, ServesAllBucketsOfATrainingStepWithTheSameTrees) {
    const Scratch folder;
    folder.write(
        "layers.csv",
        "forward_cycles,backward_cycles,gradient_bytes\n10,10,64\n10,5000,64KiB\n10,10,64KiB\n");
    const Json result =
        run(kInNetwork + "router.trees=2 node.ports=2 traffic.bucket_bytes=4 traffic.layers=" +
            (folder.path() / "layers.csv").string());
    EXPECT_EQ(result["collective"]["verified"], true);
    EXPECT_EQ(result["trees"].size(), 2);
}

TEST(InNetwork, CoversALongCreditLoopWithSeveralTreesOnTheSameLinks) {
    // The loop takes 16 cycles, and a buffer has 8 flits.
    const std::string rows =
        "topology.kind=mesh link.latency_cycles=6 traffic.over=x traffic.bytes=32KiB "
        "router.trees=2 ";
    EXPECT_GE(cycles_in_network(rows + "traffic.trees=1"), 2 * 2048);
    EXPECT_LE(cycles_in_network(rows), 1.05 * 2048);
}

TEST(InNetwork, SlotsThatNoTreeUsesChangeNothing) {
    const std::string keys =
        "traffic.load=0.4 run.sink_stall=0.1 run.warmup_cycles=0 run.measure_cycles=500 ";
    EXPECT_EQ(run(keys + "router.trees=3")["digest"], run(keys)["digest"]);
}

/// Applies `fault` once, to flit 2 of some message as it enters router 5 from a link.
Json run_with_fault(const std::string& collective, bool (*fault)(std::span<std::byte>)) {
    const auto prepare = [=](Fabric& fabric) {
        fabric.datapath().tamper([=, done = false](PortId input, const Header& header,
                                                   std::span<std::byte> payload) mutable {
            const bool due = input.router == RouterId{5} && input.port < 4 && header.offset == 2;
            return !due || std::exchange(done, true) || fault(payload);
        });
    };
    return run(kInNetwork +
                   "topology.kind=mesh router.trees=1 traffic.bytes=4KiB run.data=false "
                   "traffic.collective=" +
                   collective,
               {.prepare = prepare});
}

TEST(InNetwork, TheScoreboardCatchesAFlitThatIsAlteredOrLost) {
    for (const std::string collective : {"broadcast", "reduce", "allreduce", "allgather"}) {
        const Json altered = run_with_fault(collective, [](std::span<std::byte> payload) {
            payload[4] ^= std::byte{1};
            return true;
        });
        EXPECT_EQ(altered["status"], "wrong_data") << collective;
        EXPECT_THAT(message_of(altered), HasSubstr("in byte 4"));
        EXPECT_THAT(
            run_with_fault(collective, [](std::span<std::byte>) { return false; })["status"],
            testing::AnyOf("lost_flit", "wrong_data"))
            << collective;
    }
}

unsigned up_to(unsigned most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, most + 1));
}

/// A random tree of routers, and some more links.
std::string random_graph(const Scratch& folder, unsigned routers) {
    std::string text = "router,peer,latency_cycles\n";
    for (unsigned link = 1; link < 2 * routers; ++link) {
        const unsigned router = link < routers ? link : 1 + up_to(routers - 2);
        text += link < routers || up_to(1) == 0
                    ? fmt::format("r{},r{},{}\n", router, up_to(router - 1), 1 + up_to(3))
                    : "";
    }
    folder.write("graph.csv", text);
    return "topology.file=" + (folder.path() / "graph.csv").string() + " ";
}

std::string random_group(unsigned cores) {
    std::vector<unsigned> members{0, cores - 1};
    for (unsigned core = 1; core + 1 < cores; ++core) {
        if (up_to(2) > 0) {
            members.insert(members.begin() + up_to(members.size()), core);
        }
    }
    return fmt::format("mapping=[{}] ", fmt::join(members, ","));
}

RC_GTEST_PROP(InNetwork, OnAnyGraphWithAnyGroupsAndLoadEndsWithEveryMembersData, ()) {
    const Scratch folder;
    std::string keys = up_to(1) == 0
                           ? random_graph(folder, 8)
                           : one_of({"topology.k=4x3 topology.random_disabled_routers=2 "
                                     "topology.random_disabled_links=2",
                                     "topology.kind=mesh topology.k=4x2 topology.dies=2 "
                                     "die_link.latency_cycles=9 die_link.cycles_per_flit=3",
                                     "topology.k=2x2x2 router.direction=plus",
                                     "topology.kind=fattree topology.k=4"});
    keys += one_of({"", "node.cores=2", "node.cores=3 node.shared=true", "node.ports=3"});
    keys += one_of({"", "link.lanes=2", "link.duplex=half link.turnaround_cycles=2",
                    "node.bytes_per_cycle=6.5"});
    keys += fmt::format(
        "seed={} router.trees={} router.reduce_cycles={} router.buffer_flits={} router.stages={} "
        "run.sink_stall=0.{} ",
        up_to(1000), 3 + up_to(3), 1 + up_to(4), 1 + up_to(7), 1 + up_to(2), up_to(5));
    keys += one_of({"", workload("noise", "load=0.1"), workload("noise", "load=1")});
    const std::vector<std::string> names{"a", "b", "c"};
    for (const std::string& name : names) {
        keys += workload(
            name, "algorithm=in_network " + random_group(8) +
                      fmt::format("not_before_cycle={} ", up_to(60)) +
                      one_of({"collective=barrier", "collective=broadcast root=1 bytes=1KiB",
                              "collective=reduce bytes=300", "collective=allreduce bytes=2KiB",
                              "collective=allreduce bytes=4 repeat=3",
                              "collective=allgather bytes=1KiB"}));
    }
    RC_LOG() << keys;
    const Json result = run(keys);
    RC_LOG() << result.value("error", Json());
    for (const std::string& name : names) {
        const Json& own = result["workloads"][name];
        RC_ASSERT(own["collective"]["verified"] == true);
        RC_ASSERT(number(own, "done") - number(own, "start") >=
                  number(own, "collective.bound_cycles"));
    }
}

}  // namespace
}  // namespace cubenoc::test
