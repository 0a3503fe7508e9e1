// Exported workloads, in Icarus and in Verilator.
#include <fmt/core.h>

#include "tests/rtl/flows/simulators.hpp"
#include "tests/rtl/verify/ready_example.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kSmall = " router.vcs=2 router.buffer_flits=2 link.flit_bytes=4 ";
const std::string kAllReduce = " traffic.collective=allreduce traffic.bytes=240 ";

class Replay : public ReadyTest {
protected:
    /// Exports, and returns how a replay that passes begins its line: with the model's flits.
    std::string exported(const std::string& keys) const {
        EXPECT_NE(result("export --overwrite --out network " + keys)["replay"], nullptr);
        return fmt::format("PASS: {} flits",
                           result("run " + keys + " cosim.rtl=none")["flits"]["delivered"].dump());
    }
    std::string in_icarus() const {
        return icarus_output(folder.path() / "network", "cubenoc_replay_tb", "replay.f");
    }
    std::string in_verilator(const Words& more = {"-Wall"}) const {
        const ToolRun built = run_tool(
            kVerilator,
            words(kVerilatedTestbench + "-f replay.f --top-module cubenoc_replay_tb", more),
            folder.path() / "network");
        if (!built.succeeded) {
            return built.output;
        }
        const Ending ending =
            finish(start({"sh", "-c", "cd network && obj_dir/Vcubenoc_replay_tb +stalls=40"}));
        return ending.out + ending.err;
    }
};

class EachShape : public Replay, public testing::WithParamInterface<const char*> {};

TEST_P(EachShape, AnAllReducePassesInBothSimulatorsAndFailsWithABug) {
    const std::string pass = exported(GetParam() + kSmall + kAllReduce + "traffic.algorithm=ring");
    EXPECT_THAT(in_icarus(), StartsWith(pass));
    EXPECT_THAT(in_verilator(), StartsWith(pass));
    edit("network/sv/cubenoc_fifo.sv", "(push_data_i),",
         "(push_data_i ^ DATA_BITS'(write_slot_q[push_queue_i] == 1 && &push_data_i[3:1])),");
    EXPECT_THAT(in_icarus(), HasSubstr("FAIL: cycle"));
}

INSTANTIATE_TEST_SUITE_P(Replay, EachShape,
                         testing::Values("topology.kind=mesh topology.k=3x2",
                                         "topology.kind=torus topology.k=3x2"));

TEST_F(Replay, ATraceEndsInTheModelsCycle) {
    folder.write("trace.csv", "cycle,src,dst,bytes\n0,0,2,100\n5,1,2,60\n20000,2,3,40\n");
    const std::string keys = kRing + "traffic.file=trace.csv";
    exported(keys);
    EXPECT_THAT(in_icarus(),
                HasSubstr("the last in cycle " + result("run" + keys)["cycles"].dump()));
}

TEST_F(Replay, AMessageWaitsForWhatItsSourceHadReceived) {
    const std::string keys = kRing + kAllReduce + "traffic.algorithm=ring";
    exported(keys);
    const std::string output = in_icarus();
    const int cycles = std::stoi(output.substr(output.rfind(' ')));
    // The model answers an arrival in its cycle, and the player in the next, in each of 6 steps.
    const int model = result("run" + keys)["cycles"];
    EXPECT_THAT(cycles, AllOf(testing::Ge(model), testing::Le(model + 6)));
}

TEST_F(Replay, TreesMemoriesAndSharedPortsPass) {
    for (const char* const keys :
         {"router.trees=2 workload.a.algorithm=in_network workload.a.bytes=64 "
          "workload.b.algorithm=in_network workload.b.collective=broadcast workload.b.bytes=64",
          "memory.m.routers=1 workload.a.memory=m workload.a.requests=3 workload.a.read_share=0.5 "
          "workload.b.bytes=64 workload.b.packet_flits=3 workload.b.algorithm=ring",
          "node.cores=2 node.shared=true traffic.collective=alltoall traffic.algorithm=direct "
          "traffic.bytes=64",
          "node.ports=2 traffic.collective=alltoall traffic.algorithm=direct traffic.bytes=256"}) {
        const std::string pass = exported(kRing + keys);
        EXPECT_THAT(in_icarus(), StartsWith(pass)) << keys;
    }
}

TEST_F(Replay, TheUsersRouterIsInTheNetwork) {
    for (const std::string& network : {kAsNetwork, kAsRouters + "topology.k=3x2"}) {
        const std::string pass = exported(network + kAllReduce);
        EXPECT_THAT(in_icarus(), StartsWith(pass));
        EXPECT_THAT(icarus_output(folder.path() / "network"), StartsWith("PASS"));
    }
    EXPECT_THAT(in_verilator(), StartsWith("PASS"));
    edit("network/sv/own/ready_switch.sv", "held <= !flit[TAIL]", "held <= 1'b0");
    EXPECT_THAT(icarus_output(folder.path() / "network"), HasSubstr("FAIL: cycle"));
}

