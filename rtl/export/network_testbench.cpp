#include "rtl/export/network_testbench.hpp"

#include <cubenoc/fabric.hpp>
#include <cubenoc/random.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/arithmetic.hpp"
#include "hw/base/require.hpp"
#include "hw/topology/endpoints.hpp"
#include "rtl/export/network_pins.hpp"
#include "rtl/export/parameters.hpp"
#include "rtl/export/random_message.hpp"
#include "rtl/export/tree_exercise.hpp"

namespace cubenoc {
namespace {

constexpr std::uint32_t kTestMessages = 512;
constexpr std::uint32_t kMostRounds = 32;
/// cubenoc_exerciser keeps a bit for each flit of a message.
constexpr std::uint32_t kMostTestFlits = 48;
/// Longer than any link and turnaround can keep all flits still.
constexpr Cycle kStuckCycles = Cycle{8} * kMaxLatencyCycles;

/// One record of cubenoc_exerciser's `messages_i`.
struct TestMessage {
    Header header;
    std::uint32_t queue = 0;
    std::uint32_t sink = 0;
    std::uint32_t flits = 0;
    Cycle due = 0;
};

/// The messages of each endpoint, and the most flits of one.
std::uint32_t rounds_for(const Topology& topology) {
    return std::clamp(kTestMessages / topology.endpoints(), 1U, kMostRounds);
}
std::uint32_t most_test_flits(const Design& design) {
    return std::min(2 * design.packet_flits + 1, kMostTestFlits);
}

std::uint32_t within_bits(std::uint32_t count, BitField field) {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(count, std::uint64_t{1} << field.bits));
}

/// Sends `rounds` messages from each endpoint through the model, and records when each is
/// delivered. Those on trees follow them.
class ReferenceRun final : public Observer {
public:
    ReferenceRun(const Design& design, std::uint32_t rounds) : fabric_(design), rounds_(rounds) {
        fabric_.attach(*this);
        fabric_.stall_sinks(
            [vnets = core_vnets(design.router)](CoreId core, unsigned vnet, Cycle now) {
                return (now + 7 * (Cycle{index(core)} * vnets + vnet)) % 23 < 6;
            });
    }

    const std::vector<InterfaceSite>& sites() const { return pins_.sites(); }

    const TreeExercise& trees() const { return trees_; }

    std::vector<TestMessage> run(std::uint32_t most_flits, const TestbenchOptions& options) {
        const Design& design = fabric_.design();
        // At a shared port, the number of arrivals from a tree depends on their cycles.
        const bool tests_trees = design.trees && (options.timed || !design.topology->node().shared);
        if (tests_trees) {
            trees_.watch(fabric_, options.timed);
        }
        Random random(options.seed);
        for (std::uint32_t core = 0; core < design.topology->endpoints(); ++core) {
            for (std::uint32_t round = 0; round < rounds_; ++round) {
                Message message = draw_message(design, CoreId{core}, most_flits, random);
                message.id = round;
                fabric_.send(message);
            }
        }
        if (tests_trees) {
            const auto first = static_cast<std::uint32_t>(messages_.size());
            for (const Message& message :
                 trees_.messages(design, first, most_flits, options.seed)) {
                fabric_.send(message);
                record(message);
            }
        }
        drain();
        return std::move(messages_);
    }

private:
    void on_sent(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) override {
        if (message.tree == kNoTree) {
            record(message);
        }
    }

    void record(const Message& message) {
        const Design& design = fabric_.design();
        const Topology& topology = *design.topology;
        const auto [site, queue] = pins_.entry(message);
        messages_.push_back(
            {.header = first_header(design, message),
             .queue = queue,
             .sink = sites()[site].port ? pins_.first_sink(message.destination) : site,
             .flits =
                 static_cast<std::uint32_t>(flits_for(message.bytes, topology.link().flit_bytes))});
    }

    void on_delivered(const Message& message, MessageSlot /*slot*/, Cycle now) override {
        if (message.tree == kNoTree) {
            messages_[std::size_t{index(message.source)} * rounds_ + message.id].due = now;
        }
    }

