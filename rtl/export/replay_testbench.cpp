#include "rtl/export/replay_testbench.hpp"

#include <fmt/format.h>

#include "hw/design/transit.hpp"
#include "rtl/export/ready_top.hpp"

namespace cubenoc {
namespace {

constexpr Cycle kLeastStuckCycles = 5000;

constexpr std::string_view kReplayText =
    R"(// Replays the files in {folder}/ into cubenoc_network, and prints PASS or FAIL. `cubenoc export` wrote it.
module {top};

  localparam int QUEUES = {queues};
  localparam int SINKS = {sinks};
  localparam int STALLS = {stalls};
  localparam int VC_BITS = {vc_bits};
  localparam int FLIT_BITS = {flit_bits};

  wire [QUEUES-1:0] offer_valid, offer_taken;
  wire [QUEUES*VC_BITS-1:0] offer_vc;
  wire [QUEUES*FLIT_BITS-1:0] offer_flit;
  wire [STALLS-1:0] stall;
  wire [SINKS-1:0] arrival_valid;
  wire [SINKS*VC_BITS-1:0] arrival_vc;
  wire [SINKS*FLIT_BITS-1:0] arrival_flit;

{clock}
  cubenoc_replay #(
      .FOLDER("{folder}"), .FLITS({flits}), .PACKETS({packets}), .ARRIVALS({arrivals}), .PLACES({places}),
      .QUEUES(QUEUES), .SINKS(SINKS), .STALLS(STALLS), .STALL_PERCENT({stall_percent}),
      .FLIT_BITS(FLIT_BITS), .VC_BITS(VC_BITS), .FIRST_TREE_VC({first_tree_vc}), .STUCK_CYCLES({stuck_cycles}),
      .COMPARED({compared}),
      .TREE_COMPARED({tree_compared})
  ) u_replay (
      .clk_i(clk), .rst_ni(rst_n), .stall_o(stall),
      .offer_valid_o(offer_valid), .offer_vc_o(offer_vc), .offer_flit_o(offer_flit),
      .offer_taken_i(offer_taken),
      .arrival_valid_i(arrival_valid), .arrival_vc_i(arrival_vc), .arrival_flit_i(arrival_flit)
  );
{network}
  // Icarus has no `bind`, so the checkers reach into the network from here.
{checkers}
endmodule
)";

constexpr std::string_view kCreditNetworkText = R"(
  wire unused_vcs = ^offer_vc;
  cubenoc_network u_network (
      .clk_i(clk), .rst_ni(rst_n), .stall_i(stall),
      .offer_valid_i(offer_valid), .offer_header_i(offer_flit_header),
      .offer_payload_i(offer_flit_payload), .offer_taken_o(offer_taken),
      .arrival_valid_o(arrival_valid), .arrival_vc_o(arrival_vc),
      .arrival_header_o(arrival_flit_header), .arrival_payload_o(arrival_flit_payload)
  );
)";

