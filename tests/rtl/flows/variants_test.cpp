// Each variant of the RTL against the model, and the ways to use co-simulation.
#include <cubenoc/testbench.hpp>

#include <cstring>

#include "io/files.hpp"
#include "tests/rtl/flows/rings.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

struct Variant {
    const char* name;
    const char* network;
    const char* collective;
};

void PrintTo(const Variant& variant, std::ostream* stream) { *stream << variant.name; }

const std::vector<Variant> kVariants{
    {"Default", "", "traffic.algorithm=ring"},
    {"TwoStagesMatrixDuatoHalfDuplex",
     "topology.k=6 topology.n=1 router.routing=duato router.ties=random router.vcs=3 "
     "router.stages=2 router.arbiter=matrix router.buffer_flits=3 link.duplex=half "
     "link.turnaround_cycles=2 link.latency_cycles=3 link.flit_bytes=4",
     "traffic.collective=alltoall"},
    {"OneStageValiantSharedPort",
     "topology.kind=mesh topology.k=2x2 router.routing=valiant router.vcs=2 router.stages=1 "
     "node.cores=2 node.shared=true link.duplex=half link.flit_bytes=4",
     "traffic.algorithm=direct"},
    {"BothLinksOfRadixTwo",
     "topology.k=2x4 router.ties=both router.vcs=2 node.cores=2 link.flit_bytes=4",
     "traffic.collective=alltoall traffic.algorithm=direct"},
    {"TableLanesVirtualNetworks",
     "topology.kind=hypercube topology.n=2 router.routing=table router.vcs=1 router.vnets=2 "
     "router.buffer_flits=1 link.lanes=2 node.ports=2 link.flit_bytes=4",
     "traffic.algorithm=direct"},
    {"SixStagesInBatchesIslipTailCreditOddEven",
     "topology.kind=mesh topology.k=4x3 router.routing=odd_even router.vcs=2 router.stages=6 "
     "router.route_cycles=2 router.pipelined=false router.vc_allocator=islip "
     "router.switch_allocator=islip router.vc_reuse=tail_credit router.credit_cycles=3 "
     "router.buffer_flits=3 link.flit_bytes=4",
     "traffic.collective=alltoall"},
    {"WavefrontsCreditBypassAndThreeMeshFunctions",
     "topology.kind=mesh topology.k=3x2 router.routing=west_first vnet.1.routing=o1turn "
     "vnet.1.dimension_order=y,x vnet.2.routing=romm vnet.2.priority=1 router.vcs=2 "
     "router.stages=4 router.credit_cycles=0 router.vc_allocator=wavefront "
     "router.switch_allocator=wavefront router.buffer_flits=2 link.flit_bytes=4",
     "traffic.collective=alltoall traffic.algorithm=direct"},
    {"RandomAncestorsAndALongBatch",
     "topology.kind=ntree topology.k=2 topology.n=3 router.routing=nca router.vcs=1 "
     "router.stages=6 router.route_cycles=0 router.pipelined=false link.flit_bytes=4",
     "traffic.algorithm=direct"},
    {"DragonflyOnTwoOfThreeVcs",
     "topology.kind=dragonfly topology.k=1 router.routing=two_vcs router.vcs=3 "
     "link.global_latency_cycles=4 router.buffer_flits=2 link.flit_bytes=4",
     "traffic.algorithm=direct"},
};

class Variants : public ProgramTest, public testing::WithParamInterface<Variant> {};

