// What a set's nodes mean: their times come from formulas, and from collectives that keys give.
#include <cubenoc/random.hpp>
#include <cubenoc/schedule.hpp>

#include <fmt/format.h>

#include "hw/kernel/datapath.hpp"
#include "io/files.hpp"
#include "tests/testbench/chakra/traces.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

using ChakraTiming = ChakraTest;

/// Of so many flits of 16 bytes, to a neighbour.
double to_neighbour(Cycle flits) { return static_cast<double>(lone_latency(3, 1, 1, flits)); }

TEST_F(ChakraTiming, ACollectiveRunsAsTheSameOneThatKeysGive) {
    // comm_size is one rank's input, and traffic.bytes is the larger of its input and output.
    const std::vector<std::string> keys{
        "allreduce traffic.bytes=1024",     "reduce traffic.bytes=1024",
        "allgather traffic.bytes=4096",     "gather traffic.bytes=4096",
        "scatter traffic.bytes=1024",       "broadcast traffic.bytes=1024",
        "alltoall traffic.bytes=1024",      "reducescatter traffic.bytes=1024",
        "reducescatter traffic.bytes=1024", "barrier"};
    for (std::int64_t type = kAllReduce; type <= kBarrier; ++type) {
        for (const std::string more :
             {"", " traffic.algorithm=ring traffic.root=2",
              " traffic.start_cycles=9 traffic.reduce_bytes_per_cycle=4 traffic.sync=barrier"}) {
            SCOPED_TRACE(keys[type] + more);
            const Json traced = run(on_all({collective(0, type, 1024)}) + more);
            const Json given =
                run(fmt::format("{}traffic.collective={}{}", kMesh, keys[type], more));
            EXPECT_EQ(traced["collective"]["verified"], true);
            EXPECT_EQ(traced["cycles"], given["cycles"]);
            EXPECT_EQ(traced["digest"], given["digest"]);
        }
    }
}

TEST_F(ChakraTiming, ARingFollowsAOneWayTorusAsTheOneThatKeysGive) {
    const std::string ring =
        " topology.kind=torus topology.k=[4] router.direction=minus traffic.algorithm=ring";
    EXPECT_EQ(run(on_all({collective(0, kAllReduce, 1024)}) + ring)["digest"],
              run("traffic.bytes=1024" + ring)["digest"]);
}

TEST_F(ChakraTiming, ACollectiveWithoutATypeIsAnAllReduce) {
    const TraceNode node = collective(0, kBroadcast, 1024);
    EXPECT_EQ(run(on_all({node.without("comm_type")}))["collective"]["name"], "allreduce");
    EXPECT_EQ(run(on_all({node.with("comm_type", {})}))["collective"]["name"], "allreduce");
}

TEST_F(ChakraTiming, ASizeMayHaveAnyTypeOfNumber) {
    for (const Value& size : {Value(1024), Value(1024.0), Value("1024")}) {
        const Json result = run(on_all({collective(0, kAllReduce, 0).with("comm_size", size)}));
        EXPECT_EQ(result["collective"]["bytes"], 1024);
    }
}

TEST_F(ChakraTiming, ComputeTakesItsDurationOrElseItsOperations) {
    const TraceNode counted = compute(1, 0).with("num_ops", 4096).after({0});
    const std::string set = on_all({compute(0, 3).with("num_ops", 1 << 30), counted});
    EXPECT_EQ(cycles(set), 3000 + 4096 / 1024);
    EXPECT_EQ(cycles(set + "traffic.ops_per_cycle=2"), 3000 + 4096 / 2);
    EXPECT_EQ(cycles(set + "clock.period_ns=0.5"), 6000 + 4096 / 1024);
}

TEST_F(ChakraTiming, TheHostAndTheDeviceEachComputeOneNodeAtATime) {
    EXPECT_EQ(cycles(on_all({compute(0, 3), compute(1, 4)})), 7000);
    EXPECT_EQ(cycles(on_all({compute(0, 3), compute(1, 4).with("is_cpu_op", 1)})), 4000);
}

