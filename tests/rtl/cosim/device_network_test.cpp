#include "hw/pins/device_makers.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "hw/topology/floorplan.hpp"
#include "rtl/cosim/idle_skipping.hpp"
#include "tests/hw/network/router_variants.hpp"
#include "tests/rtl/cosim/random_load.hpp"

namespace cubenoc::test {
namespace {

Design arbitrary_design() {
    const auto pick = [](unsigned low, unsigned high) {
        return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
    };
    const bool shared = pick(0, 2) == 0;
    const NodeParameters node{pick(1, 3), shared ? 1 : pick(1, 2), shared, pick(0, 3) * 1.3};
    const LinkParameters link{.latency_cycles = pick(1, 3),
                              .lanes = pick(1, 2),
                              .flit_bytes = 4,
                              .duplex = pick(0, 1) == 0 ? Duplex::full : Duplex::half,
                              .turnaround_cycles = pick(0, 2)};
    const std::vector<unsigned> radix{pick(2, 3), pick(1, 3)};
    Graph graph = pick(0, 1) == 0 ? mesh(radix) : torus(radix);
    if (pick(0, 1) == 0) {
        cut_into_dies(graph, {radix[0]}, pick(1, 40), pick(1, 3));
    }
    graph.memories.assign(pick(0, 2), RouterId{1});
    RouterParameters router{
        .vcs = 3, .vnets = pick(1, 2), .buffer_flits = pick(1, 5), .stages = pick(1, 3)};
    for (unsigned vnet = 0; vnet < router.vnets; ++vnet) {
        router.vnet.at(vnet) = {.priority = pick(0, 1), .ordered = pick(0, 2) == 0};
    }
    if (pick(0, 2) > 0) {
        router = with_random_variants(router, pick(0, 999999));
    }
    return with_random_trees(
        make_design(Topology(graph, node, link), pick(0, 1) == 0 ? "dor" : "duato", router),
        pick(0, 2), pick(0, 999));
}

/// With the protocol checker round each router, which must find nothing.
void wire_from_model_devices(Fabric& fabric) {
    const Design& design = fabric.design();
    const DeviceMakers makers{
        [&](RouterId router) { return checked(model_router(design, router), design, router); },
        [&](PortId end_a) { return model_link(design.topology->link(end_a), design.router); },
        [](std::span<const InterfaceSite> sites, const SharedCycle&) {
            return model_interfaces(sites);
        }};
    wire_from_devices(fabric, makers);
}

RC_GTEST_PROP(DeviceNetwork, OfModelDevicesIsTheModel, ()) {
    const Design design = arbitrary_design();
    Fabric model(design);
    Fabric wired(design);
    wire_from_model_devices(wired);
    const LoadOutcome expected = RandomLoad::run(model);
    RC_ASSERT(model.idle());
    RC_ASSERT(RandomLoad::run(wired) == expected);
    RC_ASSERT(wired.credits_out() == 0U);
    for (std::uint32_t channel = 0; channel < design.topology->channels(); ++channel) {
        const PortId port = design.topology->port_of(channel);
        RC_ASSERT(wired.counters(port).flits_out == model.counters(port).flits_out);
        RC_ASSERT(wired.counters(port).peak_flits == model.counters(port).peak_flits);
        RC_ASSERT(wired.counters(port).buffered_flit_cycles ==
                  model.counters(port).buffered_flit_cycles);
    }
}

RC_GTEST_PROP(ThreadsOfADeviceNetwork, GiveTheModelsOutcomeWhileIdleDevicesAreSkipped, ()) {
    const Design design = arbitrary_design();
    Fabric model(design);
    Fabric wired(design, *rc::gen::element(1U, 2U, 3U));
    const auto router = [&](RouterId id) {
        return design.trees ? model_router(design, id)
                            : skipping_idle_edges(model_router(design, id), design.router);
    };
    const auto link = [&](PortId end_a) {
        const LinkParameters parameters = design.topology->link(end_a);
        return skipping_idle_edges(model_link(parameters, design.router), parameters,
                                   design.router);
    };
    wire_from_devices(wired, {router, link, [](auto sites, const SharedCycle&) {
                                  return model_interfaces(sites);
                              }});
    RC_ASSERT(RandomLoad::run(wired) == RandomLoad::run(model));
}

TEST(IdleSkipping, ClocksALinkOnlyUntilItsCreditIsThrough) {
    const LinkParameters parameters{.latency_cycles = 3};
    Cycle last_edge = 0;
    const Spoil note_edge = [&](Cycle now, std::span<PortPins>) {
        last_edge = now;
        return false;
    };
    const auto link = skipping_idle_edges(
        std::make_unique<SpoiledDevice>(model_link(parameters), note_edge), parameters, {});
    std::array<PortPins, 2> in;
    std::array<PortPins, 2> out;
    std::vector<Cycle> credits;
    for (Cycle now = 0; now < 100; ++now) {
        in[0].credit.valid = now == 50;
        link->clock(now, in, out);
        if (out[1].credit.valid) {
            credits.push_back(now);
        }
    }
    // The edge that begins cycle 50 takes the credit of cycle 49.
    EXPECT_THAT(credits, testing::ElementsAre(49 + 3));
    EXPECT_LT(last_edge, 60U);
}

TEST(DeviceNetwork, RepeatsARunAfterAResetInMidFlight) {
    Fabric fabric(make_design(Topology(mesh({2, 2}), {.cores = 2, .shared = true})));
    wire_from_model_devices(fabric);
    const LoadOutcome first = RandomLoad::run(fabric);
    fabric.send({.source = CoreId{0}, .destination = CoreId{7}, .bytes = 400});
    for (int cycle = 0; cycle < 12; ++cycle) {
        fabric.step();
    }
    fabric.reset();
    EXPECT_TRUE(RandomLoad::run(fabric) == first);
}

}  // namespace
}  // namespace cubenoc::test
