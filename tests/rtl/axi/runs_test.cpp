// Workloads through the AXI pins in co-simulation.
#include <fmt/core.h>

#include "io/files.hpp"
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

/// One core, and a memory at its neighbour. All tests share the builds of its bridges.
const std::string kNeighbours =
    "run topology.kind=mesh topology.k=2x1 memory.m.routers=[1] memory.m.latency_cycles=1 ";
const std::string kLoneCore = kNeighbours + "traffic.memory=m traffic.ranks=1 ";
const std::string kAxi = " node.interface=axi4 ";
/// The same network as between the bridges.
const std::string kWithoutAxi =
    " vnet.0.ordered=true vnet.1.ordered=true traffic.packet_flits=256 ";

class AxiRun : public ProgramTest {
protected:
    Json traffic(const std::string& arguments) const {
        return result(arguments)["workloads"]["traffic"];
    }
};

TEST_F(AxiRun, AddsItsStatedLatencyToALoneRequest) {
    for (const unsigned stages : {3, 1}) {
        const auto round_trip = [&](unsigned beats, bool read, const std::string& ports) {
            return traffic(fmt::format(
                "{} {} traffic.outstanding=1 traffic.requests=3 router.stages={} "
                "traffic.bytes={} traffic.read_share={:d}",
                kLoneCore, ports, stages, 16 * beats, read))["round_trip"]["max"]
                .get<unsigned>();
        };
        EXPECT_LE(round_trip(1, true, kAxi), stages == 3 ? 28 : 20);
        for (const unsigned beats : {1, 4, 256}) {
            EXPECT_EQ(round_trip(beats, true, kAxi),
                      round_trip(beats, true, kWithoutAxi) + (beats == 1 ? 6 : 7));
            EXPECT_EQ(round_trip(beats, false, kAxi),
                      round_trip(beats, false, kWithoutAxi) + 9 + beats);
        }
    }
}

TEST_F(AxiRun, FillsTheLinkWithLongBursts) {
    for (const std::string share : {"1", "0"}) {
        const std::string run =
            kLoneCore + "traffic.bytes=4KiB traffic.requests=100 traffic.read_share=" + share;
        const double rate = traffic(run + kAxi)["bytes_per_cycle"];
        EXPECT_GE(rate, 0.95 * 16);
        EXPECT_NEAR(rate, traffic(run + kWithoutAxi)["bytes_per_cycle"].get<double>(), 0.1 * rate);
    }
}

TEST_F(AxiRun, HasOneDigestOnTheModelAndOnTheRtlUnderRandomStalls) {
    const std::string run =
        "run topology.kind=mesh topology.k=2x1 router.vcs=2 link.flit_bytes=4 node.cores=2 "
        "node.shared=true topology.dies=2 die_link.cycles_per_flit=2 memory.m.routers=[0,1] "
        "memory.m.queue_requests=1 axi.data_bits=64 axi.burst_beats=8 run.sink_stall=0.3 "
        "workload.a.memory=m workload.a.bytes=150 workload.a.read_share=0.5 workload.a.requests=30 "
        "workload.b.collective=allreduce workload.b.bytes=1000" +
        kAxi;
    const Json model = result(run);
    const Json rtl = result(run + "cosim.rtl=network run.threads=2");
    const auto hops = [&](const std::string& more) {
        result(run + more + " --hops --out hops --overwrite");
        std::vector<std::string> rows = words(folder.read("hops/hops.csv"));
        std::ranges::sort(rows);
        return rows;
    };
    const std::vector<std::string> of_model = hops("");
    EXPECT_GT(of_model.size(), 60);
    EXPECT_EQ(hops("cosim.rtl=network"), of_model);
    EXPECT_EQ(rtl["cosim"]["lockstep"], true);
    EXPECT_EQ(rtl["digest"], model["digest"]);
    // 150 bytes are three bursts of up to 8 beats of 8 bytes.
    EXPECT_EQ(model["axi"]["reads"], 3 * model["workloads"]["a"]["reads"].get<unsigned>());
    EXPECT_EQ(model["workloads"]["a"]["collective"]["verified"], true);
    EXPECT_EQ(model["workloads"]["b"]["collective"]["verified"], true);
    EXPECT_GT(model["cycles"], result(run + "run.sink_stall=0")["cycles"]);
}

