#include "rtl/axi/axi_testbench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/design/transit.hpp"
#include "rtl/axi/axi_top.hpp"
#include "rtl/axi/test_pages.hpp"
#include "rtl/export/network_sources.hpp"
#include "rtl/export/network_testbench.hpp"
#include "rtl/tools/shipped.hpp"

namespace cubenoc {
namespace {

constexpr std::string_view kBenchText =
    R"(// Tests cubenoc_network at its AXI ports, and prints PASS or FAIL. `cubenoc export` wrote it.
// +seed=N draws other traffic, and +transactions=N sets how much each port sends.
module cubenoc_network_tb;

  localparam int ENDPOINTS = {endpoints};
  // For so long all pins can be still while the network works.
  localparam int PATIENCE = {patience};

{clock}
  int seed, transactions, cycle_q, still_q;
  wire moves;
{wires}
  initial begin
    if (!$value$plusargs("seed=%d", seed)) seed = {seed};
    if (!$value$plusargs("transactions=%d", transactions)) transactions = {transactions};
  end

  cubenoc_network #({parameters}) u_network (.clk_i(clk), .rst_ni(rst_n), .*);

  assign moves = {moves};

  always @(posedge clk) begin
    if (!rst_n) begin
      {{cycle_q, still_q}} <= '0;
    end else begin
      cycle_q <= cycle_q + 1;
      still_q <= moves ? 0 : still_q + 1;
      if (still_q == 2 * PATIENCE) $fatal(1, "FAIL: no channel has moved since cycle %0d", cycle_q - still_q);
    end
  end
{parts}
endmodule
)";

constexpr std::string_view kBurstPartsText = R"(
  localparam int MANAGERS = {managers};
  localparam int LANES = {lanes};
  localparam int POINTS = 6 * ($clog2(LANES) + 1) * LANES;
  // By manager and by subordinate, the last one first: its number of pages and, above that, their list.
  localparam int MANAGER_BITS = 32 + {manager_pages} * 96;
  localparam int SUBORDINATE_BITS = 32 + {subordinate_pages} * 96;
  wire [MANAGERS*MANAGER_BITS-1:0] manager_pages = {{
    {manager_lists}
  }};
  wire [ENDPOINTS*SUBORDINATE_BITS-1:0] subordinate_pages = {{
    {subordinate_lists}
  }};
  // The first three kinds take turns among the AXI4 subordinates that have pages.
  wire [ENDPOINTS*2-1:0] kinds = {{{kinds}}};

  wire [MANAGERS*32-1:0] completed;
  wire [MANAGERS*POINTS-1:0] covered;
  wire [ENDPOINTS*32-1:0] reordered;
  logic hold_r_q;
  int held_q;

  for (genvar e = 0; e < MANAGERS; e++) begin : g_manager
    wire [31:0] number = e;

    cubenoc_test_manager #({widths}, .BURST_BEATS({burst_beats}), .PAGES({manager_pages})) u_manager (
          .clk_i(clk), .rst_ni(rst_n), .number_i(32'(e)), .seed_i(seed),
          .transactions_i(number < {active} ? transactions : 0), .pages_i(manager_pages[e*MANAGER_BITS+:32]),
          .page_list_i(manager_pages[e*MANAGER_BITS+32+:MANAGER_BITS-32]), .hold_r_i(number == 0 && hold_r_q),
          .completed_o(completed[e*32+:32]), .covered_o(covered[e*POINTS+:POINTS]){manager_pins}
    );
  end