    void drain() {
        Cycle last_move = 0;
        // A multicast may still be on its way back to its source's shared port.
        while (fabric_.messages_in_flight() != 0 || !fabric_.idle()) {
            const FlitCounts before = fabric_.flits();
            fabric_.step();
            const FlitCounts after = fabric_.flits();
            if (after.switched != before.switched || after.delivered != before.delivered) {
                last_move = fabric_.now();
            } else if (fabric_.now() - last_move > kStuckCycles) {
                refuse("this network deadlocks under the testbench's messages, in cycle {}",
                       last_move);
            }
        }
    }

    TreeExercise trees_;
    Fabric fabric_;
    NetworkPins pins_{fabric_.design()};
    std::uint32_t rounds_;
    std::vector<TestMessage> messages_;
};

std::string message_records(const std::vector<TestMessage>& messages, const HeaderLayout& layout) {
    std::vector<std::string> records;
    std::vector<std::uint32_t> words(ceil_div(layout.bits(), 32));
    for (const TestMessage& message : messages) {
        layout.pack(message.header, words);
        records.push_back(fmt::format("{{{}, 32'd{}, 32'd{}, 32'd{}, 32'd{}}}",
                                      sv_literal(layout.bits(), words), message.queue, message.sink,
                                      message.flits, message.due));
    }
    return fmt::format("{}", fmt::join(records.rbegin(), records.rend(), ",\n    "));
}

std::string memory_sinks(const Topology& topology, const std::vector<InterfaceSite>& sites) {
    if (topology.memories() == 0) {
        return "'0";
    }
    std::vector<std::uint32_t> words(ceil_div(sites.size(), 32));
    for (unsigned sink = 0; sink < sites.size(); ++sink) {
        write_field(words, {sink, 1}, is_memory(topology, sites[sink].first_core) ? 1 : 0);
    }
    return sv_literal(sites.size(), words);
}

constexpr std::string_view kTestbenchText =
    R"(// Tests cubenoc_network, and prints PASS or FAIL. `cubenoc export` wrote it.
module cubenoc_network_tb;

  localparam int HEADER_BITS = {header_bits};
  localparam int PAYLOAD_BITS = {payload_bits};
  localparam int QUEUES = {queues};
  localparam int SINKS = {sinks};
  localparam int STALLS = {stalls};

  // Header, queue, first sink, flits and cycle of delivery; the last message comes first.
  wire [{messages}*(HEADER_BITS+4*32)-1:0] messages = {{
    {records}
  }};

  logic [QUEUES-1:0] offer_valid, offer_taken;
  logic [QUEUES*HEADER_BITS-1:0] offer_header;
  logic [QUEUES*PAYLOAD_BITS-1:0] offer_payload;
  logic [STALLS-1:0] stall;
  logic [SINKS-1:0] arrival_valid;
  logic [SINKS*{vc_bits}-1:0] arrival_vc;
  logic [SINKS*HEADER_BITS-1:0] arrival_header;
  logic [SINKS*PAYLOAD_BITS-1:0] arrival_payload;

{clock}
  cubenoc_network u_network (
      .clk_i(clk), .rst_ni(rst_n), .stall_i(stall),
      .offer_valid_i(offer_valid), .offer_header_i(offer_header),
      .offer_payload_i(offer_payload), .offer_taken_o(offer_taken),
      .arrival_valid_o(arrival_valid), .arrival_vc_o(arrival_vc),
      .arrival_header_o(arrival_header), .arrival_payload_o(arrival_payload)
  );

