// The turn models, O1TURN and ROMM: which turns they make, and that those close no cycle.
#include <cubenoc/registry.hpp>

#include <gmock/gmock.h>

#include <set>

#include "hw/analysis/deadlock.hpp"
#include "hw/analysis/turns.hpp"
#include "tests/hw/routing/networks.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

using testing::UnorderedElementsAre;

/// Those of the columns of one parity, as "EN" for a packet that goes east and then north.
std::set<std::string> turns_made(const std::string& routing, unsigned parity) {
    std::set<std::string> turns;
    for_each_turn(design_of(mesh({6, 6}), routing, 1), {.uniform = 1}, [&](const Turn& turn) {
        if (turn.input.port < 4 && turn.output < 4 && turn.input.port / 2 != turn.output / 2 &&
            index(turn.input.router) % 2 == parity) {
            turns.insert(
                {std::string_view("WESN")[turn.input.port], std::string_view("EWNS")[turn.output]});
        }
    });
    return turns;
}

TEST(TurnModels, MakeAllTurnsButThoseThatTheyForbid) {
    for (const unsigned parity : {0U, 1U}) {
        EXPECT_THAT(turns_made("west_first", parity),
                    UnorderedElementsAre("EN", "ES", "WN", "WS", "NE", "SE"));
    }
    EXPECT_THAT(turns_made("odd_even", 0),
                UnorderedElementsAre("WN", "WS", "NE", "SE", "NW", "SW"));
    EXPECT_THAT(turns_made("odd_even", 1),
                UnorderedElementsAre("WN", "WS", "NE", "SE", "EN", "ES"));
}

TEST(MeshRouting, HasNoCycleInItsDependencyGraphWithOneVcForEachClass) {
    for (const Graph& graph : {mesh({5, 4}), mesh({2, 7}), mesh({1, 3}), hypercube(2)}) {
        for (const auto& [routing, vcs] :
             {std::pair("west_first", 1U), {"odd_even", 1}, {"o1turn", 2}, {"romm", 2}}) {
            Design design = design_of(graph, routing, vcs);
            EXPECT_TRUE(check_dependency_graph(design).deadlock_free) << routing;
            design.routing = Registry<RoutingBuilder>::get(routing).build(
                *design.topology, {.dimension_order = [] {
                    return std::vector{1U, 0U};
                }});
            EXPECT_TRUE(check_dependency_graph(design).deadlock_free) << routing;
        }
    }
}

TEST(MeshRouting, HasACycleWhereItsTwoClassesShareAVc) {
    for (const char* const routing : {"o1turn", "romm"}) {
        EXPECT_FALSE(check_deadlock(design_of(mesh({3, 3}), routing, 1)).cycle.empty()) << routing;
    }
}

TEST(MeshRouting, IsRefusedOnOtherNetworks) {
    for (const char* const routing : {"west_first", "odd_even", "o1turn", "romm"}) {
        EXPECT_THAT([&] { design_of(torus({4, 4}), routing); }, Refuses(routing, "is for meshes"));
    }
    EXPECT_THAT([] { design_of(mesh({2, 2, 2}), "odd_even"); }, Refuses("two dimensions"));
    EXPECT_THAT([] { design_of(fat_tree(4), "nca"); }, Refuses("topology.kind=ntree"));
}

}  // namespace
}  // namespace cubenoc::test