TEST_F(Replay, AdaptersJoinAValidReadyRouterToStockRouters) {
    // The example, with cubenoc's header and payload as its flit.
    folder.write("plain.sv", R"(
        module plain #(parameter int HEADER_BITS = 1, PAYLOAD_BITS = 1) (
            input logic clk_i, rst_ni, input logic [1:0] address_i,
            input logic [4:0] flit_valid_i, flit_ready_i, output logic [4:0] flit_valid_o, flit_ready_o,
            input logic [5*HEADER_BITS-1:0] flit_header_i, output logic [5*HEADER_BITS-1:0] flit_header_o,
            input logic [5*PAYLOAD_BITS-1:0] flit_payload_i, output logic [5*PAYLOAD_BITS-1:0] flit_payload_o);
          localparam int H = HEADER_BITS, P = PAYLOAD_BITS, W = 10 + H + P;
          wire [5*W-1:0] in_flit, out_flit;
          for (genvar p = 0; p < 5; p++) begin
            assign in_flit[p*W+:W] = {flit_header_i[p*H], flit_header_i[p*H+1], flit_header_i[p*H+:H], flit_payload_i[p*P+:P],
                                      6'd0, flit_header_i[p*H+cubenoc_header_pkg::DESTINATION_LSB+:2]};
            assign {flit_header_o[p*H+:H], flit_payload_o[p*P+:P]} = out_flit[p*W+8+:H+P];
          end
          ready_router #(.FLIT_BITS(W)) u (.clk(clk_i), .reset(!rst_ni), .my_x(4'(address_i)), .my_y(4'd0),
              .in_valid(flit_valid_i), .in_vc(5'd0), .in_flit, .in_ready(flit_ready_o),
              .out_valid(flit_valid_o), .out_vc(), .out_flit, .out_ready(flit_ready_i));
        endmodule)");
    const std::string keys =
        " topology.kind=mesh topology.k=3x1 router.vcs=1 link.flit_bytes=4 cosim.top=plain "
        "cosim.sources=[examples/ready_router/router.f,plain.sv] cosim.flow_control=valid_ready "
        "cosim.port_order=[core,x-,x+,y-,y+] cosim.rtl=[1] " +
        kAllReduce;
    EXPECT_EQ(result("run" + keys)["collective"]["verified"], true);
    const std::string pass = exported(keys);
    EXPECT_THAT(in_icarus(), StartsWith(pass));
    edit("network/sv/own/examples/ready_router/ready_router.sv", "assign out_valid[p] =",
         "logic odd = 0; always @(posedge clk) odd <= !odd; assign out_valid[p] = (odd || "
         "out_ready[p]) &&");
    edit("network/sv/cubenoc_ready_to_credit.sv", ".BUFFER_FLITS(BUFFER_FLITS)",
         ".BUFFER_FLITS(1)");
    EXPECT_THAT(in_icarus(), AllOf(HasSubstr("u_router_1"), HasSubstr("withdrawn")));
}

TEST_F(Replay, TheCreditCheckerNamesTheRouterAndTheRule) {
    const std::string keys = kRing + kAllReduce;
    for (const auto& [file, right, wrong, rule] : std::vector<std::array<std::string, 4>>{
             {"sv/cubenoc_input_port.sv", ".valid_i(switch_grant_i)",
              ".valid_i(switch_grant_i && !winner_tail_o)", "a credit is missing"},
             {"sv/cubenoc_input_port.sv", ".valid_i(switch_grant_i)", ".valid_i(1'b1)",
              "a credit for no flit"},
             {"cubenoc_replay_tb.sv", "(u_network.r0_flit_header_out)",
              "(~u_network.r0_flit_header_out)", "(rule 3)"}}) {
        exported(keys);
        edit("network/" + file, right, wrong);
        EXPECT_THAT(in_icarus(), AllOf(HasSubstr("u_checker_of_router_"), HasSubstr(rule)));
        std::filesystem::remove_all(folder.path() / "network");
    }
}

TEST_F(Replay, TheCreditCheckerCanBeBound) {
    exported(kRing + kAllReduce);
    folder.write("network/bound.sv", R"(
        bind cubenoc_router cubenoc_credit_checker #(
            .PORTS(PORTS), .VCS(VCS), .BUFFER_FLITS(1), .HEADER_BITS(HEADER_BITS)) u_bound (.*);)");
    EXPECT_THAT(in_verilator({"bound.sv"}),
                AllOf(HasSubstr(".u_bound"), HasSubstr("without a credit (rule 1)")));
}

TEST_F(Replay, AWorkloadThatCannotBeReplayedLeavesAWarning) {
    for (const auto& [keys, cause] : {std::pair("traffic.bytes=16MiB", "more than 1048576 flits"),
                                      {"traffic.load=0.1", "a finite workload"}}) {
        const Ending ending = cubenoc("export --json --overwrite --out network" + kRing + keys);
        EXPECT_EQ(ending.json()["replay"], nullptr);
        EXPECT_THAT(ending.err, HasSubstr(cause));
        EXPECT_FALSE(exists("network/replay.f"));
    }
}

}  // namespace
}  // namespace cubenoc::test
