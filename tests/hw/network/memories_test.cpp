// Memories as endpoints: their numbers, their ports, and the routes from and to them.
#include "hw/analysis/deadlock.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/tables.hpp"
#include "tests/hw/network/bench.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Memories, FollowTheCoresInNumbersAndInPorts) {
    const Topology topology(with_memories(torus({4, 4}), {5, 2, 5}), {.cores = 2, .ports = 2});
    EXPECT_EQ(topology.cores(), 32);
    EXPECT_EQ(topology.cores(RouterId{5}), 2);
    EXPECT_EQ(topology.memories(), 3);
    EXPECT_EQ(topology.endpoints(), 35);
    EXPECT_THAT(topology.memories(RouterId{5}), ElementsAre(CoreId{32}, CoreId{34}));
    EXPECT_EQ(topology.router_of(CoreId{33}), RouterId{2});
    EXPECT_EQ(topology.ports(RouterId{5}), 4 + 2 * 2 + 2);
    EXPECT_EQ(topology.core_port(CoreId{34}), (PortId{RouterId{5}, 9}));
    EXPECT_EQ(topology.name(topology.core_port(CoreId{34})), "5 (1,1) -> memory 2");
    EXPECT_EQ(topology.name(PortId{RouterId{5}, 7}), "5 (1,1) -> core 11 port 1");
}

TEST(Memories, AreRefusedPastALimitOrOutOfReach) {
    const auto refused = [](const Graph& graph, NodeParameters node, const char* message) {
        EXPECT_THAT([&] { Topology(graph, node); },
                    ThrowsMessage<InvalidInput>(HasSubstr(message)));
    };
    refused(with_memories(mesh({4}), {0, 4}), {}, "memory 1 is on router 4, but the routers");
    refused(with_memories(mesh({4}), {1, 1}), {.cores = 61}, "and 2 for memories");
    refused(with_memories(mesh({128, 128}), {0}), {.cores = 64, .shared = true},
            "1 memories; at most 1048576 endpoints");
    Graph island = with_memories(mesh({2}), {2});
    island.cube.reset();
    island.routers.push_back({.hosts = 0});
    refused(island, {}, "memory 0 is on router 2, which no core");
}

TEST(Memories, HaveOnePortWhateverTheCoresHave) {
    Fabric fabric(design_of(with_memories(mesh({2}), {1}), {}, {.ports = 2}));
    Message to_memory = flits_between(0, 2, 1);
    to_memory.ejection_port = 1;
    EXPECT_THROW(fabric.send(to_memory), InvalidInput);
    Message from_memory = flits_between(2, 0, 1);
    from_memory.injection_port = 1;
    EXPECT_THROW(fabric.send(from_memory), InvalidInput);
    EXPECT_THROW(fabric.send(flits_between(0, 3, 1)), InvalidInput);
}

TEST(Memories, AreReachedThroughTheRouterFromACoreThatSharesAPort) {
    const Design design =
        design_of(with_memories(mesh({2}), {0}), {}, {.cores = 2, .shared = true});
    Fabric fabric(design);
    Log log(fabric);
    fabric.send(flits_between(1, 4, 5, 0));
    fabric.send(flits_between(4, 1, 5, 1));
    drain(fabric);
    EXPECT_EQ(log.latency.at(0), lone_latency(3, 0, 0, 5));
    EXPECT_EQ(log.latency.at(1), lone_latency(3, 0, 0, 5));
    const ChannelLoads loads =
        channel_loads(design, {.flows = {{CoreId{1}, CoreId{4}, 2}, {CoreId{3}, CoreId{4}, 1}}});
    EXPECT_THAT(bottleneck(design, loads), testing::FieldsAre(3, "ejection at memory 0", false));
}

TEST(Memories, GetNoUniformTraffic) {
    for (const char* routing : {"dor", "table"}) {
        const Design design =
            design_of(with_memories(mesh({3, 2}), {1}), {}, {.cores = 2}, {}, routing);
        const ChannelLoads loads = channel_loads(design, {.uniform = 1});
        const std::uint32_t channel =
            design.topology->channel(design.topology->core_port(CoreId{12}));
        EXPECT_EQ(loads.out[channel], 0);
        EXPECT_EQ(loads.injected[channel], 0);
        EXPECT_EQ(loads.out[channel - 1], 1);
    }
}

// The fat tree's routers 8 and 17 are switches, and so are the BCube's from 9 on.
TEST(Memories, ExchangeMessagesWithAllEndpointsUnderEveryRouting) {
    const Graph ring = with_memories(torus({4, 3}), {7, 0, 7});
    const std::vector<std::pair<Graph, const char*>> networks{
        {ring, "dor"},
        {ring, "duato"},
        {ring, "valiant"},
        {ring, "table"},
        {with_memories(fat_tree(4), {3, 3, 3}), "table"},
        {with_memories(fat_tree(4), {17, 8, 8, 2}), "table"},
        {with_memories(bcube(3, 2), {4}), "table"},
        {with_memories(bcube(3, 2), {9, 14}), "table"}};
    for (const auto& [graph, routing] : networks) {
        for (const NodeParameters node : {NodeParameters{}, {2, 2, false}, {3, 1, true}}) {
            SCOPED_TRACE(graph.description + ", " + routing + ", " + std::to_string(node.cores));
            const Design design = design_of(graph, {.vnets = 2}, node, {}, routing);
            EXPECT_TRUE(check_dependency_graph(design).deadlock_free);
            Fabric fabric(design);
            Log log(fabric);
            fabric.stall_sinks(random_stalls(20));
            for (const Message& message : random_messages(design, 400, 3)) {
                fabric.send(message);
            }
            drain(fabric);
            EXPECT_EQ(log.latency.size(), 400);
            EXPECT_EQ(log.faults, 0);
        }
    }
}

TEST(Memories, OnASwitchNeedTheirRowsInAUsersTableOnlyWhenUsed) {
    Graph star{.routers = {{}, {}, {.hosts = 0}}, .memories = {RouterId{2}}};
    connect(star, RouterId{0}, RouterId{2});
    connect(star, RouterId{1}, RouterId{2});
    Design design{.topology = std::make_shared<Topology>(star)};
    design.routing =
        listed_table(*design.topology, {{.router = RouterId{0}, .destination = 1, .ports = 1},
                                        {.router = RouterId{1}, .destination = 0, .ports = 1},
                                        {.router = RouterId{2}, .destination = 0, .ports = 1},
                                        {.router = RouterId{2}, .destination = 1, .ports = 2}});
    const DeadlockVerdict whole = check_deadlock(design);
    EXPECT_THAT(whole.reason, HasSubstr("no row for router 0 and destination 2"));
    const auto verdict = [&](const Demand& demand) {
        return narrow_to_demand(whole, design, [&] { return demand; });
    };
    EXPECT_TRUE(verdict({.uniform = 1, .flows = {{CoreId{2}, CoreId{0}}}}).deadlock_free);
    EXPECT_THROW(verdict({.uniform = 1, .flows = {{CoreId{0}, CoreId{2}}}}), MissingRoute);
}

}  // namespace
}  // namespace cubenoc::test
