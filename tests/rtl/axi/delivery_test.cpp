// What a chip team needs of an export: its names, its reset, its memories and its constraints.
#include <fmt/core.h>

#include "tests/rtl/axi/exported.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kPair =
    " topology.kind=mesh topology.k=2x1 router.vcs=1 router.buffer_flits=2 link.flit_bytes=4 ";

using Delivery = ExportedTest;

TEST_F(Delivery, TwoPrefixesCompileTogether) {
    EXPECT_EQ(export_to("network/a", kPair + "rtl.prefix=left")["top"], "left_network");
    const Json other = export_to("network/b", kPair + "rtl.prefix=Left_ node.interface=axi4");
    EXPECT_EQ(other["testbench"]["top"], "Left_network_tb");
    for (const Json& file : other["files"]) {
        const std::string name = file;
        EXPECT_THAT(name + folder.read("network/b/" + name), Not(HasSubstr("cubenoc_")));
    }
    folder.write("network/both.sv",
                 "module both;\n  left_network_tb a ();\n  Left_network_tb b ();\nendmodule\n");
    expect_success(kVerilator, words("--lint-only -Wall --timing both.sv -F a/testbench.f -F "
                                     "b/testbench.f --top-module both"));
    EXPECT_THAT(icarus_output(folder.path() / "network/a", "left_network_tb"), StartsWith("PASS"));
}

TEST_F(Delivery, TheReadmeHasEveryPortWithItsWidth) {
    for (const std::string interface : {"native", "axi4", "axi_stream"}) {
        const Json ports = export_to(
            "network", kPair + "memory.m.routers=[0] node.interface=" + interface)["ports"];
        expect_of_yosys("blackbox *; write_json pins.json");
        Json pins =
            Json::parse(folder.read("network/pins.json"))["modules"]["cubenoc_network"]["ports"];
        EXPECT_EQ(pins.size(), ports.size() + 2);
        for (const auto& [name, port] : ports.items()) {
            const unsigned bits = port["bits"];
            const unsigned slices = port["slices"];
            EXPECT_EQ(pins[name]["bits"].size(), bits * slices) << name;
            const bool input = pins[name]["direction"] == "input";
            EXPECT_THAT(folder.read("network/README.md"),
                        HasSubstr(fmt::format("| `{}` | {} | {} | {},", name,
                                              input ? "Input" : "Output", bits, slices)));
        }
    }
}

TEST_F(Delivery, KeepsAReadmeOfTheUsers) {
    std::filesystem::create_directory(folder.path() / "network");
    folder.write("network/README.md", "Ours\n");
    result("export" + kPair + "--out network");
    EXPECT_EQ(folder.read("network/README.md"), "Ours\n");
    EXPECT_THAT(folder.read("network/cubenoc_network.md"), HasSubstr("## Header"));
    std::filesystem::create_directory(folder.path() / "other");
    folder.write("other/chip_network.sv", "Ours\n");
    result("export" + kPair + "rtl.prefix=chip --out other", 2);
    EXPECT_EQ(folder.read("other/chip_network.sv"), "Ours\n");
}

TEST_F(Delivery, KeepsAMemoryThatTheUserHasReplaced) {
    const std::string again = "export" + kPair + "--out network";
    result(again);
    result(again);
    folder.write("network/sv/cubenoc_memory.sv", "Ours\n");
    EXPECT_THAT(result(again, 2)["error"]["message"], HasSubstr("has been changed"));
    EXPECT_EQ(folder.read("network/sv/cubenoc_memory.sv"), "Ours\n");
}

TEST_F(Delivery, GivesAUsersRouterThePrefixAndDescribesItsFlit) {
    const Json exported =
        export_to("network", "examples/ready_router/router.toml topology.k=2x1 rtl.prefix=noc");
    EXPECT_THAT(folder.read("network/noc_network.sv"), HasSubstr("noc_shell_0 u_router_0"));
    EXPECT_THAT(folder.read("network/README.md"), HasSubstr("one word of 34 bits"));
    EXPECT_THAT(icarus_output(folder.path() / "network", exported["testbench"]["top"]),
                HasSubstr("PASS"));
}

TEST_F(Delivery, AnAsynchronousResetReachesOnlyResetPins) {
    // Between them, these have every module that has a register.
    for (const std::string settings :
         {"node.interface=axi4 axi.data_bits=8 axi.burst_beats=2 axi.lite_subordinates=0 "
          "router.vc_reuse=tail_credit link.duplex=half node.bytes_per_cycle=3",
          "node.interface=axi_stream axi.data_bits=64 axi.burst_beats=2 router.stages=6 "
          "router.pipelined=false router.arbiter=matrix link.lanes=2",
          "router.trees=1 node.cores=2 node.shared=true router.switch_allocator=wavefront "
          "topology.dies=2 die_link.cycles_per_flit=2"}) {
        const std::string readers = "proc; flatten; opt_clean -purge; select -assert-";
        const std::string others = " cubenoc_network/w:rst_ni %co1:-[ARST] c:* %i";
        export_to("network", kPair + settings + " rtl.reset=async");
        expect_of_yosys(readers + "none" + others);
        export_to("network", kPair + settings);
        expect_of_yosys(readers + "any" + others);
    }
}