TEST_F(ChakraTiming, ANodeThatWaitsDoesNotHoldUpOneThatIsReady) {
    const Trace sender{compute(0, 5), send(1, 1, 16).after({0})};
    const Trace receiver{receive(0, 0, 16), compute(1, 2).after({0}), compute(2, 4)};
    EXPECT_EQ(cycles(set_of({sender, receiver})), 5000 + to_neighbour(1) + 2000);
}

TEST_F(ChakraTiming, ASendDoesNotWaitForItsReceive) {
    const Trace receiver{compute(0, 2), receive(1, 0, 1600).after({0}), compute(2, 1).after({1})};
    EXPECT_EQ(cycles(set_of({{send(0, 1, 1600)}, receiver})), 3000);
}

TEST_F(ChakraTiming, AReceiveTakesTheSendWithItsTag) {
    const Trace sender{send(0, 1, 16).with("comm_tag", 7), compute(1, 3),
                       send(2, 1, 16).after({1})};
    const Trace receiver{receive(0, 0, 16), receive(1, 0, 16).with("comm_tag", 7),
                         compute(2, 5).after({1})};
    EXPECT_EQ(cycles(set_of({sender, receiver})), to_neighbour(1) + 5000);
}

TEST_F(ChakraTiming, ACollectiveOverlapsComputeUnlessOneWaitsForTheOther) {
    const TraceNode sum = collective(1, kAllReduce, 4096);
    const double alone = cycles(kMesh + "traffic.bytes=4096");
    ASSERT_LT(alone, 2000);
    EXPECT_EQ(cycles(on_all({compute(0, 2), sum})), 2000);
    EXPECT_EQ(cycles(on_all({compute(0, 2), sum.after({0}), compute(2, 1).after({1})})),
              2000 + alone + 1000);
    TraceNode controlled = sum;
    controlled.ctrl_deps = {0, 99};
    EXPECT_EQ(cycles(on_all({controlled, compute(0, 2)})), 2000 + alone);
}

TEST_F(ChakraTiming, AGroupRunsOneCollectiveAtATimeInWhateverOrderItsMembersListThem) {
    const Trace one{collective(0, kAllReduce, 4096), collective(1, kAllToAll, 2048)};
    const Trace other{collective(0, kAllToAll, 2048), collective(1, kAllReduce, 4096)};
    const std::string pair = " traffic.ranks=2 traffic.algorithm=direct ";
    EXPECT_EQ(cycles(set_of({one, other}) + pair),
              cycles(kMesh + pair + "traffic.bytes=4096") +
                  cycles(kMesh + pair + "traffic.collective=alltoall traffic.bytes=2048"));
}

TEST_F(ChakraTiming, ScaleMultipliesSizesAndCompute) {
    const auto set = [&](std::int64_t times) {
        return on_all({compute(0, times), compute(1, 0).with("num_ops", 4096 * times),
                       collective(2, kAllGather, 256 * times).after({0, 1})});
    };
    const Json small = run(set(1));
    EXPECT_EQ(run(set(10) + "traffic.scale=0.1")["digest"], small["digest"]);
    EXPECT_EQ(run(set(10) + "traffic.scale=1e-9")["collective"]["bytes"], 4 * kElementBytes);
    const std::string message = set_of({{send(0, 1, 1600)}, {receive(0, 0, 1600)}, {}, {}});
    EXPECT_EQ(cycles(message + "traffic.scale=0.5"), to_neighbour(50));
}