  cubenoc_exerciser #(
      .HEADER_BITS(HEADER_BITS), .PAYLOAD_BITS(PAYLOAD_BITS),
      .QUEUES(QUEUES), .SINKS(SINKS), .STALLS(STALLS), .CORES({cores}), .CORE_PORTS({core_ports}),
      .SOURCE_BITS({source_bits}), .MESSAGE_BITS({message_bits}), .OFFSET_BITS({offset_bits}),
      .ROUNDS({rounds}), .LAST_CYCLE({last_cycle}), .TIMED(1'b{timed:d}),
      .MEMORY_SINKS({memory_sinks}), .VC_BITS({vc_bits}), .FIRST_TREE_VC({first_tree_vc}),
      .TREE_MESSAGES({tree_messages}), .TREE_FLITS({tree_flits}), .TREE_CHECKSUM(32'h{tree_checksum:08x})
  ) u_exerciser (
      .clk_i(clk), .rst_ni(rst_n), .messages_i(messages), .stall_o(stall),
      .offer_valid_o(offer_valid), .offer_header_o(offer_header),
      .offer_payload_o(offer_payload), .offer_taken_i(offer_taken),
      .arrival_valid_i(arrival_valid), .arrival_header_i(arrival_header),
      .arrival_payload_i(arrival_payload), .arrival_vc_i(arrival_vc)
  );

endmodule
)";

}  // namespace

std::string clock_and_reset(unsigned reset_cycles) {
    return fmt::format(R"(  logic clk, rst_n;

  // The reset lasts as long as in co-simulation.
  initial begin
    clk   = 1'b0;
    rst_n = 1'b0;
    repeat (2 * {}) #1 clk = !clk;
    rst_n = 1'b1;
    forever #1 clk = !clk;
  end
)",
                       reset_cycles);
}

void record_random_messages(const Design& design, std::uint64_t seed, Stimulus& stimulus) {
    const std::uint32_t endpoints = design.topology->endpoints();
    Fabric fabric(design);
    stimulus.record(fabric);
    Random random(seed);
    for (std::uint32_t id = 0; id < rounds_for(*design.topology) * endpoints; ++id) {
        Message message =
            draw_message(design, CoreId{id % endpoints}, most_test_flits(design), random);
        message.id = id;
        // Many routers have no way back to the port by which a packet came.
        if (message.destination != message.source || endpoints == 1) {
            fabric.send(message);
        }
    }
    stimulus.finish();
}

NetworkTestbench network_testbench(const Design& design, const HeaderLayout& layout,
                                   const TestbenchOptions& options) {
    const Topology& topology = *design.topology;
    const BitField message_field = layout.field<&Header::message>();
    const BitField offset_field = layout.field<&Header::offset>();
    const unsigned vnets = core_vnets(design.router);
    const std::uint32_t rounds = within_bits(rounds_for(topology), message_field);
    const std::uint32_t most_flits = within_bits(most_test_flits(design), offset_field);

    ReferenceRun reference(design, rounds);
    const std::vector<TestMessage> messages = reference.run(most_flits, options);
    const TreeExercise& trees = reference.trees();
    const std::size_t unicasts = std::size_t{rounds} * topology.endpoints();
    NetworkTestbench testbench{
        .messages = messages.size(), .flits = trees.flits(), .last_cycle = trees.last_cycle()};
    for (const TestMessage& message : std::span(messages).first(unicasts)) {
        testbench.flits += message.flits;
        testbench.last_cycle = std::max(testbench.last_cycle, message.due);
    }
    const InterfaceSite& last = reference.sites().back();
    using fmt::arg;
    testbench.text = fmt::format(
        fmt::runtime(kTestbenchText), arg("header_bits", layout.bits()),
        arg("payload_bits", 8 * topology.link().flit_bytes),
        arg("queues", last.first_queue + last.parameters.cores * vnets),
        arg("sinks", reference.sites().size()), arg("stalls", topology.endpoints() * vnets),
        arg("messages", messages.size()), arg("records", message_records(messages, layout)),
        arg("vc_bits", vc_bits(design.router)), arg("cores", topology.endpoints()),
        arg("core_ports", topology.node().ports),
        arg("source_bits", layout.field<&Header::source>().bits),
        arg("message_bits", message_field.bits), arg("offset_bits", offset_field.bits),
        arg("clock", clock_and_reset(options.reset_cycles)), arg("rounds", rounds),
        arg("last_cycle", testbench.last_cycle), arg("timed", options.timed),
        arg("memory_sinks", memory_sinks(topology, reference.sites())),
        arg("first_tree_vc", unicast_vcs(design.router)),
        arg("tree_messages", messages.size() - unicasts), arg("tree_flits", trees.flits()),
        arg("tree_checksum", trees.checksum()));
    return testbench;
}

}  // namespace cubenoc
