// Routers and networks with valid/ready ports, and with pins and flits of their own.
#include <fmt/core.h>

#include "tests/rtl/verify/ready_example.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Ready : public ReadyTest {
protected:
    /// Of one packet from core 0. Each flit of the example has 4 bytes.
    int lone_latency(const std::string& network, unsigned destination, unsigned flits) const {
        folder.write("one.csv",
                     fmt::format("cycle,src,dst,bytes\n100,0,{},{}\n", destination, 4 * flits));
        const Json run = result("run traffic.file=one.csv" + network);
        EXPECT_EQ(run["cycles"], 100 + run["latency"]["packet"]["max"].get<int>());
        return run["latency"]["packet"]["max"];
    }
};

TEST_F(Ready, ALonePacketTakesOnlyTheCyclesOfTheRoutersPipeline) {
    for (const unsigned core : {0, 1, 3, 5}) {
        for (const unsigned flits : {1, 8}) {
            const unsigned links = core % 3 + core / 3;
            const int formula = 2 * (links + 1) + flits - 1;
            EXPECT_EQ(lone_latency(kAsRouters + "topology.k=3x2", core, flits), formula);
            EXPECT_EQ(lone_latency(kAsRouters + "topology.k=3x2 router.vcs=1", core, flits),
                      formula);
            EXPECT_EQ(lone_latency(kAsNetwork, core, flits), formula);
        }
    }
}

TEST_F(Ready, AdaptersAddTwoCyclesToARouter) {
    // The formula of the router contract over 6 links, with 4 stages where the stock router has 3.
    EXPECT_EQ(lone_latency(kAsRouters + "cosim.adapters=true", 15, 1), 3 + 4 * 7 + 6);
    EXPECT_EQ(lone_latency(kAsRouters + "cosim.rtl=[1,2]", 15, 1), 3 + 3 * 7 + 6 + 2);
}

TEST_F(Ready, RoutersThatCubenocJoinsDoWhatTheWholeNetworkDoes) {
    const std::string load = "run workload.a.bytes=960 workload.b.load=0.3 run.sink_stall=0.3";
    EXPECT_EQ(outcome(result(load + kAsRouters + "topology.k=3x2")),
              outcome(result(load + kAsNetwork)));
}

TEST_F(Ready, AStalledVirtualNetworkHoldsUpNoOther) {
    folder.write("stalls.csv", "endpoint,vnet,from_cycle,to_cycle\n1,0,0,3000\n");
    folder.write("two.csv", "cycle,src,dst,bytes\n0,0,1,400\n");
    const Json run = result(
        "run router.vcs=1 run.stalls=stalls.csv workload.a.file=two.csv "
        "workload.b.file=two.csv workload.b.vnet=1" +
        kAsRouters);
    EXPECT_GT(run["workloads"]["a"]["done"], 3000);
    // The core offers its two virtual networks in turn.
    EXPECT_LT(run["workloads"]["b"]["done"], 2 * 100 + 10);
}