TEST_F(ChakraTiming, GroupsComeFromAFileFromPyTorchsMetadataOrFromInvolvedDim) {
    const std::string ring = " traffic.algorithm=ring traffic.mapping=linear ";
    const double columns =
        cycles(kMesh + ring + "traffic.bytes=4096 traffic.groups=2 traffic.group_stride=2");
    const TraceNode sum = collective(1, kAllReduce, 4096);
    ASSERT_NE(cycles(on_all({sum}) + ring), columns);

    const TraceNode even = sum.with("pg_name", "even");
    const TraceNode odd = sum.with("pg_name", "odd");
    const std::string file = groups(R"({"even": [0, 2], "odd": [1, 3], "unused": [1]})");
    EXPECT_EQ(cycles(set_of({{even}, {odd}, {even}, {odd}}) + file + ring), columns);

    const TraceNode listing{
        .type = Type::metadata,
        .inputs =
            R"(['[{"pg_name": "even", "ranks": [0, 2]}, {"pg_name": "odd", "ranks": [1, 3]}]'])"};
    EXPECT_EQ(
        cycles(set_of({{listing, even}, {listing, odd}, {listing, even}, {listing, odd}}) + ring),
        columns);

    const std::string along_y = on_all({sum.with("involved_dim", std::vector{false, true})});
    EXPECT_EQ(cycles(along_y + ring), columns);
    // With ranks 0 and 2 on one diagonal, the columns' messages have two links to cross.
    EXPECT_GT(cycles(along_y + ring + "traffic.mapping=[0,1,3,2]"), columns);
}

TEST_F(ChakraTiming, InAGroupOfTwoRanksASendNeedsNoPeer) {
    const TraceNode out = send(0, 2, 256).with("pg_name", "pp");
    const TraceNode in = receive(0, 0, 256).with("pg_name", "pp");
    const double with_peers = cycles(set_of({{out}, {}, {in}, {}}));
    const std::string set = set_of({{out.without("comm_dst")}, {}, {in.without("comm_src")}, {}});
    EXPECT_EQ(cycles(set + groups(R"({"pp": [0, 2]})")), with_peers);
    EXPECT_THAT(running(set + groups(R"({"pp": [0, 1, 2]})")), Refuses("its peer is unknown"));
}

TEST_F(ChakraTiming, ComputeCountsInTheBoundAndLeavesNoBandwidth) {
    const Json step = run(on_all({compute(0, 50), collective(1, kAllReduce, 256).after({0})}));
    EXPECT_GT(number(step, "collective.bound_cycles"), 50000);
    EXPECT_LE(step["collective"]["bound_cycles"], step["cycles"]);
    EXPECT_EQ(step["collective"]["algorithm_bandwidth"], nullptr);
}

TEST_F(ChakraTiming, WhatMovesNothingOrIsApproximatedIsToldOf) {
    const std::string alone =
        on_all({collective(0, kAllReduce, 64).with("involved_dim", std::vector{false, false})});
    EXPECT_EQ(cycles(alone), 0);
    EXPECT_THAT(run(alone)["collective"]["notes"].dump(), HasSubstr("groups of one rank"));
    EXPECT_THAT(warnings(on_all({collective(0, kAllReduce, 0)})), HasSubstr("comm_size of 0"));
    EXPECT_THAT(warnings(on_all({{.type = Type::load}})), HasSubstr("4 memory nodes"));

    Traces uneven(4, {collective(0, kAllToAll, 64)});
    uneven[2] = {collective(0, kAllToAll, 256)};
    EXPECT_THAT(warnings(set_of(uneven)), HasSubstr("as much as the largest"));
    EXPECT_EQ(run(set_of(uneven))["collective"]["bytes"], 256);
}

TEST_F(ChakraTiming, AFlippedBitInALaterCollectiveIsWrongData) {
    const std::string set = on_all({collective(0, kAllGather, 256), compute(1, 1).after({0}),
                                    collective(2, kAllReduce, 1024).after({1})});
    EXPECT_EQ(run(set)["collective"]["verified"], true);
    const auto plant = [](Fabric& fabric) {
        fabric.datapath().tamper(
            [&fabric, done = false](PortId, const Header&, std::span<std::byte> payload) mutable {
                if (fabric.now() > 1000 && !std::exchange(done, true)) {
                    payload[0] ^= std::byte{1};
                }
                return true;
            });
    };
    const Json result = run(set, {.prepare = plant});
    EXPECT_EQ(result["status"], "wrong_data");
    EXPECT_EQ(result["collective"]["verified"], false);
}

