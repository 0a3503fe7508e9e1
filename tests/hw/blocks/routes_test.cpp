// The blocks that take a head from its header to one output port.
#include <gmock/gmock.h>

#include "hw/router/port_selector.hpp"

namespace cubenoc::test {
namespace {

/// The middle router of a 3x3 mesh, with two lanes, two virtual networks and two ports a core.
class RouteComputerOfAMesh : public testing::Test {
protected:
    Design design =
        make_design(Topology(mesh({3, 3}), {.cores = 2, .ports = 2}, {.lanes = 2}), "duato",
                    {.vcs = 4, .vnets = 2, .route_hops = 2, .route_classes = 2});
    std::vector<VcClasses> classes = vc_classes(design);
    RouteComputer computer{design, classes, RouterId{4}};
};

TEST_F(RouteComputerOfAMesh, OffersTheEscapeVcInDimensionOrderAndAdaptiveVcsOnEveryMinimalEdge) {
    const Candidates route = computer.compute(8, {.destination = RouterId{8}, .vnet = 1}, 0);
    EXPECT_EQ(route.ports, 0b00'00'00'11);
    EXPECT_EQ(route.vcs, 0b0001'0000);
    EXPECT_EQ(route.adaptive_ports, 0b00'11'00'11);
    EXPECT_EQ(route.adaptive_vcs, 0b1110'0000);
}

TEST_F(RouteComputerOfAMesh, EjectsAtTheCoresPortsAndLeavesTheHeaderAlone) {
    Header head{.destination = RouterId{4}, .core = 1, .phase = 1};
    const Candidates any = computer.compute(0, head, 0);
    EXPECT_EQ(any.ports, 0b11'00 << 8);
    EXPECT_EQ(any.vcs, 0b1111);
    any.update.apply(head);
    EXPECT_EQ(head.phase, 1);
    head.eject = 2;
    EXPECT_EQ(computer.compute(0, head, 0).ports, 0b10'00 << 8);
}

TEST_F(RouteComputerOfAMesh, FollowsASourceRouteAndDropsItsFirstHop) {
    const std::array hops{Hop{.port = 3, .vc_class = 1, .any_lane = true}, Hop{.port = 5}};
    Header head{.route = hops};
    const Candidates first = computer.compute(0, head, 0);
    EXPECT_EQ(first.ports, 0b11'00);
    EXPECT_EQ(first.vcs, 0b1100);
    first.update.apply(head);
    const Candidates second = computer.compute(0, head, 0);
    EXPECT_EQ(second.ports, 1U << 5U);
    EXPECT_EQ(second.vcs, 0b0011);
}

TEST(RouteComputer, ReportsARoutingFunctionThatLeadsOffTheRim) {
    struct AlwaysDown final : Routing {
        RoutingNeeds needs() const override { return {}; }
        Route route(PortId /*input*/, const Header& /*header*/) const override { return {0b10}; }
    };
    Design design = make_design(Topology(mesh({2})));
    design.routing = std::make_shared<AlwaysDown>();
    const std::vector<VcClasses> classes = vc_classes(design);
    EXPECT_THAT(
        [&] { RouteComputer(design, classes, RouterId{0}).compute(2, {}, 17); },
        testing::ThrowsMessage<ProtocolError>(testing::AllOf(
            testing::HasSubstr("cycle 17"), testing::HasSubstr("port 1, which has no link"))));
}

class PortSelectorOfThreePorts : public testing::Test {
protected:
    std::pair<unsigned, VcMask> select(const Candidates& route, unsigned last_output = 0) const {
        const auto [port, open_vcs] = PortSelector(outputs).select(route, last_output);
        return {port, open_vcs};
    }

    Arena arena;
    OutputPorts outputs{arena, 3, 3, 2};
};

TEST_F(PortSelectorOfThreePorts, TakesTheMostFreeVcsThenTheLastOutputThenTheLowest) {
    const Candidates route{.ports = 0b110, .vcs = 0b011};
    EXPECT_THAT(select(route), testing::Pair(1, 0b011));
    EXPECT_THAT(select(route, 2), testing::Pair(2, 0b011));
    outputs[2].grant(0, {});
    EXPECT_THAT(select(route, 2), testing::Pair(1, 0b011));
    outputs[1].grant(0, {});
    outputs[1].grant(1, {});
    EXPECT_THAT(select(route, 1), testing::Pair(2, 0b010));
    outputs[2].grant(1, {});
    EXPECT_EQ(select(route).second, 0);
}

TEST_F(PortSelectorOfThreePorts, TakesOnlyEmptyAdaptiveVcsAndElseTheEscape) {
    const Candidates route{
        .ports = 0b1, .adaptive_ports = 0b110, .vcs = 0b1, .adaptive_vcs = 0b110};
    EXPECT_THAT(select(route), testing::Pair(1, 0b110));
    outputs[1].send(1, true);
    EXPECT_THAT(select(route), testing::Pair(2, 0b110));
    outputs[2].send(1, true);
    outputs[2].send(2, true);
    EXPECT_THAT(select(route), testing::Pair(1, 0b100));
    outputs[1].grant(2, {});
    EXPECT_THAT(select(route), testing::Pair(0, 0b001));
}

}  // namespace
}  // namespace cubenoc::test
