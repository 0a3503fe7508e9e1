// A schedule and synthetic traffic in one fabric.
#include <set>

#include "hw/kernel/datapath.hpp"
#include "hw/pins/device.hpp"
#include "tests/traffic/collectives/rig.hpp"
#include "traffic/synthetic/sources.hpp"

namespace cubenoc::test {
namespace {

struct Shares {
    /// Of each synthetic packet: source, cycle of creation and destination.
    std::multiset<std::tuple<CoreId, Cycle, CoreId>> packets;
    std::vector<std::uint64_t> injected;
    std::uint32_t transfers = 0;
    bool verified = false;
    Cycle schedule_cycles = 0;
    std::uint64_t flits = 0;
};

Shares run_together(const Plan& plan, double load, bool with_schedule, bool with_pins = false) {
    Fabric fabric(plan.design());
    const Topology& topology = *fabric.design().topology;
    // A router with pins knows a flit only by its source, id and offset.
    for (std::uint32_t router = 0; with_pins && router < topology.routers(); ++router) {
        fabric.datapath().replace_router(RouterId{router},
                                         model_router(fabric.design(), RouterId{router}));
    }
    Shares shares;
    const SyntheticTraffic traffic =
        pattern_traffic(Destinations::uniform(topology.cores()), fabric.design().packet_flits,
                        {.packets_per_cycle = load / fabric.design().packet_flits, .end = 2000});
    Sources sources(fabric, traffic, [&](const Delivery& delivery, Cycle /*now*/) {
        const Message& packet = delivery.packet;
        shares.packets.emplace(packet.source, packet.created, packet.destination);
    });
    sources.pacer().start(0);
    fabric.attach_owner(sources);
    std::optional<Player> player;
    if (with_schedule) {
        player.emplace(plan, fabric);
    }
    fabric.run();
    for (std::uint32_t core = 0; core < topology.cores(); ++core) {
        shares.injected.push_back(sources.pacer().released(core));
    }
    if (player) {
        shares.transfers = player->transfers_done();
        shares.verified = player->verified();
        shares.schedule_cycles = player->cycles();
    }
    shares.flits = fabric.flits().delivered;
    return shares;
}

TEST(Sharing, NeitherSyntheticTrafficNorAScheduleDisturbsTheOthersCounts) {
    const Design design = design_on(torus({4, 4}));
    const Plan plan = plan_of(job_on(design, 8192), "ring");
    const Shares schedule = run_together(plan, 0, true);
    const Shares synthetic = run_together(plan, 0.3, false);
    ASSERT_GT(synthetic.packets.size(), 1000);
    for (const bool with_pins : {false, true}) {
        const Shares both = run_together(plan, 0.3, true, with_pins);
        EXPECT_EQ(both.packets, synthetic.packets);
        EXPECT_EQ(both.injected, synthetic.injected);
        EXPECT_EQ(both.transfers, 2 * 15 * 16);
        EXPECT_TRUE(both.verified);
        EXPECT_EQ(both.flits, schedule.flits + synthetic.flits);
        EXPECT_GT(both.schedule_cycles, schedule.schedule_cycles);
    }
}

}  // namespace
}  // namespace cubenoc::test
