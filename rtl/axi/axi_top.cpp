#include "rtl/axi/axi_top.hpp"

#include <fmt/format.h>

#include "hw/topology/endpoints.hpp"
#include "rtl/export/network_pins.hpp"
#include "rtl/export/parameters.hpp"

namespace cubenoc {
namespace {

constexpr std::string_view kTopText =
    R"(// The network that `cubenoc export` wrote, with {interface} ports. Its README describes them.
module cubenoc_network #(
    // In simulation, holds every port to the protocol; see {checker}.
    parameter bit CHECKED = 1'b0{parameters}
) (
    input  logic clk_i,
    input  logic rst_ni{ports}
);

  localparam int HEADER_BITS = {header_bits};
  localparam int PAYLOAD_BITS = {payload_bits};
  localparam int ENDPOINTS = {endpoints};
  localparam int VNETS = {vnets};
  localparam int QUEUES = {queues};
  localparam int SINKS = {sinks};
  // By endpoint, the last one first: its first queue, its sink, and the `core` of the headers for it.
  localparam logic [ENDPOINTS*96-1:0] PLACES = {{
    {places}
  }};
  // The queues that bridges drive.
  localparam logic [QUEUES-1:0] USED_QUEUES = {used_queues};

  wire [QUEUES-1:0] offer_valid, offer_taken;
  wire [QUEUES*HEADER_BITS-1:0] offer_header;
  wire [QUEUES*PAYLOAD_BITS-1:0] offer_payload;
  wire [ENDPOINTS*VNETS-1:0] stall;
  wire [SINKS-1:0] arrival_valid;
  wire [SINKS*{vc_bits}-1:0] unused_vcs;
  wire [SINKS*HEADER_BITS-1:0] arrival_header;
  wire [SINKS*PAYLOAD_BITS-1:0] arrival_payload;
  // Bypasses, further ports and endpoints without a bridge leave some slices unread.
  wire unused_slices = ^{{offer_taken, arrival_valid, arrival_header, arrival_payload}};

  {native} u_network (
      .clk_i, .rst_ni, .stall_i(stall),
      .offer_valid_i(offer_valid), .offer_header_i(offer_header),
      .offer_payload_i(offer_payload), .offer_taken_o(offer_taken),
      .arrival_valid_o(arrival_valid), .arrival_vc_o(unused_vcs),
      .arrival_header_o(arrival_header), .arrival_payload_o(arrival_payload)
  );
{idle}{bridges}
endmodule
)";

constexpr std::string_view kBridgesText = R"(
  // The strap `routes_i` of {whose}.
  localparam logic [{tables}*{routes_bits}-1:0] {upper}_ROUTES = {{
    {routes}
  }};

  for (genvar e = 0; e < {slices}; e++) begin : g_{name}
    localparam int QUEUE = PLACES[e*96+64+:32] + {offer_vnet};
    localparam int SINK = PLACES[e*96+32+:32];
    localparam int CORE = PLACES[e*96+:32];
    wire [HEADER_BITS-1:0] header = arrival_header[SINK*HEADER_BITS+:HEADER_BITS];

    if (USED_QUEUES[QUEUE]) begin : g_bridge
      {module} #(
          {parameters}
      ) u_bridge (
          .clk_i,
          .rst_ni,
          .number_i({number_bits}'(e)),
          .routes_i({upper}_ROUTES[e%{tables}*{routes_bits}+:{routes_bits}]),
          .offer_valid_o(offer_valid[QUEUE]),
          .offer_header_o(offer_header[QUEUE*HEADER_BITS+:HEADER_BITS]),
          .offer_payload_o(offer_payload[QUEUE*PAYLOAD_BITS+:PAYLOAD_BITS]),
          .offer_taken_i(offer_taken[QUEUE]),
          .arrival_valid_i(arrival_valid[SINK] && {vnet_field} == {arrival_vnet} && {core_field} == CORE),
          .arrival_header_i(header),
          .arrival_payload_i(arrival_payload[SINK*PAYLOAD_BITS+:PAYLOAD_BITS]),
          .stall_o(stall[e*VNETS+{arrival_vnet}]){connections}
      );
    end else begin : g_absent
      wire unused_place = ^{{header, CORE}};
{ties}    end
  end
)";