TEST_F(Delivery, AnAsynchronousResetEmptiesABusyNetworkBetweenTwoEdges) {
    for (const std::string reset : {"async", "sync"}) {
        export_to("network", kPair + "node.interface=axi4 rtl.reset=" + reset);
        plant("cubenoc_network_tb.sv", "forever #1",
              "repeat (400) #1 clk = !clk;\n#0.25 rst_n = 0;\n#0.25 rst_n = 1;\nforever #1");
        // The test starts again in both cases, and a network that has missed the reset fails it.
        for (const std::string part : {"manager", "subordinate"}) {
            plant("cubenoc_test_" + part + ".sv", "always @(posedge clk_i",
                  reset == "sync" ? "always @(negedge rst_ni or posedge clk_i"
                                  : "always @(posedge clk_i");
        }
        EXPECT_THAT(icarus(), HasSubstr(reset == "async" ? "PASS" : "FAIL"));
    }
}

TEST_F(Delivery, TakesAnSramInPlaceOfItsMemory) {
    export_to("network", kRowOfThree + "link.flit_bytes=4 node.interface=axi4");
    // It gives a word only after a read, and none if that word was being written.
    plant("sv/cubenoc_memory.sv", "assign read_data_o = data_q[read_address];", R"(
  logic [DATA_BITS-1:0] word_q;
  always @(posedge clk_i)
    word_q <= read_i && !(write_i && write_address_i == read_address_i) ? data_q[read_address_i] : 'x;
  assign read_data_o = LATE_READ ? word_q : data_q[read_address];)");
    EXPECT_THAT(icarus(), StartsWith("PASS"));
    plant("sv/cubenoc_memory.sv", "read_i && !", "!read_i && !");
    EXPECT_THAT(icarus(), Not(StartsWith("PASS")));
}

TEST_F(Delivery, ConstrainsEveryPortAtTheConfiguredClock) {
    const std::string liberty = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
    if (!std::filesystem::exists(liberty)) {
        GTEST_SKIP() << "needs the package qflow-tech-osu018";
    }
    export_to("network", kPair + "topology.k=1 router.vcs=2 rtl.reset=async clock.period_ns=12.5");
    expect_of_yosys(
        fmt::format("synth -flatten; dfflibmap -liberty {0}; abc -liberty {0}; splitnets; "
                    "opt_clean -purge; write_verilog -noattr -noexpr gates.v",
                    liberty));
    folder.write("network/check.tcl",
                 "read_liberty " + liberty +
                     "\nread_verilog gates.v\nlink_design cubenoc_network\n"
                     "read_sdc cubenoc_network.sdc\ncheck_setup -no_input_delay -no_output_delay "
                     "-no_clock\nputs \"period [get_property [get_clocks clk] period]\"\n");
    const Words check = words("-no_init -no_splash -exit check.tcl");
    EXPECT_THAT(expect_success(kOpenSta, check), StartsWith("period 12.5"));
    plant("cubenoc_network.sdc", "stall_i*", "");
    EXPECT_THAT(expect_success(kOpenSta, check), HasSubstr("missing set_input_delay"));
}

TEST_F(Delivery, HasTheTimescaleOfItsKey) {
    export_to("network", kPair);
    EXPECT_THAT(folder.read("network/sv/cubenoc_router.sv"), StartsWith("`timescale 1ns/1ps\n"));
    export_to("network", kPair + "rtl.timescale=10PS/100fs");
    EXPECT_THAT(folder.read("network/cubenoc_network.sv"), StartsWith("`timescale 10ps/100fs\n"));
    export_to("network", kPair + "rtl.timescale=none");
    EXPECT_THAT(folder.read("network/cubenoc_network.sv"), Not(HasSubstr("timescale")));
}

TEST_F(Delivery, SynthCountsTheBridgesBuffersAsMemory) {
    const Json bridges = result("synth" + kPair +
                                "node.interface=axi4 synth.part=bridges axi.outstanding=2 "
                                "axi.burst_beats=16")["bridges"];
    // A read beat has data, ID, user, response and last. A write's word has room for a request of
    // 66 bits and its kind, beside its target and two flags. A write response has 7 bits.
    EXPECT_EQ(bridges["manager"]["area"]["memory_bits"], 32 * 40 + 16 * 70 + 2 * 7);
    // A read that waits has the manager's number too.
    EXPECT_EQ(bridges["subordinate"]["area"]["memory_bits"], 2 * 67);
    for (const Json& bridge : bridges) {
        // Each has a stage of two words at its receiver.
        EXPECT_GT(bridge["area"]["flip_flops"], 2 * 40);
        EXPECT_LT(bridge["area"]["flip_flops"], 32 * 40);
    }
}

}  // namespace
}  // namespace cubenoc::test