TEST_F(AxiRun, WritesSyntheticTrafficAndReplaysItsRecord) {
    const Json run = result(
        kNeighbours + kAxi +
        "traffic.load=0.3 run.warmup_cycles=0 run.measure_cycles=2000 --record --out record");
    EXPECT_EQ(run["axi"]["beats"], run["flits"]["delivered"]);
    EXPECT_NEAR(run["throughput"]["accepted"].get<double>(), 0.3, 0.06);
    EXPECT_EQ(result("run record/replay.toml")["axi"], run["axi"]);
}

TEST_F(AxiRun, RunsARouterOfTheUsers) {
    const std::string run =
        kLoneCore + kAxi + "router.vcs=1 traffic.requests=20 traffic.read_share=0.5 ";
    folder.write("own.sv", read_file(CUBENOC_SOURCE_DIR "/rtl/sv/cubenoc_router.sv"));
    EXPECT_EQ(result(run + "cosim.sources=own.sv")["digest"], result(run)["digest"]);
    EXPECT_THAT(result("run examples/ready_router/router.toml" + kAxi + "router.vcs=1",
                       2)["error"]["message"],
                HasSubstr("node.interface"));
}

TEST_F(AxiRun, WaitsForASlowMemory) {
    EXPECT_EQ(traffic(kLoneCore + kAxi +
                      "traffic.requests=3 traffic.bytes=4KiB "
                      "memory.m.latency_cycles=150000")["reads"],
              3);
}

TEST_F(AxiRun, CarriesACollectiveAsStreams) {
    const Json run = result(
        "run topology.kind=mesh topology.k=2 traffic.collective=allreduce traffic.algorithm=ring "
        "traffic.bytes=4000 run.sink_stall=0.2 node.interface=axi_stream axi.data_bits=32 --wave "
        "cosim.wave_routers=3 --out waves");
    EXPECT_EQ(run["collective"]["verified"], true);
    // Each of 4 ranks sends 2 (4 - 1) quarters of the vector.
    EXPECT_EQ(run["axi"]["beats"], 4 * 6 * 1000 / 4);
    EXPECT_THAT(folder.read("waves/stream_bridge_3.vcd"), HasSubstr("m_axis_tlast"));
}

TEST_F(AxiRun, RefusesWhatItsPortsCannotCarry) {
    folder.write("cores.toml", "tlm.map = [{base = 0, size = 8192, core = 0}]");
    folder.write(
        "twice.toml",
        "tlm.map = [{base = 0, size = 8192, core = 2}, {base = 4096, size = 4096, core = 0}]");
    for (const auto& [settings, cause] : std::vector<std::pair<std::string, std::string>>{
             {"router.vnets=1", "needs 2"},
             {"vnet.1.ordered=false", "in order"},
             {"traffic.vnet=2", "another virtual network"},
             {"--record --out record", "cannot hold AXI reads"},
             {"node.interface=axi_stream", "needs axi4"},
             {"run.structural=true", "no AXI bridges"},
             {"axi.data_bits=96", "power of two"},
             {"axi.address_bits=20", "needs 26 bits"},
             {"axi.read_beats=100", "the longest burst"},
             {"axi.lite_subordinates=2", "no model of an AXI4-Lite"},
             {"axi.lite_subordinates=3", "no region at endpoint 3"},
             {"tlm.core_bytes=6000", "multiples of 4 KiB"},
             {"cores.toml", "a region with core=2"},
             {"twice.toml", "overlaps"},
             {"topology.k=32x33", "at most 1024"}}) {
        EXPECT_THAT(result(kLoneCore + kAxi + settings, 2)["error"]["message"], HasSubstr(cause));
    }
    for (const std::string setting :
         {"rtl.prefix=2d", "rtl.prefix=../a", "rtl.timescale=1ps/1ns"}) {
        EXPECT_THAT(result("export --out never " + setting, 2)["error"]["message"],
                    HasSubstr("it must be"));
    }
}

}  // namespace
}  // namespace cubenoc::test