TEST_F(Ready, PinsWithAValidForEachVcOrOneReadyForAllFit) {
    folder.write("other.sv", R"(
        module other #(parameter int X = 0, Y = 0, DEPTH = 0) (
            input logic clk_i, rst_ni,
            input logic [5:0][1:0] flit_valid_i, output logic [5:0][1:0] flit_valid_o,
            input logic [5:0][33:0] flit_i, output logic [5:0][33:0] flit_o,
            input logic [5:0] flit_ready_i, output logic [5:0] flit_ready_o);
          logic [4:0] in_valid, in_vc, out_valid, out_vc;
          logic [4:0][1:0] in_ready, out_ready;
          logic turn;
          always @(posedge clk_i) turn <= rst_ni && !turn;
          for (genvar p = 0; p < 5; p++) begin
            assign {in_valid[p], in_vc[p]} = {|flit_valid_i[p], flit_valid_i[p][1]};
            assign flit_ready_o[p] = in_ready[p][in_vc[p]];
            assign flit_valid_o[p] = out_valid[p] && out_vc[p] == turn ? 2'd1 << turn : '0;
            assign out_ready[p] = flit_ready_i[p] ? 2'd1 << turn : '0;
          end
          ready_router #(.VCS(2), .BUFFER_FLITS(DEPTH)) u (.clk(clk_i), .reset(!rst_ni), .my_x(4'(X)), .my_y(4'(Y)),
              .in_flit(flit_i[4:0]), .out_flit(flit_o[4:0]), .*);
        endmodule)");
    edit("examples/ready_router/ready_router.sv", "welcome != '0 ? welcome : waiting",
         "V'(1) << other.turn");
    edit("examples/ready_router/ready_router.sv", "waiting != '0", "waiting[vc]");
    const Json verified = result(
        "verify --seeds 1 --only stalls --only long topology.k=2x1 cosim.top=other cosim.pins=[] "
        "cosim.reset=low cosim.sources=[examples/ready_router/router.f,other.sv] "
        "cosim.port_order=[CORE,x-,x+,y-,2,none] "
        "cosim.parameters=[X={x},Y={y},DEPTH={router.buffer_flits}]" +
        kAsRouters);
    EXPECT_EQ(verified["coverage"]["vcs"]["reached"], 2 * 2 * 2);
}

/// A network of two cores that is only wires, with cubenoc's header.
class Wires : public Ready {
protected:
    Wires() {
        folder.write("wires.sv", R"(
            module wires import cubenoc_header_pkg::*; (
                input logic clk_i, rst_ni,
                input logic [1:0] flit_valid_i, flit_ready_i, output logic [1:0] flit_valid_o, flit_ready_o,
                input header_t [1:0] flit_header_i, output header_t [1:0] flit_header_o,
                input logic [1:0][PAYLOAD_BITS-1:0] flit_payload_i, output logic [1:0][PAYLOAD_BITS-1:0] flit_payload_o);
              int resets;
              initial resets = 0;
              always @(posedge clk_i) if (!rst_ni) resets <= resets + 1;
              for (genvar p = 0; p < 2; p++) begin
                assign flit_valid_o[p] = flit_valid_i[1-p];
                assign flit_ready_o[p] = flit_ready_i[1-p];
                assign flit_header_o[p] = flit_header_i[1-p];
                assign flit_payload_o[p] = flit_payload_i[1-p];
                always @(posedge clk_i) if (flit_valid_o[p] && flit_ready_i[p] && flit_header_o[p].tail)
                  $display("core %0d to %0d after %0d", flit_header_o[p].source, flit_header_o[p].destination, resets);
              end
            endmodule)");
    }

    const std::string wires =
        " topology.kind=mesh topology.k=2x1 router.vcs=1 cosim.sources=wires.sv "
        "cosim.top=wires cosim.scope=network ";
};

TEST_F(Wires, WithoutARegisterAFlitArrivesInTheNextCycle) {
    EXPECT_EQ(lone_latency(wires, 1, 1), 1);
    EXPECT_EQ(result("verify --seeds 1 traffic.to_self=false" + wires)["coverage"]["missed"], 0);
}

TEST_F(Wires, TheirDisplaysGoToALog) {
    folder.write("one.csv", "cycle,src,dst,bytes\n7,1,0,4\n");
    const Ending ending =
        cubenoc("run traffic.file=one.csv cosim.reset_cycles=9 --wave --out logged" + wires);
    EXPECT_EQ(ending.err, "core 1 to 0 after 9\n");
    EXPECT_EQ(folder.read("logged/rtl.log"), "cycle 7, the network: core 1 to 0 after 9\n");
    EXPECT_THAT(folder.read("logged/network.vcd"), HasSubstr(" resets "));
}

