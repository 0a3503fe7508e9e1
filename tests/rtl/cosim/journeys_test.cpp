#include "rtl/checks/journeys.hpp"

#include <gmock/gmock.h>

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

// On a ring of 4 routers with 2 VCs, ports 0 and 1 lead up and down, and port 2 is the core's.
std::string complaint_on_a_ring(RouteCheck check, unsigned destination, unsigned port,
                                unsigned vc) {
    Journeys journeys(make_design(Topology(torus({4})), "dor", {.vcs = 2}), check, false);
    return journeys
        .hop(0, {RouterId{0}, 2}, port, vc, {.destination = RouterId{destination}, .head = true})
        .value_or("none");
}

TEST(Journeys, OnlyTheFullCheckHoldsAHeadToItsClass) {
    const bool first_fits = complaint_on_a_ring(RouteCheck::vcs, 1, 0, 0) == "none";
    EXPECT_THAT(complaint_on_a_ring(RouteCheck::vcs, 1, 0, first_fits ? 1 : 0),
                HasSubstr("allows only VC"));
    EXPECT_EQ(complaint_on_a_ring(RouteCheck::vcs, 1, 0, first_fits ? 0 : 1), "none");
    for (const unsigned vc : {0, 1}) {
        EXPECT_EQ(complaint_on_a_ring(RouteCheck::ports, 1, 0, vc), "none");
    }
}

TEST(Journeys, TheCheckOfPortsAllowsEitherWayOnlyAtHalfARing) {
    EXPECT_EQ(complaint_on_a_ring(RouteCheck::ports, 2, 1, 0), "none");
    EXPECT_THAT(complaint_on_a_ring(RouteCheck::vcs, 2, 1, 0),
                HasSubstr("cosim.check_routes=ports"));
    EXPECT_THAT(complaint_on_a_ring(RouteCheck::ports, 1, 1, 0), HasSubstr("allows only 0 -> 1"));
    EXPECT_EQ(complaint_on_a_ring(RouteCheck::none, 1, 1, 0), "none");
}

}  // namespace
}  // namespace cubenoc::test