constexpr std::string_view kReadyNetworkText = R"(
  wire [SINKS-1:0] valid;
  wire [STALLS-1:0] ready;
  for (genvar p = 0; p < SINKS; p++) begin : g_port
    assign offer_taken[p] = offer_valid[p] && ready[p*{0}+32'(offer_vc[p*VC_BITS+:VC_BITS])];
    assign arrival_valid[p] = valid[p] && !stall[p*{0}+32'(arrival_vc[p*VC_BITS+:VC_BITS])];
  end

  cubenoc_network u_network (
      .clk_i(clk), .rst_ni(rst_n),
      .flit_valid_i(offer_valid & {{SINKS{{rst_n}}}}), .flit_vc_i(offer_vc), .flit_ready_o(ready),
      .flit_valid_o(valid), .flit_vc_o(arrival_vc), .flit_ready_i(~stall){1}
  );
)";

/// The network has a vector for each part of a flit's word, and the player one for whole words.
std::string word_parts(std::span<const PortSignal> signals) {
    std::string wires = "\n";
    std::string offers;
    std::string arrivals;
    unsigned lsb = 0;
    for (const PortSignal& signal : signals) {
        if (!signal.in_word || signal.name == "flit") {
            continue;
        }
        wires +=
            fmt::format("  wire [QUEUES*{0}-1:0] offer_{1};\n  wire [SINKS*{0}-1:0] arrival_{1};\n",
                        signal.bits, signal.name);
        offers +=
            fmt::format("    assign offer_{0}[q*{1}+:{1}] = offer_flit[q*FLIT_BITS+{2}+:{1}];\n",
                        signal.name, signal.bits, lsb);
        arrivals += fmt::format(
            "    assign arrival_flit[s*FLIT_BITS+{2}+:{1}] = arrival_{0}[s*{1}+:{1}];\n",
            signal.name, signal.bits, lsb);
        lsb += signal.bits;
    }
    return lsb == 0 ? ""
                    : fmt::format(
                          "{}  for (genvar q = 0; q < QUEUES; q++) begin : g_queue\n{}  end\n"
                          "  for (genvar s = 0; s < SINKS; s++) begin : g_sink\n{}  end\n",
                          wires, offers, arrivals);
}

std::string network_text(const FlitShape& shape, bool direct, std::span<const PortSignal> signals) {
    std::string pins;
    for (const PortSignal& signal : signals) {
        if (signal.in_word) {
            pins += connection(signal.pin(true), "offer_" + signal.name) +
                    connection(signal.pin(false), "arrival_" + signal.name);
        }
    }
    return word_parts(signals) +
           (direct ? fmt::format(fmt::runtime(kReadyNetworkText), shape.vcs, pins)
                   : std::string(kCreditNetworkText));
}

std::string credit_checker(const Design& design, const FlitShape& shape,
                           const InstancePorts& instance, std::span<const PortSignal> signals) {
    std::string pins;
    for (const PortSignal& signal : signals) {
        for (const bool input : {true, false}) {
            if (!signal.in_word || signal.pin(input) == "flit_header_o") {
                pins += connection(signal.pin(input),
                                   "u_network." + instance_wire(instance, signal, input));
            }
        }
    }
    const RouterParameters& router = design.router;
    return fmt::format(
        "  cubenoc_credit_checker #(\n"
        "      .PORTS({}), .VCS({}), .VNETS({}), .TREES({}), .BUFFER_FLITS({}), .HEADER_BITS({})\n"
        "  ) u_checker_of_{} (\n      .clk_i(clk),\n      .rst_ni(rst_n){}\n  );\n",
        instance.ports.size(), router.vcs, router.vnets, router.trees, router.buffer_flits,
        shape.layout->bits(), instance.scope(), pins);
}

std::string ready_checker(const FlitShape& shape, bool holds_offers, const InstancePorts& instance,
                          std::span<const PortSignal> signals) {
    std::string pins;
    std::vector<std::string> word;
    for (const PortSignal& signal : signals) {
        const bool input = signal.name == "flit_ready";
        const std::string slice = fmt::format("u_network.{0}[p*{1}+:{1}]",
                                              instance_wire(instance, signal, input), signal.bits);
        if (signal.in_word) {
            word.push_back(slice);
        } else {
            pins += connection(signal.pin(input), slice);
        }
    }
    return fmt::format(
        "  for (genvar p = 0; p < {}; p++) begin : g_ports_of_{}\n"
        "    cubenoc_ready_checker #(.VCS({}), .FLIT_BITS(FLIT_BITS), .HOLDS_OFFERS(1'b{:d})) "
        "u_checker (\n      .clk_i(clk),\n      .rst_ni(rst_n){}{}\n    );\n  end\n",
        instance.ports.size(), instance.scope(), shape.vcs, holds_offers, pins,
        connection("flit_o", fmt::format("{{{}}}", fmt::join(word, ", "))));
}

}  // namespace

std::string replay_testbench(const Design& design, const FlitShape& shape, const PinChoice& pins,
                             std::span<const InstancePorts> instances, const Replay& replay) {
    const bool direct = pins.direct();
    const std::vector<PortSignal> signals =
        port_signals(shape, direct ? FlowControl::valid_ready : FlowControl::credit);
    std::string checkers;
    for (const InstancePorts& instance : instances) {
        checkers += direct ? ready_checker(shape, pins.holds_offers, instance, signals)
                           : credit_checker(design, shape, instance, signals);
    }
    std::vector<InterfaceSite> sites = network_sites(design);
    const Stimulus& stimulus = replay.stimulus;
    using fmt::arg;
    return fmt::format(
        fmt::runtime(kReplayText), arg("top", replay.top), arg("folder", replay.folder),
        arg("queues", direct ? sites.size() : number_queues(sites)), arg("sinks", sites.size()),
        arg("stalls", direct ? sites.size() * shape.vcs
                             : design.topology->endpoints() * core_vnets(design.router)),
        arg("vc_bits", shape.vc_bits), arg("flit_bits", shape.word_bits()),
        arg("clock", clock_and_reset(pins.reset_cycles)), arg("flits", stimulus.flits()),
        arg("packets", stimulus.packets()), arg("arrivals", stimulus.arrivals()),
        arg("places", stimulus.places()), arg("stall_percent", replay.stall_percent),
        arg("first_tree_vc", unicast_vcs(design.router)),
        arg("stuck_cycles",
            kLeastStuckCycles + design.topology->routers() * longest_transit(design)),
        arg("compared", sv_literal(shape.word_bits(), stimulus.compared_bits(false))),
        arg("tree_compared", sv_literal(shape.word_bits(), stimulus.compared_bits(true))),
        arg("network", network_text(shape, direct, signals)), arg("checkers", checkers));
}

}  // namespace cubenoc