TEST_F(Wires, AnOfferThatIsWithdrawnFailsUnlessThatIsAllowed) {
    edit("wires.sv", "int resets;",
         "int resets; logic odd; always @(posedge clk_i) odd <= rst_ni && !odd;");
    edit("wires.sv", "flit_valid_i[1-p]", "flit_valid_i[1-p] && odd");
    edit("wires.sv", "flit_ready_i[1-p]", "flit_ready_i[1-p] && odd");
    const std::string run = "run traffic.bytes=256 run.sink_stall=0.5" + wires;
    EXPECT_THAT(failure(run), AllOf(HasSubstr("the network, port "), HasSubstr("is withdrawn")));
    EXPECT_EQ(result(run + "cosim.check_offers=false")["collective"]["verified"], true);
}

TEST_F(Ready, AnOfferOnAVcThatDoesNotExistIsReported) {
    edit("examples/ready_router/ready_router.sv", "VC_BITS] = vc;", "VC_BITS] = p == 0 ? '1 : vc;");
    EXPECT_THAT(failure("run topology.k=2x1 router.vcs=3 traffic.bytes=64" + kAsRouters),
                HasSubstr("port 0, VC 3: a flit is offered on a VC that does not exist"));
}

TEST_F(Ready, ARouterWithoutItsCoreLeavesThatPortUnused) {
    EXPECT_EQ(lone_latency(kAsRouters + "topology.k=3x1 topology.disabled_nodes=[1]", 1, 1), 2 * 3);
}

TEST_F(Ready, ALoopOfValidAndReadyIsReported) {
    edit("examples/ready_router/ready_router.sv", "waiting != '0",
         "waiting != '0 && out_ready[p*V]");
    edit("examples/ready_router/ready_router.sv", "= has_room[p]",
         "= has_room[p] && (p == 0 || !in_valid[p])");
    EXPECT_THAT(failure("run topology.k=2x1 traffic.bytes=64" + kAsRouters),
                HasSubstr("combinational loop"));
}

TEST_F(Ready, KeysThatDoNotFitAreRefusedWithTheirCause) {
    for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
             {"cosim.flit_bits=33", "outside the flit"},
             {"cosim.head_fields=[x=3:0,y=7:3]", "both have bit 3"},
             {"cosim.head_fields=[x=3:0]", "its destination"},
             {"cosim.head_fields=[x=0,y=7:4]", "values up to 3"},
             {"cosim.head_fields=[x=3:0,y=7:4,length=10:8]", "lower traffic.packet_flits"},
             {"cosim.head_fields=[x=3:0,y=7:4,zero=31:10]", "tell the flits apart"},
             {"cosim.head_fields=[x=3:0,why=7:4]", "no field 'why'"},
             {"cosim.port_order=[core,west]", "Its ports left: x+, x-, y+, y-"},
             {"cosim.port_order=[core,x-,x+,y-]", "leaves out ports of router 0 (0,0): y+"},
             {"cosim.pins=clk_i=clk", "your pin goes on the left"},
             {"cosim.pins=clk=clk_i", "rst_ni is missing"},
             {"cosim.parameters=VCS={router.vc}", "router.vcs"},
             {"topology.k=17x1 cosim.head_fields=[x=4:0,y=7:5]", "ties my_x to 16"},
             {"router.routing=valiant", "no place for"},
             {"link.latency_cycles=2", "cosim.adapters=true"},
             {"cosim.rtl=[1] cosim.adapters=false", "needs them"},
             {"cosim.rtl=[1] topology.kind=torus", "VC class"},
             {"cosim.scope=network cosim.port_order=[] cosim.parameters=VCS={x}",
              "{x} has no value"},
             {"cosim.lockstep=true", "cannot be compared"},
             {"run.structural=true", "cosim.adapters=true"}}) {
        EXPECT_THAT(failure("run traffic.load=0.1" + kAsRouters + keys, 2), HasSubstr(cause))
            << keys;
    }
}

}  // namespace
}  // namespace cubenoc::test