/// Node n of each rank belongs to the n-th operation, and waits for up to two earlier nodes.
Traces random_traces(Random& random) {
    Traces ranks(4);
    for (std::uint64_t id = 0; id < 16; ++id) {
        const std::uint64_t choice = random.next() % 5;
        const auto type = static_cast<std::int64_t>(random.next() % 10);
        const auto bytes = static_cast<std::int64_t>(4 + random.next() % 600);
        for (std::int64_t rank = 0; rank < 4; ++rank) {
            const TraceNode call = collective(id, type, bytes);
            const TraceNode message =
                (rank + type) % 2 == 0 ? send(id, rank ^ 1, bytes) : receive(id, rank ^ 1, bytes);
            const Trace choices{compute(id, 0).with("num_ops", 1024 * (bytes + rank)),
                                message.with("comm_tag", static_cast<std::int64_t>(id)), call,
                                call.with("pg_name", fmt::format("row{}", rank / 2)),
                                call.with("pg_name", fmt::format("column{}", rank % 2))};
            ranks[rank].push_back(choices[choice].after(
                id == 0 ? Ids() : Ids{random.next() % id, random.next() % id}));
        }
    }
    return ranks;
}

/// No transfer of a node starts before those of the nodes that it waits for are done.
void expect_dependencies_hold(const Traces& ranks, const std::string& table) {
    const std::vector<double> sources = column(table, "src");
    const std::vector<double> ids = column(table, "id");
    const std::vector<double> starts = column(table, "start");
    const std::vector<double> ends = column(table, "done");
    for (std::size_t later = 0; later < ids.size(); ++later) {
        const Ids& waits =
            ranks.at(std::lround(sources[later])).at(std::lround(ids[later])).data_deps;
        for (std::size_t earlier = 0; earlier < ids.size(); ++earlier) {
            if (sources[earlier] == sources[later] &&
                std::ranges::count(waits, std::lround(ids[earlier])) > 0) {
                EXPECT_GE(starts[later], ends[earlier]) << "transfer " << later;
            }
        }
    }
}

TEST_F(ChakraTiming, RandomSetsGetTheRightDataAndKeepTheirDependencies) {
    const std::string file =
        groups(R"({"row0": [0, 1], "row1": [3, 2], "column0": [0, 2], "column1": [1, 3]})");
    const std::vector<std::string> variants{"", "traffic.algorithm=ring", "traffic.sync=barrier",
                                            "traffic.algorithm=halving_doubling node.ports=2",
                                            "traffic.mapping=random traffic.root=1"};
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed, 0);
        const Traces ranks = random_traces(random);
        const Scratch out;
        const Json result =
            run(set_of(ranks) + file + variants[seed % variants.size()], {.out = out.path()});
        EXPECT_EQ(result["collective"]["verified"], true);
        EXPECT_GE(result["cycles"], result["collective"]["bound_cycles"]);
        expect_dependencies_hold(ranks, out.read("transfers.csv"));
    }
}

/// The nodes of examples/chakra, as docs/chakra.md describes them.
Trace example_rank(std::int64_t rank) {
    const std::int64_t peer = rank ^ 2;
    const TraceNode sum = collective(5, kAllReduce, 65536).with("pg_name", rank < 2 ? "1" : "2");
    if (rank < 2) {
        return {compute(1, 2), send(2, peer, 16384).after({1}), receive(3, peer, 16384),
                compute(4, 4).after({3}), sum.after({4})};
    }
    return {receive(1, peer, 16384), compute(2, 2).after({1}), compute(3, 4).after({2}),
            send(4, peer, 16384).after({3}), sum.after({4})};
}

TEST_F(ChakraTiming, TheExampleTakesTheTimeOfItsLongestChain) {
    const std::string example = CUBENOC_SOURCE_DIR "/examples/chakra/step";
    for (std::int64_t rank = 0; rank < 4; ++rank) {
        EXPECT_EQ(read_file(fmt::format("{}.{}.et", example, rank)), encoded(example_rank(rank)));
    }
    EXPECT_EQ(cycles(fmt::format("{0}traffic.file={1}.2.et traffic.process_groups={1}.json", kMesh,
                                 example)),
              2 * (2000 + 4000 + to_neighbour(1024)) +
                  cycles(kMesh + "traffic.ranks=2 traffic.bytes=64KiB"));
}

}  // namespace
}  // namespace cubenoc::test
