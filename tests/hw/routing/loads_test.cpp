#include <cubenoc/registry.hpp>

#include "hw/analysis/paths.hpp"
#include "hw/analysis/turns.hpp"
#include "hw/routing/properties.hpp"
#include "tests/hw/routing/networks.hpp"

#include <gmock/gmock.h>

#include <map>

namespace cubenoc::test {
namespace {

/// The links' loads from single paths, over all draws. It takes one lane, so use networks with one.
std::vector<double> loads_by_paths(const Design& design, Demand demand) {
    const Topology& topology = *design.topology;
    const std::uint32_t cores = topology.cores();
    for (std::uint32_t pair = 0; pair < cores * cores; ++pair) {
        demand.flows.push_back(
            {CoreId{pair / cores}, CoreId{pair % cores}, demand.uniform / cores});
    }
    const RoutingNeeds needs = design.routing->needs();
    const unsigned ties = needs.random_ties ? 8 : 1;
    const unsigned draws = ties * (needs.intermediate ? topology.routers() : 1);
    const IntermediateDraw* const own = own_draw_of(*design.routing);
    std::vector<double> loads(topology.channels());
    for (const CoreFlow& flow : demand.flows) {
        for (unsigned draw = 0; draw < draws; ++draw) {
            const Draws drawn{static_cast<std::uint16_t>(draw % ties), RouterId{draw / ties}};
            const double chance = own == nullptr ? 1.0 / draws
                                                 : own->chance(topology.router_of(flow.source),
                                                               topology.router_of(flow.destination),
                                                               drawn.intermediate);
            for (const PortId port : path(design, flow.source, flow.destination, drawn)) {
                loads[topology.channel(port)] += flow.weight * chance;
            }
        }
    }
    return loads;
}

void expect_loads_of_paths(const Design& design) {
    const Topology& topology = *design.topology;
    SCOPED_TRACE(topology.graph().description);
    Random random(topology.cores());
    Demand demand{.uniform = 0.7};
    for (unsigned flow = 0; flow < 10; ++flow) {
        demand.flows.push_back({CoreId{random.below(topology.cores())},
                                CoreId{random.below(topology.cores())}, random.unit()});
    }
    const std::vector<double> expected = loads_by_paths(design, demand);
    const ChannelLoads loads = channel_loads(design, demand);
    for (std::uint32_t channel = 0; channel < topology.channels(); ++channel) {
        const PortId port = topology.port_of(channel);
        if (port.port < topology.link_ports(port.router)) {
            ASSERT_NEAR(loads.out[channel], expected[channel], 1e-9) << topology.name(port);
        }
    }
}

double uniform_bottleneck(Topology topology, const std::string& routing = "dor") {
    const Design design = make_design(std::move(topology), routing);
    return bottleneck(design, channel_loads(design, {.uniform = 1})).load;
}

TEST(Loads, EqualTheSumOverSinglePaths) {
    for (const std::string routing : {"dor", "duato", "valiant"}) {
        for (const Graph& graph : {mesh({4, 3}), torus({6, 3}), torus({2, 1, 4}), hypercube(3)}) {
            SCOPED_TRACE(routing);
            expect_loads_of_paths(design_of(graph, routing));
            expect_loads_of_paths(design_of(graph, routing, 4, Ties::random));
        }
        const Design fat = make_design(Topology(torus({4}), {.cores = 2, .shared = true}), routing,
                                       {}, Ties::random);
        expect_loads_of_paths(fat);
        expect_loads_of_paths(disguised(fat));
    }
    for (const Graph& graph : {fat_tree(4), bcube(3, 2), kring(9, {1, 3})}) {
        expect_loads_of_paths(make_design(Topology(graph, {.cores = 2, .ports = 2}), "table"));
    }
}

TEST(Loads, OfTheFormulasForOtherNetworksAndDrawsEqualTheSumOverSinglePaths) {
    for (const Graph& graph : {mesh({5, 4}), mesh({3, 4, 2}), hypercube(3)}) {
        expect_loads_of_paths(design_of(graph, "romm"));
        expect_loads_of_paths(design_of(graph, "o1turn"));
    }
    for (const Graph& graph :
         {flatfly({3, 1, 4}), dragonfly(2, 3, 2), ntree(3, 3), express_mesh(4), crossbar(3)}) {
        expect_loads_of_paths(make_design(Topology(graph, {.cores = 2}), "table"));
    }
    expect_loads_of_paths(design_of(ntree(2, 4), "nca"));
}

TEST(Loads, AreOfTheDrawsThatSourcesMake) {
    constexpr unsigned kDraws = 6000;
    for (const Design& design : {design_of(mesh({4, 4}), "romm"), design_of(ntree(2, 4), "nca")}) {
        const Topology& topology = *design.topology;
        std::vector<double> shares(topology.routers());
        for (unsigned draw = 0; draw < kDraws; ++draw) {
            shares[index(draw_for(design, 0, CoreId{13}, CoreId{7}, Random(draw)).intermediate)] +=
                1.0 / kDraws;
        }
        for (std::uint32_t router = 0; router < topology.routers(); ++router) {
            EXPECT_NEAR(shares[router],
                        own_draw_of(*design.routing)
                            ->chance(topology.router_of(CoreId{13}), topology.router_of(CoreId{7}),
                                     RouterId{router}),
                        0.02);
        }
    }
}

TEST(Loads, FollowTheDirectionTheOrderAndTheDisabledParts) {
    for (const std::string routing : {"dor", "valiant"}) {
        for (const Direction direction : {Direction::shortest, Direction::plus, Direction::minus}) {
            for (Graph graph : {torus({4, 2, 3}), mesh({3, 2, 3})}) {
                disable(graph, {.nodes = {RouterId{1}, RouterId{6}}});
                Design design = design_of(graph, routing);
                design.routing = Registry<RoutingBuilder>::get(routing).build(
                    *design.topology, {.direction = [=] { return direction; },
                                       .dimension_order =
                                           [] {
                                               return std::vector{1U, 2U, 0U};
                                           }});
                expect_loads_of_paths(design);
            }
        }
    }
    for (Graph graph : {mesh({5, 4}), fat_tree(4), bcube(3, 2)}) {
        disable(graph, {.nodes = {RouterId{0}}, .random_routers = 1, .random_links = 2});
        expect_loads_of_paths(design_of(graph, "table"));
    }
}

/// By input channel, input class, output and output class.
std::map<std::array<unsigned, 4>, double> uniform_turns(const Design& design) {
    std::map<std::array<unsigned, 4>, double> weights;
    for_each_turn(design, {.uniform = 0.7}, [&](const Turn& turn) {
        weights[{design.topology->channel(turn.input), turn.input_class, turn.output,
                 turn.output_class}] += turn.weight;
    });
    return weights;
}

void expect_turns_of_all_pairs(const Design& design) {
    SCOPED_TRACE(design.topology->graph().description);
    ASSERT_LT(uniform_pairs_followed(design), uniform_pairs_followed(disguised(design)));
    const auto expected = uniform_turns(disguised(design));
    auto found = uniform_turns(design);
    ASSERT_EQ(found.size(), expected.size());
    for (const auto& [turn, weight] : expected) {
        ASSERT_NEAR(found[turn], weight, 1e-12);
    }
}

TEST(Turns, FromOneRingOfEachDimensionEqualThoseOfAllPairs) {
    const std::array<NodeParameters, 3> nodes{
        {{}, {.cores = 2, .ports = 2}, {.cores = 3, .shared = true}}};
    for (const Graph& graph : {mesh({4, 3, 2}), torus({6, 3}), torus({2, 1, 4}), hypercube(3)}) {
        for (const Ties ties : {Ties::parity, Ties::random, Ties::both}) {
            for (const NodeParameters& node : nodes) {
                expect_turns_of_all_pairs(
                    make_design(Topology(graph, node, {.lanes = node.ports}), "dor", {}, ties));
            }
        }
    }
    for (const Direction direction : {Direction::shortest, Direction::plus, Direction::minus}) {
        Design design = design_of(torus({4, 2, 3}), "dor");
        design.routing = Registry<RoutingBuilder>::get("dor").build(
            *design.topology, {.direction = [=] { return direction; },
                               .dimension_order =
                                   [] {
                                       return std::vector{1U, 2U, 0U};
                                   }});
        expect_turns_of_all_pairs(design);
    }
}

TEST(Loads, UniformTrafficMeetsTheBisectionFormulas) {
    EXPECT_NEAR(uniform_bottleneck(Topology(mesh({8, 8}))), 8.0 / 4, 1e-9);
    EXPECT_NEAR(uniform_bottleneck(Topology(torus({32, 32, 32}))), 32.0 / 8, 1e-9);
    EXPECT_NEAR(uniform_bottleneck(Topology(torus({16, 16})), "valiant"), 2 * 16.0 / 8, 1e-9);
    EXPECT_NEAR(uniform_bottleneck(Topology(torus({16, 16})), "duato"), 16.0 / 8, 1e-9);
    EXPECT_NEAR(uniform_bottleneck(Topology(mesh({16}), {}, {.lanes = 2})), 16.0 / 4 / 2, 1e-9);
    EXPECT_NEAR(uniform_bottleneck(Topology(mesh({8}), {}, {.duplex = Duplex::half})), 4, 1e-9);
    EXPECT_NEAR(uniform_bottleneck(Topology(mesh({1}), {.cores = 4, .shared = true})), 1, 1e-9);
}

TEST(Loads, TheBoundForAdaptiveRoutingIsACutAndNotALink) {
    Demand transpose;
    for (std::uint32_t core = 0; core < 64; ++core) {
        transpose.flows.push_back({CoreId{core}, CoreId{core % 8 * 8 + core / 8}});
    }
    const Design fixed = design_of(mesh({8, 8}), "dor");
    const Bottleneck link = bottleneck(fixed, channel_loads(fixed, transpose));
    EXPECT_EQ(link.load, 7);
    EXPECT_EQ(link.name, "link 0 (0,0) -> 8 (0,1)");
    // 4 x 4 sources cross the 8 links of the middle plane in each direction.
    const Design adaptive = design_of(mesh({8, 8}), "duato");
    EXPECT_EQ(bottleneck(adaptive, channel_loads(adaptive, transpose)).load, 2);
}

TEST(Loads, AHotSpotIsLimitedByItsEjectionPorts) {
    const Design design = make_design(Topology(torus({3, 3}), {.ports = 2}, {.lanes = 2}));
    Demand demand;
    for (std::uint32_t core = 0; core < 9; ++core) {
        demand.flows.push_back({CoreId{core}, CoreId{4}});
    }
    const Bottleneck found = bottleneck(design, channel_loads(design, demand));
    EXPECT_EQ(found.load, 4.5);
    EXPECT_EQ(found.name, "ejection at core 4");
}

}  // namespace
}  // namespace cubenoc::test
