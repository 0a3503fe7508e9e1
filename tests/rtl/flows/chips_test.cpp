// Disabled parts, dies, slow ports and each virtual network's own routing, in the RTL.
#include <cstring>

#include "tests/rtl/flows/own_router.hpp"
#include "tests/rtl/flows/rings.hpp"
#include "tests/rtl/flows/simulators.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

class ChipsInRtl : public OwnRouterTest {
protected:
    void expect_the_models_result(const std::string& run, const Words& ways) const {
        const Json model = result(run);
        for (const std::string& keys : ways) {
            EXPECT_EQ(outcome(result(run + keys)), outcome(model)) << keys;
        }
    }
};

const std::string kSmallFlits = " link.flit_bytes=4 router.buffer_flits=2 ";

TEST_F(ChipsInRtl, WithRandomFaultsRunInLockstep) {
    for (const std::string keys : {"seed=1", "seed=2", "seed=3"}) {
        expect_the_models_result(
            "run topology.k=4x3 router.vcs=2 topology.random_disabled_routers=2 "
            "topology.random_disabled_links=2 topology.dies=2 die_link.latency_cycles=7 "
            "die_link.cycles_per_flit=3 node.bytes_per_cycle=2.9 run.sink_stall=0.2 "
            "workload.a.collective=alltoall workload.a.bytes=400 workload.b.bytes=200 "
            "workload.b.not_before_cycle=9000 " +
                keys + kSmallFlits,
            {"cosim.rtl=network", "cosim.rtl=routers run.structural=true"});
    }
}

TEST_F(ChipsInRtl, RouteEachVirtualNetworkItsOwnWayInLockstep) {
    expect_the_models_result(
        "run topology.k=3x2 router.vcs=3 router.routing=duato vnet.1.routing=dor "
        "vnet.1.direction=minus vnet.1.dimension_order=[1,0] vnet.1.priority=1 topology.dies=1x2 "
        "die_link.latency_cycles=5 traffic.packets=60 run.sink_stall=0.2" +
            kSmallFlits,
        {"cosim.rtl=network"});
}

TEST_F(ChipsInRtl, PassTheExportedTestbench) {
    for (const std::string network :
         {"topology.kind=mesh topology.k=3 topology.random_disabled_routers=1 "
          "topology.random_disabled_links=1 topology.disabled_nodes=0 router.vcs=2 node.cores=2 "
          "node.shared=true node.bytes_per_cycle=3",
          "topology.k=4x3 topology.disabled_routers=5 router.direction=plus router.stages=1",
          "topology.k=2x2 topology.dies=2x2 die_link.cycles_per_flit=2 router.vcs=2 "
          "router.stages=2 vnet.1.priority=1 vnet.1.ordered=true",
          "topology.k=3x2 router.routing=valiant router.direction=plus vnet.1.routing=table "
          "vnet.2.routing=duato vnet.2.direction=minus vnet.2.dimension_order=[1,0] "
          "topology.dies=3 die_link.latency_cycles=4 link.duplex=half",
          "topology.kind=mesh topology.k=3x2 router.routing=odd_even vnet.1.routing=o1turn "
          "router.vcs=2 router.stages=6 router.route_cycles=2 router.pipelined=false "
          "router.vc_allocator=islip router.switch_allocator=wavefront router.credit_cycles=0",
          "topology.kind=ntree topology.k=2 router.routing=nca router.vcs=2 router.credit_cycles=2 "
          "router.vc_allocator=wavefront router.switch_allocator=islip "
          "router.vc_reuse=tail_credit"}) {
        result("export --out network --overwrite " + network + kSmallFlits);
        EXPECT_THAT(icarus_output(folder.path() / "network"), testing::StartsWith("PASS"))
            << network;
    }
}

TEST_F(ChipsInRtl, LeaveOutADisabledRouter) {
    const Json exported = result("export topology.k=3 topology.disabled_routers=4 --out network");
    EXPECT_EQ(exported["contract_version"], 1);
    EXPECT_THAT(folder.read("network/cubenoc_network.sv"),
                testing::AllOf(HasSubstr("u_router_5 "), testing::Not(HasSubstr("u_router_4 "))));
    EXPECT_THAT(failure("run topology.disabled_routers=4 cosim.rtl=[4]", 2),
                HasSubstr("router 4 is disabled"));
}

TEST_F(ChipsInRtl, FailTheirTestbenchWithAPlantedFault) {
    for (const auto& [file, right, wrong] :
         {std::tuple("cubenoc_die_link.sv", "(2 * LATENCY_CYCLES + 2", "(LATENCY_CYCLES + 2"),
          {"cubenoc_pacer.sv", "progress_q - ENOUGH", "'0"},
          {"cubenoc_cube_routing.sv", "== cubenoc_pkg::DIRECTION_MINUS", "== 1"}}) {
        const Json exported = result(
            "export topology.k=[4] router.vcs=2 router.direction=plus topology.dies=2 "
            "die_link.latency_cycles=12 die_link.cycles_per_flit=2 node.bytes_per_cycle=3 "
            "link.flit_bytes=4 --out network --overwrite");
        EXPECT_EQ(exported["contract_version"], 2);
        const std::string name = std::string("network/sv/") + file;
        std::string text = folder.read(name);
        folder.write(name, text.replace(text.find(right), std::strlen(right), wrong));
        EXPECT_THAT(icarus_output(folder.path() / "network"), HasSubstr("FAIL")) << file;
    }
}

TEST_F(ChipsInRtl, RefuseARouterOfVersionOneOnlyWhereItWouldGoWrong) {
    const auto refusal = [&](const std::string& keys) {
        return failure("check" + kOwnNetwork + "router.vcs=3 " + keys, 2);
    };
    EXPECT_THAT(refusal("topology.kind=torus router.direction=plus"),
                HasSubstr("no parameter DIRECTION"));
    EXPECT_THAT(refusal("topology.n=2 router.dimension_order=[1,0]"),
                HasSubstr("no parameter DIMENSION_ORDER"));
    EXPECT_THAT(refusal("vnet.1.routing=valiant"), HasSubstr("no parameter FUNCTIONS"));
    EXPECT_THAT(refusal("router.routing=duato topology.dies=2 die_link.cycles_per_flit=2"),
                HasSubstr("no parameter DIE_PORTS"));
    EXPECT_EQ(result(kOwnRun + "topology.dies=2 die_link.cycles_per_flit=3 "
                               "node.bytes_per_cycle=1")["collective"]["verified"],
              true);
}

}  // namespace
}  // namespace cubenoc::test