  for (genvar e = 0; e < ENDPOINTS; e++) begin : g_subordinate
    cubenoc_test_subordinate #({widths}, .WIDE_ID_BITS({wide_id_bits}), .PAGES({subordinate_pages})) u_subordinate (
          .clk_i(clk), .rst_ni(rst_n), .number_i(32'(e)), .kind_i(32'(kinds[e*2+:2])), .seed_i(seed),
          .pages_i(subordinate_pages[e*SUBORDINATE_BITS+:32]),
          .page_list_i(subordinate_pages[e*SUBORDINATE_BITS+32+:SUBORDINATE_BITS-32]),
          .reordered_o(reordered[e*32+:32]){subordinate_pins}
    );
  end

  task automatic report(input int total);
    logic [POINTS-1:0] any;
    int points, passed;
    any = '0;
    {{points, passed}} = '0;
    for (int e = 0; e < MANAGERS; e++) any = any | covered[e*POINTS+:POINTS];
    for (int p = 0; p < POINTS; p++) points = points + 32'(any[p]);
    for (int e = 0; e < ENDPOINTS; e++) passed = passed + reordered[e*32+:32];
    $display("PASS: %0d transactions in %0d cycles, all as in the reference memory", total, cycle_q);
    $display("They had %0d of the {legal_points} combinations of direction, burst type, size and alignment.", points);
    $display("%0d responses passed older requests, and manager 0 held up R for %0d cycles.", passed, held_q);
    $finish;
  endtask

  // Manager 0 takes no read data until the others have done half of their work.
  always @(posedge clk) begin : tally
    int others;
    others = 0;
    for (int e = 1; e < MANAGERS; e++) others = others + completed[e*32+:32];
    hold_r_q <= others < ({active} - 1) * transactions / 2;
    held_q <= cycle_q == 0 ? 0 : held_q + 32'(hold_r_q && s_axi_rvalid[0]);
    if (cycle_q > 0 && others + completed[0+:32] == {active} * transactions) report({active} * transactions);
  end
)";

constexpr std::string_view kStreamPartsText = R"(
  wire [ENDPOINTS*32-1:0] sent, received;

  for (genvar e = 0; e < ENDPOINTS; e++) begin : g_endpoint
    cubenoc_test_streams #({widths}, .BURST_BEATS({burst_beats}), .ENDPOINTS(ENDPOINTS)) u_streams (
          .clk_i(clk), .rst_ni(rst_n), .number_i(32'(e)), .seed_i(seed), .frames_i(transactions),
          .sent_o(sent[e*32+:32]), .received_o(received[e*32+:32]){pins}
    );
  end

  always @(posedge clk) begin : tally
    int total;
    total = 0;
    for (int e = 0; e < ENDPOINTS; e++) total = total + sent[e*32+:32] + received[e*32+:32];
    if (cycle_q > 0 && total == 2 * ENDPOINTS * transactions) begin
      $display("PASS: %0d frames in %0d cycles, all intact and in order", total / 2, cycle_q);
      $finish;
    end
  end
)";

std::size_t longest_list(const std::vector<TestPages>& lists) {
    return std::max<std::size_t>(1, std::ranges::max(lists, {}, &TestPages::size).size());
}

std::string page_lists(const std::vector<TestPages>& lists) {
    std::vector<std::string> records;
    for (const TestPages& pages : lists) {
        std::string record = fmt::format("32'd{}}}", pages.size());
        for (std::size_t place = 0; place < longest_list(lists); ++place) {
            const TestPage page = place < pages.size() ? pages[place] : TestPage();
            record.insert(0, fmt::format("64'h{:x}, 32'd{}, ", page.address, page.key));
        }
        records.push_back('{' + record);
    }
    return fmt::format("{}", fmt::join(records.rbegin(), records.rend(), ",\n    "));
}

std::string subordinate_kinds(const std::vector<TestPages>& lists, const AxiParameters& axi) {
    constexpr unsigned kLite = 3;
    std::vector<std::string> kinds;
    kinds.reserve(lists.size());
    unsigned used = 0;
    for (const TestPages& pages : lists) {
        const bool lite = axi.lite_subordinates.contains(static_cast<CoreId>(kinds.size()));
        kinds.push_back(fmt::format("2'd{}", lite || pages.empty() ? kLite : used++ % kLite));
    }
    return fmt::format("{}", fmt::join(kinds.rbegin(), kinds.rend(), ", "));
}

/// In each direction, FIXED and INCR may begin at any lane, and WRAP at a multiple of its size.
unsigned legal_points(const AxiParameters& axi) {
    const unsigned lanes = axi.beat_bytes();
    const unsigned wrapping = axi.burst_beats > 1 ? 2 * lanes - 1 : 0;
    return 2 * (2 * (ceil_log(2, lanes) + 1) * lanes + wrapping);
}

std::string test_widths(const AxiParameters& axi) {
    return fmt::format(".DATA_BITS({}), .ID_BITS({}), .USER_BITS({})", axi.data_bits, axi.id_bits,
                       axi.user_bits);
}

