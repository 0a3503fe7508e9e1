// Priorities, ordered virtual networks and memories' ports in the RTL.
#include "tests/hw/network/classes.hpp"

#include "rtl/cosim/cosimulation.hpp"
#include "tests/rtl/flows/own_router.hpp"
#include "tests/rtl/flows/simulators.hpp"

namespace cubenoc::test {
namespace {

/// One build of the router, of the link and of the interface has every feature.
class ClassesInLockstep : public testing::Test {
protected:
    /// A mismatch leaves the fabric's step as an exception.
    Prepare all_in_rtl() {
        return [this](Fabric& fabric) {
            CosimOptions options;
            options.routers = {RouterId{0}, RouterId{1}, RouterId{2}, RouterId{3}};
            options.network = options.lockstep = true;
            rtl_.emplace(design_, options).attach(fabric);
        };
    }

    Design design_ = design_of(
        with_memories(mesh({4}), {0, 1, 2, 3}),
        {.vcs = 2, .vnets = 2, .buffer_flits = 4, .vnet = {{{.ordered = true}, {.priority = 1}}}},
        {.ports = 2}, {.lanes = 2, .duplex = Duplex::half});
    std::optional<Cosimulation> rtl_;
};

TEST_F(ClassesInLockstep, KeepTheirLatencyAndTheirOrder) {
    const double idle = control_latency(design_, false, all_in_rtl());
    const double loaded = control_latency(design_, true, all_in_rtl());
    EXPECT_NEAR(loaded, idle, 0.05 * idle);
    EXPECT_EQ(loaded, control_latency(design_, true));
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        EXPECT_EQ(overtakings(design_, seed, all_in_rtl()), 0);
    }

    design_.router.vnet = {};
    EXPECT_GT(control_latency(design_, true), 1.1 * idle);
    EXPECT_GT(overtakings(design_, 0), 0);
}

using Classes = OwnRouterTest;

// The network is that of the test above, so the builds are too.
TEST_F(Classes, AndMemoriesGiveTheModelsResultUnderSeveralWorkloads) {
    const std::string run =
        "run topology.kind=mesh topology.k=4 topology.n=1 router.vcs=2 router.buffer_flits=4 "
        "node.ports=2 link.lanes=2 link.duplex=half vnet.0.ordered=true vnet.1.priority=1 "
        "memory.m.routers=[0,1,2,3] memory.m.latency_cycles=10 memory.m.queue_requests=2 "
        "workload.bulk.collective=alltoall workload.bulk.bytes=16KiB "
        "workload.reads.memory=m workload.reads.bytes=256 workload.reads.requests=40 "
        "workload.reads.read_share=0.5 workload.reads.packet_flits=3 run.sink_stall=0.2 ";
    const Json model = result(run);
    ASSERT_EQ(model["status"], "ok");
    for (const char* keys :
         {"cosim.rtl=[0,3]", "cosim.rtl=network", "cosim.rtl=network cosim.lockstep=false",
          "run.structural=true", "cosim.rtl=[1,2] run.structural=true"}) {
        EXPECT_EQ(outcome(result(run + keys)), outcome(model)) << keys;
    }
}

TEST_F(Classes, AndMemoriesPassTheExportedTestbench) {
    for (const char* network :
         {"topology.k=4 router.routing=duato router.ties=random router.vcs=4 router.stages=2 "
          "vnet.0.ordered=true memory.m.routers=[2]",
          "topology.kind=mesh topology.k=3 router.routing=valiant router.vcs=2 router.stages=1 "
          "node.cores=2 node.shared=true vnet.0.priority=5 vnet.1.ordered=true "
          "memory.m.routers=[1,1]",
          "topology.kind=hypercube router.routing=table router.vcs=1 router.arbiter=matrix "
          "link.lanes=3 link.duplex=half link.turnaround_cycles=2 node.ports=2 "
          "vnet.0.ordered=true vnet.1.priority=2 vnet.2.priority=1 memory.m.routers=[0]"}) {
        const Json exported =
            result(std::string("export link.flit_bytes=4 router.buffer_flits=2 topology.n=1 ") +
                   network + " --out network --overwrite");
        EXPECT_EQ(exported["contract_version"], 2);
        EXPECT_THAT(icarus_output(folder.path() / "network"), testing::StartsWith("PASS"))
            << network;
    }
}

TEST_F(Classes, RefuseARouterOfVersionOneThatWouldIgnoreThem) {
    const auto refusal = [&](const std::string& keys) {
        return failure("check" + kOwnNetwork + keys, 2);
    };
    EXPECT_THAT(refusal("vnet.1.priority=1"), testing::HasSubstr("no parameter PRIORITIES"));
    EXPECT_THAT(refusal("vnet.0.ordered=true"), testing::HasSubstr("no parameter ORDERED"));
    EXPECT_THAT(refusal("memory.m.routers=[0] node.cores=2 node.shared=true"),
                testing::HasSubstr("no parameter MEMORIES"));
    EXPECT_THAT(failure("export" + kOwnNetwork + "vnet.0.ordered=true --out network", 2),
                testing::HasSubstr("no parameter ORDERED"));
}

TEST_F(Classes, LeaveARouterOfVersionOneToLockstepAndLetItServeAPlainMemory) {
    EXPECT_EQ(result(kOwnRun + "vnet.0.ordered=true cosim.lockstep=true", 1)["status"], "mismatch");
    EXPECT_EQ(result("export" + kOwnNetwork + "--out plain")["contract_version"], 1);
    result("export" + kOwnNetwork + "memory.m.routers=[0,1] --out network");
    EXPECT_THAT(icarus_output(folder.path() / "network"), testing::StartsWith("PASS"));
}

}  // namespace
}  // namespace cubenoc::test
