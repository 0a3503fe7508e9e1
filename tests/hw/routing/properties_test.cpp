// A new routing function gets the short cuts that it declares, and no others.
#include <cubenoc/registry.hpp>

#include "hw/analysis/deadlock.hpp"
#include "hw/routing/cube_routing.hpp"
#include "tests/hw/routing/networks.hpp"

#include <gmock/gmock.h>

namespace cubenoc::test {
namespace {

/// Any minimal direction, on any VC. It allows every turn, so on a mesh it can deadlock.
class AnyMinimal : public CubeRouting {
public:
    AnyMinimal(const Topology& topology, const RoutingOptions& options)
        : CubeRouting("any_minimal", topology, options) {}

    RoutingNeeds needs() const override { return {}; }

    Route route(PortId input, const Header& header) const override {
        Route answer;
        for (std::uint64_t left = difference(input.router, header.destination); left != 0;) {
            const Way next = way(input.router, header.destination, left, header.ties);
            answer.ports |= next.ports();
            left &= ~next.dimension.field;
        }
        return answer;
    }
};

class DeclaredMinimal final : public AnyMinimal {
public:
    using AnyMinimal::AnyMinimal;
    RoutingProperties properties() const override { return {.minimal = true}; }
};

const Registration<RoutingBuilder> kAnyMinimal{"any_minimal", {build_routing<AnyMinimal>}};
const Registration<RoutingBuilder> kDeclared{"declared_minimal", {build_routing<DeclaredMinimal>}};

TEST(Properties, ANewCubeFunctionDoesNotInheritTheProofOfDimensionOrder) {
    // With no allowance for the dependency graph, a proof decides if there is one.
    const DeadlockVerdict proved = check_deadlock(design_of(mesh({4, 4}), "dor"), 0);
    EXPECT_THAT(proved.reason, testing::HasSubstr("dimensions are taken in rising order"));

    const DeadlockVerdict followed = check_deadlock(design_of(mesh({4, 4}), "any_minimal"), 0);
    EXPECT_FALSE(followed.deadlock_free);
    EXPECT_EQ(followed.cycle.size(), 4);
}

TEST(Properties, ANewCubeFunctionDoesNotInheritTheLoadsOfDimensionOrder) {
    const Design design = design_of(mesh({4, 4}), "any_minimal");
    const ChannelLoads loads = channel_loads(design, {.uniform = 1});
    EXPECT_TRUE(loads.routers_choose);
    EXPECT_EQ(loads.out, channel_loads(disguised(design), {.uniform = 1}).out);
}

TEST(Properties, OnlyAFunctionThatIsDeclaredMinimalIsBoundedByTheBisection) {
    const auto busiest = [](const std::string& routing) {
        const Design design = design_of(mesh({6, 6}), routing);
        return bottleneck(design, channel_loads(design, {.uniform = 1})).load;
    };
    // A link of a mesh's bisection carries k/4, and a core's port 1.
    EXPECT_NEAR(busiest("declared_minimal"), 6.0 / 4, 1e-9);
    EXPECT_NEAR(busiest("any_minimal"), 1, 1e-9);
}

}  // namespace
}  // namespace cubenoc::test