std::string pin_slice(const AxiPin& pin) {
    return pin.bits == 1 ? pin.name + "[e]" : fmt::format("{0}[e*{1}+:{1}]", pin.name, pin.bits);
}

std::string header_field(BitField field) {
    return field.bits == 0 ? "0" : fmt::format("32'(header[{}+:{}])", field.lsb, field.bits);
}

class AxiTopWriter {
public:
    explicit AxiTopWriter(const Bridges& bridges)
        : bridges_(bridges),
          design_(bridges.design()),
          topology_(*design_.topology),
          network_(design_),
          vnets_(core_vnets(design_.router)),
          queues_(network_.sites().back().first_queue +
                  network_.sites().back().parameters.cores * vnets_),
          used_queues_(ceil_div(queues_, 32)),
          used_stalls_(ceil_div(std::uint64_t{topology_.endpoints()} * vnets_, 32)) {}

    Top write() {
        std::string instances;
        for (const BridgeKind kind : bridges_.kinds()) {
            add_ports(kind);
            instances += instances_of(kind);
        }
        const bool stream = bridges_.axi().stream;
        using fmt::arg;
        top_.text = fmt::format(
            fmt::runtime(kTopText), arg("interface", stream ? "AXI4-Stream" : "AXI4"),
            arg("checker", stream ? "cubenoc_channel_checker" : "cubenoc_axi_checker"),
            arg("parameters", stream ? "" : burst_parameters()), arg("ports", declarations_),
            arg("header_bits", bridges_.layout().bits()),
            arg("payload_bits", 8 * topology_.link().flit_bytes),
            arg("endpoints", topology_.endpoints()), arg("vnets", vnets_), arg("queues", queues_),
            arg("sinks", network_.sites().size()), arg("places", places()),
            arg("used_queues", sv_literal(queues_, used_queues_)), arg("idle", idle_pins()),
            arg("vc_bits", vc_bits(design_.router)), arg("native", kNativeNetwork),
            arg("bridges", instances));
        return std::move(top_);
    }

private:
    std::string burst_parameters() const {
        std::vector<std::uint32_t> lite(ceil_div(topology_.endpoints(), 32));
        for (const CoreId endpoint : bridges_.axi().lite_subordinates) {
            write_field(lite, {index(endpoint), 1}, 1);
        }
        return fmt::format(R"(,
    parameter int PATIENCE = 100000,
    // A bit for each endpoint whose subordinate is an AXI4-Lite part.
    parameter logic [{}:0] LITE = {})",
                           topology_.endpoints() - 1, sv_literal(topology_.endpoints(), lite));
    }

    std::string places() const {
        std::vector<std::string> all;
        for (std::uint32_t number = topology_.endpoints(); number-- > 0;) {
            const CoreId endpoint{number};
            all.push_back(fmt::format("{{32'd{}, 32'd{}, 32'd{}}}", network_.first_queue(endpoint),
                                      network_.first_sink(endpoint),
                                      place_of(topology_, endpoint)));
        }
        return fmt::format("{}", fmt::join(all, ",\n    "));
    }

    /// A generate loop over all queues could pass a simulator's limit.
    std::string idle_pins() const {
        std::string text;
        for (std::uint32_t queue = 0; queue < queues_; ++queue) {
            if (read_field(used_queues_, {queue, 1}) == 0) {
                text += fmt::format(
                    "  assign offer_valid[{0}] = 1'b0;\n"
                    "  assign offer_header[{0}*HEADER_BITS+:HEADER_BITS] = '0;\n"
                    "  assign offer_payload[{0}*PAYLOAD_BITS+:PAYLOAD_BITS] = '0;\n",
                    queue);
            }
        }
        for (std::uint32_t stall = 0; stall < topology_.endpoints() * vnets_; ++stall) {
            if (read_field(used_stalls_, {stall, 1}) == 0) {
                text += fmt::format("  assign stall[{}] = 1'b0;\n", stall);
            }
        }
        return text.empty() ? "" : "\n  // No bridge drives these.\n" + text;
    }

    void add_ports(BridgeKind kind) {
        const std::uint32_t slices = bridges_.slices(kind);
        for (const AxiPin& pin : bridges_.pins(kind)) {
            top_.ports.push_back({pin.name, pin.input, slices, pin.bits,
                                  kind == kManagerBridge ? "core" : "endpoint"});
            declarations_ +=
                fmt::format(",\n    {} logic [{}*{}-1:0] {}", pin.input ? "input " : "output",
                            slices, pin.bits, pin.name);
        }
        for (std::uint32_t number = 0; number < slices; ++number) {
            if (bridges_.has(kind, CoreId{number})) {
                write_field(used_queues_,
                            {network_.first_queue(CoreId{number}) + kind.offer_vnet, 1}, 1);
                write_field(used_stalls_, {number * vnets_ + kind.arrival_vnet, 1}, 1);
            }
        }
    }

    /// The last endpoint's comes first. They differ only where sources draw their routes.
    std::vector<std::string> route_tables(BridgeKind kind) const {
        std::vector<std::string> tables;
        for (std::uint32_t number = bridges_.slices(kind); number-- > 0;) {
            tables.push_back(
                sv_literal(bridges_.routes_bits(), bridges_.routes(kind, CoreId{number})));
        }
        if (std::ranges::count(tables, tables.front()) == std::ssize(tables)) {
            tables.resize(1);
        }
        return tables;
    }

    std::string instances_of(BridgeKind kind) const {
        const SvModule module = bridges_.module(kind);
        std::vector<std::string> parameters{".CHECKED(CHECKED)"};
        if (kind != kStreamBridge) {
            parameters.emplace_back(".PATIENCE(PATIENCE)");
        }
        if (kind == kSubordinateBridge) {
            parameters.emplace_back(".LITE(LITE[e])");
        }
        for (const SvParameter& parameter : module.parameters) {
            parameters.push_back(fmt::format(".{}({})", parameter.name, parameter.value));
        }
        const std::vector<AxiPin> pins = bridges_.pins(kind);
        std::string ties;
        for (const AxiPin& pin : pins) {
            ties += pin.input
                        ? fmt::format("      wire unused_{} = ^{};\n", pin.name, pin_slice(pin))
                        : fmt::format("      assign {} = '0;\n", pin_slice(pin));
        }
        const std::vector<std::string> tables = route_tables(kind);
        const HeaderLayout& layout = bridges_.layout();
        using fmt::arg;
        return fmt::format(fmt::runtime(kBridgesText),
                           arg("whose", tables.size() == 1 ? "all these bridges"
                                                           : "each bridge, the last one first"),
                           arg("upper", kind.offer_vnet == 0 ? "FORWARD" : "BACKWARD"),
                           arg("tables", tables.size()), arg("routes_bits", bridges_.routes_bits()),
                           arg("routes", fmt::join(tables, ",\n    ")),
                           arg("slices", bridges_.slices(kind)), arg("name", kind.name),
                           arg("offer_vnet", kind.offer_vnet),
                           arg("arrival_vnet", kind.arrival_vnet), arg("module", module.name),
                           arg("parameters", fmt::join(parameters, ",\n          ")),
                           arg("number_bits", bridges_.number_bits()),
                           arg("vnet_field", header_field(layout.field<&Header::vnet>())),
                           arg("core_field", header_field(layout.field<&Header::core>())),
                           arg("connections", slice_connections(pins)), arg("ties", ties));
    }

    const Bridges& bridges_;
    const Design& design_;
    const Topology& topology_;
    NetworkPins network_;
    unsigned vnets_;
    std::uint32_t queues_;
    std::vector<std::uint32_t> used_queues_;
    std::vector<std::uint32_t> used_stalls_;
    std::string declarations_;
    Top top_;
};

}  // namespace

std::string slice_connections(std::span<const AxiPin> pins, std::size_t cut) {
    std::string text;
    for (const AxiPin& pin : pins) {
        text += fmt::format(",\n          .{}({})", pin.name.substr(cut), pin_slice(pin));
    }
    return text;
}

Top axi_top(const Bridges& bridges) { return AxiTopWriter(bridges).write(); }

}  // namespace cubenoc