TEST_P(Variants, GiveTheModelsDigestAndCyclesMixedAndAllInRtl) {
    const std::string network = std::string("run ") + GetParam().network;
    for (const std::string& workload :
         {kOverload, std::string(" traffic.bytes=4KiB ") + GetParam().collective}) {
        const Json model = result(network + workload);
        EXPECT_EQ(model["status"], workload == kOverload ? "saturated" : "ok");
        for (const char* rtl :
             {"[0,3]", "network", "routers cosim.lockstep=false", "network cosim.lockstep=false",
              "[1,2] run.structural=true", "routers cosim.lockstep=false run.structural=true"}) {
            const Json twin = result(network + workload + " cosim.rtl=" + rtl);
            EXPECT_EQ(outcome(twin), outcome(model)) << workload << ' ' << rtl;
            EXPECT_EQ(twin["cosim"]["routers"],
                      *rtl == '[' ? Json(2) : model["network"]["routers"]);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Variants, testing::ValuesIn(kVariants));

using Cosim = ProgramTest;

TEST_F(Cosim, FollowsSourceRoutesOnAnyLane) {
    const Json planned =
        result("schedule" + kRing + "traffic.collective=alltoall traffic.algorithm=min_steps");
    // The same paths, with the choice of a lane left to the routers.
    Json schedule{{"format", 1}, {"kind", "schedule"}, {"collective", "alltoall"}, {"ranks", 4}};
    for (const Json& transfer : planned["transfers"]) {
        Json& copy = schedule["transfers"].emplace_back();
        for (const char* field : {"step", "src", "dst", "chunk", "count", "op", "path"}) {
            copy[field] = transfer[field];
        }
    }
    folder.write("paths.json", schedule.dump());
    const std::string run =
        "run" + kRing + "link.lanes=2 traffic.file=paths.json traffic.bytes=1KiB";
    const std::string model = outcome(result(run));
    EXPECT_EQ(outcome(result(run + " cosim.rtl=[1,2]")), model);
    EXPECT_EQ(outcome(result(run + " cosim.rtl=routers cosim.lockstep=false")), model);
    EXPECT_EQ(outcome(result(run + " cosim.rtl=[1,2] cosim.lockstep=false run.structural=true")),
              model);
}

TEST_F(Cosim, GivesEachDirectionOfALinkItsOwnLatency) {
    folder.write("net.txt",
                 "router 0 node 0 router 1 4\nrouter 1 node 1 router 2 router 0 2\nrouter 2 node 2 "
                 "router 1 3");
    const std::string run = "run topology.file=net.txt router.vcs=1 link.flit_bytes=4 " + kOverload;
    for (const std::string duplex : {" link.duplex=full", " link.duplex=half"}) {
        const std::string model = outcome(result(run + duplex));
        EXPECT_EQ(outcome(result(run + duplex + " cosim.rtl=network")), model);
        EXPECT_EQ(outcome(result(run + duplex + " run.structural=true")), model);
    }
}

TEST_F(Cosim, TakesBlocksThatLackTheParametersOfVersion2IntoTheStockRouter) {
    std::string list;
    for (const auto& [block, parameter] : {std::pair("input_port", "bit MATCHING"),
                                           {"credit_counter", "bit BYPASS"},
                                           {"cube_routing", "int           VARIANT"}}) {
        const std::string file = std::string("cubenoc_") + block + ".sv";
        std::string text = read_file(CUBENOC_SOURCE_DIR "/rtl/sv/" + file);
        folder.write(file, text.replace(text.rfind("parameter ", text.find(parameter)),
                                        std::strlen("parameter "), "localparam"));
        list += file + '\n';
    }
    folder.write("blocks.f", list);
    const std::string run = "run" + kRing + "traffic.packets=20 ";
    EXPECT_EQ(outcome(result(run + "cosim.sources=blocks.f cosim.lockstep=true")),
              outcome(result(run)));
    EXPECT_THAT(
        result(run + "cosim.sources=blocks.f router.credit_cycles=0", 2)["error"]["message"],
        HasSubstr("cannot compile"));
}

TEST_F(Cosim, RefusesARouterThatLacksAVariantsParameter) {
    const std::string run = "run examples/own_router/own_router.toml ";
    for (const auto& [setting, parameter] :
         {std::pair("router.vc_reuse=tail_credit", "TAIL_CREDIT"),
          {"router.routing=odd_even", "ROUTING_VARIANT"}}) {
        EXPECT_THAT(result(run + setting, 2)["error"]["message"], HasSubstr(parameter));
    }
}

TEST_F(Cosim, RunsTheExampleRouterWithItsOwnTiming) {
    const std::string run = "run examples/own_router/own_router.toml";
    const Json own = result(run);
    EXPECT_EQ(cubenoc(run).err, "");
    const Json stock = result(run + " cosim.rtl=none");
    EXPECT_EQ(own["status"], "ok");
    EXPECT_EQ(own["packets"]["measured"], stock["packets"]["measured"]);
    EXPECT_NE(own["digest"], stock["digest"]);
    EXPECT_EQ(own["stalls"], nullptr);
    EXPECT_THAT(own["inputs"].dump(), HasSubstr("header.svh"));
    EXPECT_EQ(outcome(result(run + " run.structural=true")), outcome(own));
    EXPECT_EQ(result(run + " cosim.lockstep=true", 1)["status"], "mismatch");
    EXPECT_EQ(result(run + " cosim.lockstep=true run.structural=true", 1)["status"], "mismatch");
    EXPECT_THAT(result(run + " topology.kind=torus", 2)["error"]["message"],
                HasSubstr("priority_router needs a mesh"));
}

/// The value of a signal, by its last name and its first declaration, at a time in a VCD file.
std::string wave_at(const std::string& vcd, const std::string& name, std::uint64_t time_ps) {
    const std::size_t end = vcd.find(' ' + name + ' ');
    const std::size_t begin = vcd.rfind(' ', end - 1);
    const std::string code = vcd.substr(begin, end - begin) + '\n';
    const std::size_t now = vcd.find("\n#" + std::to_string(time_ps) + '\n');
    const std::size_t change = vcd.rfind(code, vcd.find("\n#", now + 1));
    const std::size_t digits = vcd.rfind("\nb", change) + 2;
    return now == std::string::npos ? "no such time" : vcd.substr(digits, change - digits);
}

TEST_F(Cosim, WritesWavesOfTheChosenRoutersAndCycles) {
    // The flit is on router 0's pins in cycle 11, and leaves by port 0 three cycles later.
    folder.write("one.csv", "cycle,src,dst,bytes\n10,0,1,4\n");
    result("run" + kRing +
           "traffic.file=one.csv cosim.rtl=[0] cosim.wave_routers=[0,1] cosim.wave_first_cycle=11 "
           "cosim.wave_last_cycle=15 --wave --out waves");
    const std::string pins = folder.read("waves/pins.vcd");
    const std::string rtl = folder.read("waves/router_0.vcd");
    EXPECT_FALSE(exists("waves/router_1.vcd"));
    EXPECT_THAT(pins, testing::AllOf(HasSubstr("router_1"), testing::Not(HasSubstr("router_2"))));
    EXPECT_EQ(wave_at(rtl, "flit_valid_i", 11000), "100");
    EXPECT_EQ(wave_at(rtl, "flit_valid_o", 13000), "000");
    EXPECT_EQ(wave_at(rtl, "flit_valid_o", 14000), "001");
    const std::string payload = wave_at(rtl, "flit_payload_i", 11000).substr(0, 32);
    EXPECT_THAT(pins, HasSubstr('b' + payload + ' '));
    for (const std::string& vcd : {pins, rtl}) {
        EXPECT_THAT(vcd,
                    testing::Not(testing::AnyOf(HasSubstr("\n#10000\n"), HasSubstr("\n#16000\n"))));
    }
}

TEST_F(Cosim, RefusesKeysThatCannotWork) {
    const auto refusal = [&](const std::string& keys) {
        return result("run" + kRing + keys, 2)["error"]["message"].get<std::string>();
    };
    EXPECT_THAT(refusal("cosim.rtl=[4]"), HasSubstr("are 0 to 3"));
    EXPECT_THAT(refusal("cosim.sources=gone.sv"), HasSubstr("gone.sv is not a file"));
    EXPECT_THAT(refusal("cosim.rtl=routers cosim.coverage=true"), HasSubstr("needs --out"));
    folder.write("bare.sv", "module bare(input clk_i); endmodule\n");
    EXPECT_THAT(refusal("cosim.sources=bare.sv cosim.top=bare"),
                HasSubstr("flit_valid_i is missing"));
}

Result embedded_run(const std::string& keys, Config config = {}) {
    for (const std::string& setting : words(keys)) {
        config.set(setting);
    }
    Fabric fabric(load_design(config));
    const Monitors monitors(fabric, config);
    for (std::uint32_t core = 0; core < 4; ++core) {
        fabric.send({.source = CoreId{core}, .destination = CoreId{(core + 2) % 4}, .bytes = 100});
    }
    try {
        fabric.run();
    } catch (const ProtocolError& error) {
        EXPECT_EQ(monitors.result().text("error.message"), error.what());
    }
    return monitors.result();
}

TEST(EmbeddedCosim, GivesAHostTheModelsResult) {
    const Result model = embedded_run(kRing);
    const Result rtl = embedded_run(kRing + "cosim.rtl=routers");
    EXPECT_EQ(rtl.number("cosim.routers"), 4);
    EXPECT_EQ(rtl.number("flits.delivered"), 4 * 100 / 4);
    EXPECT_EQ(rtl.text("digest"), model.text("digest"));
}

TEST(EmbeddedCosim, ReportsAMismatchInTheResultToo) {
    Config config;
    config.load(CUBENOC_SOURCE_DIR "/examples/own_router/own_router.toml");
    EXPECT_EQ(embedded_run("cosim.lockstep=true", config).status(), "mismatch");
}

}  // namespace
}  // namespace cubenoc::test