std::string burst_parts(const Bridges& bridges, std::uint64_t seed) {
    constexpr std::size_t kPrefix = std::string_view("s_axi_").size();
    const AxiParameters& axi = bridges.axi();
    const TestMap map = test_map(bridges, seed);
    using fmt::arg;
    return fmt::format(
        fmt::runtime(kBurstPartsText), arg("managers", map.managers.size()),
        arg("active", map.active_managers()), arg("lanes", axi.beat_bytes()),
        arg("manager_pages", longest_list(map.managers)),
        arg("subordinate_pages", longest_list(map.subordinates)),
        arg("manager_lists", page_lists(map.managers)),
        arg("subordinate_lists", page_lists(map.subordinates)),
        arg("kinds", subordinate_kinds(map.subordinates, axi)),
        arg("widths", fmt::format("{}, .ADDRESS_BITS({})", test_widths(axi), axi.address_bits)),
        arg("burst_beats", axi.burst_beats),
        arg("wide_id_bits", axi.id_bits + bridges.number_bits()),
        arg("manager_pins", slice_connections(bridges.pins(kManagerBridge), kPrefix)),
        arg("subordinate_pins", slice_connections(bridges.pins(kSubordinateBridge), kPrefix)),
        arg("legal_points", legal_points(axi)));
}

std::string stream_parts(const Bridges& bridges) {
    using fmt::arg;
    return fmt::format(fmt::runtime(kStreamPartsText), arg("widths", test_widths(bridges.axi())),
                       arg("burst_beats", bridges.axi().burst_beats),
                       arg("pins", slice_connections(bridges.pins(kStreamBridge))));
}

/// A request may wait behind the longest packets of all other endpoints, on the slowest link.
std::uint64_t bench_patience(const Design& design) {
    constexpr std::uint64_t kLeast = 10000;
    constexpr std::uint64_t kMost = 1U << 29U;
    return std::clamp(longest_transit(design) * design.packet_flits * design.topology->endpoints(),
                      kLeast, kMost);
}

}  // namespace

std::uint32_t test_transactions(const Bridges& bridges) {
    constexpr std::uint32_t kInAll = 512;
    return std::clamp(kInAll / bridges.slices(bridges.kinds().front()), 8U, 128U);
}

std::vector<std::pair<std::string, std::string>> axi_testbench(const Bridges& bridges,
                                                               std::uint64_t seed,
                                                               unsigned reset_cycles) {
    const bool stream = bridges.axi().stream;
    std::string wires;
    std::vector<std::string> handshakes;
    for (const BridgeKind kind : bridges.kinds()) {
        for (const AxiPin& pin : bridges.pins(kind)) {
            wires +=
                fmt::format("  wire [{}*{}-1:0] {};\n", bridges.slices(kind), pin.bits, pin.name);
            if (pin.name.ends_with("valid")) {
                handshakes.push_back(fmt::format("({0}valid & {0}ready) != '0",
                                                 pin.name.substr(0, pin.name.rfind('v'))));
            }
        }
    }
    std::vector<std::pair<std::string, std::string>> files;
    for (const char* const part :
         stream ? std::vector{"pkg", "streams"} : std::vector{"pkg", "manager", "subordinate"}) {
        const std::string name = fmt::format("cubenoc_test_{}.sv", part);
        files.emplace_back(name, shipped_text("axi/bench/" + name));
        // So that no simulator needs a path for included files.
        replace_all(files.back().second, "  `include \"cubenoc_test_draws.svh\"\n",
                    shipped_text("axi/bench/cubenoc_test_draws.svh"));
    }
    using fmt::arg;
    files.emplace_back(
        "cubenoc_network_tb.sv",
        fmt::format(
            fmt::runtime(kBenchText), arg("endpoints", bridges.design().topology->endpoints()),
            arg("patience", bench_patience(bridges.design())),
            arg("clock", clock_and_reset(reset_cycles)), arg("wires", wires),
            arg("seed", seed % (1U << 31U)), arg("transactions", test_transactions(bridges)),
            arg("parameters", stream ? ".CHECKED(1'b1)" : ".CHECKED(1'b1), .PATIENCE(PATIENCE)"),
            arg("moves", fmt::join(handshakes, " ||\n      ")),
            arg("parts", stream ? stream_parts(bridges) : burst_parts(bridges, seed))));
    return files;
}

}  // namespace cubenoc
