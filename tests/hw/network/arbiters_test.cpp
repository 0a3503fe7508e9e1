#include "tests/hw/network/bench.hpp"

namespace cubenoc::test {
namespace {

TEST(Arbiters, LetTheInputsOfARouterTakeTurnsAtAnOutputVc) {
    for (const ArbiterKind arbiter : {ArbiterKind::round_robin, ArbiterKind::matrix}) {
        Fabric fabric(design_of(mesh({1}), {.vcs = 1, .arbiter = arbiter}, {.cores = 4}));
        Log log(fabric);
        for (unsigned core = 1; core < 4; ++core) {
            fabric.send(flits_between(core, 0, 80, core));
        }
        fabric.run();
        // A packet holds the VC for its 8 flits and a cycle of allocation.
        for (unsigned packet = 0; packet < 30; ++packet) {
            EXPECT_EQ(log.arrivals.at({1 + packet % 3, packet / 3 * 8}), 6 + 9 * packet);
        }
    }
}

}  // namespace
}  // namespace cubenoc::test
