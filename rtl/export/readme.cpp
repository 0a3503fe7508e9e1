#include "rtl/export/readme.hpp"

#include <fmt/format.h>

#include "hw/topology/address.hpp"
#include "hw/topology/endpoints.hpp"
#include "io/words.hpp"
#include "rtl/export/network_pins.hpp"

namespace cubenoc {
namespace {

constexpr std::string_view kOpeningText = R"(# cubenoc_network

This folder holds a network on chip as synthesisable SystemVerilog: a {description}.
It has {endpoints}. An *endpoint* is a place to attach your logic: a core, which can start traffic, or a memory's controller. The top module is `cubenoc_network`.

| File | Holds |
|---|---|
| `network.f` | The files of the network, in the order of compilation |
| `testbench.f` | Those files and a testbench, which prints PASS or FAIL |
| `cubenoc_network.sdc` | Timing constraints for a clock period of {period} ns |
| `cubenoc_network.core` | The same files for FuseSoC, with the targets `lint`, `sim` and `synth` |
| `config.toml`, `result.json` | The settings that make this folder again, and this page's tables for scripts |

```sh
verilator --binary --assert{own} -j 0 -f testbench.f --top-module cubenoc_network_tb && obj_dir/Vcubenoc_network_tb
iverilog -g2012 -s cubenoc_network_tb -f testbench.f && ./a.out
```

Define `SYNTHESIS` to leave out the assertions.{memory}

## Clock and reset

Everything runs on the rising edge of `clk_i`. The reset `rst_ni` is active low and {reset}

## Ports

Each port is a vector of equal slices, with slice 0 lowest.

| Port | Direction | Bits of a slice | Slices |
|---|---|---|---|
)";

constexpr std::string_view kMemoryText =
    R"( The library's buffers keep their data in `cubenoc_memory`.
To use your SRAM, replace `sv/cubenoc_memory.sv`, whose opening comment gives the timing.)";

constexpr std::string_view kNativeText = R"(
A core offers the next flit of each virtual network at a *queue*, and sets `last` in the header of a message's last flit.
`offer_taken_o` says that the flit leaves in this cycle. The network sets `head`, `tail` and `offset`.
Flits arrive at a *sink*, unless the core raises its bit of `stall_i` for their virtual network. Packets of different VCs can interleave there.
)";

constexpr std::string_view kDirectText = R"(
A *sink* is one port of a core, and has a slice in both directions. A flit moves in a cycle in which it is valid and the ready bit of its VC is high.
)";

constexpr std::string_view kBurstText = R"(
Connect a core's AXI4 manager to its slice of `s_axi_*`, and a subordinate to an endpoint's slice of `m_axi_*`. Tie the inputs of a slice that you do not use to 0.

- A manager can have {outstanding} reads and {outstanding} writes open. An address outside the map gets DECERR.{too_long}
- Reads with one ID return in order, and so do writes. Read data of different IDs can interleave. A read is not ordered with a write until the write has its response.
- A write leaves its bridge only once it has WLAST. Reads and writes for one subordinate share one way, so a read can wait for the length of a write.
- A subordinate sees addresses relative to the base of their region. Its IDs have the manager's number above the manager's ID of {id_bits}, and it must return them whole.
- All other signals pass unchanged, so exclusive access works if the subordinate supports it.
- For an AXI4-Lite manager, tie `len` to 0, `size` to {size}, `burst` to 1, `wlast` to 1 and the other inputs that it lacks to 0.
- For an AXI4-Lite subordinate, set its endpoint's bit in the top's parameter `LITE`, and tie the inputs that it lacks to 0. Its bridge then splits bursts, and keeps the IDs.
- Every part must have the ports' data width, which cubenoc's key `axi.data_bits` sets. AXI4-Lite parts have 32 or 64 bits.
- In simulation, set the top's parameter `CHECKED` to 1, and a broken rule of AXI on any port ends the run with `$fatal`. A VALID that is owed must then come within `PATIENCE` cycles of a low READY; 0 turns that rule off.

## Address map

| First address | Last address | Subordinate |
|---|---|---|
)";

constexpr std::string_view kStreamText = R"(
An endpoint sends on its slice of `s_axis_*`, with the receiver's number in TDEST, and receives on its slice of `m_axis_*`.

- Beats from one endpoint to another keep their order. At the receiver, TID has the sender's number above the sender's ID of {id_bits}.
- Beats wait at the sender until TLAST comes, TDEST or TID changes, or the {burst_beats}-beat limit is reached. Frames of different senders interleave only at those places.
- A beat whose TDEST is no endpoint is dropped, and `s_axis_decerr` is high in the next cycle.
- Set the top's parameter `CHECKED` to 1 to check the handshakes in simulation.
)";

std::string usage_section(const ReadmeFacts& facts) {
    if (facts.bridges == nullptr) {
        return std::string(facts.sources.pins.direct() ? kDirectText : kNativeText);
    }
    const AxiParameters& axi = facts.bridges->axi();
    using fmt::arg;
    std::string text = fmt::format(
        fmt::runtime(axi.stream ? kStreamText : kBurstText), arg("outstanding", axi.outstanding),
        arg("too_long", axi.burst_beats < AxiParameters().burst_beats
                            ? fmt::format(" A burst of more than {} gets SLVERR.",
                                          counted(axi.burst_beats, "beat"))
                            : ""),
        arg("burst_beats", axi.burst_beats), arg("id_bits", counted(axi.id_bits, "bit")),
        arg("size", ceil_log(2, axi.beat_bytes())));
    for (const AxiRegion& region : axi.map) {
        text += fmt::format("| {1:#0{0}x} | {2:#0{0}x} | Endpoint {3}{4} |\n",
                            2 + ceil_div(axi.address_bits, 4), region.base,
                            region.base + (region.bytes - 1), index(region.target),
                            axi.lite_subordinates.contains(region.target) ? ", AXI4-Lite" : "");
    }
    return text;
}

std::string endpoints_section(const ReadmeFacts& facts) {
    const Topology& topology = *facts.design.topology;
    const NetworkPins pins(facts.design);
    const bool native = facts.bridges == nullptr;
    const bool has_header = native && !facts.sources.pins.format;
    const bool has_queues = native && !facts.sources.pins.direct();
    std::string text = "\n## Endpoints\n\n";
    text += has_header ? "A flit for an endpoint has that endpoint's `destination` and `core` in "
                         "its header.\n\n"
                       : "";
    for (std::uint32_t number = 0; number < topology.endpoints(); ++number) {
        const CoreId endpoint{number};
        const RouterId router = topology.router_of(endpoint);
        std::string titles = "| Number |";
        std::string rule = "|---|";
        std::string row = fmt::format("| {} |", number);
        const auto add = [&](bool shown, const char* title, const auto& value) {
            titles += shown ? fmt::format(" {} |", title) : "";
            rule += shown ? "---|" : "";
            row += shown ? fmt::format(" {} |", value) : "";
        };
        add(true, "Endpoint", endpoint_name(topology, endpoint));
        add(true, "Router", topology.name(router));
        add(has_header, "`destination`", router_address(cube_of(topology), router));
        add(has_header, "`core`", place_of(topology, endpoint));
        add(has_queues, "First queue", pins.first_queue(endpoint));
        add(native, "First sink", pins.first_sink(endpoint));
        text += number == 0 ? fmt::format("{}\n{}\n{}\n", titles, rule, row) : row + '\n';
    }
    return text;
}

std::string own_flit_section(const FlitFormat& format) {
    std::string text = fmt::format(
        "\n## Flit\n\nA flit is one word of {} bits, in the routers' own format. Its other bits "
        "are "
        "payload.\n\n| Field | Lowest bit | Bits | In |\n|---|---|---|---|\n",
        format.bits);
    for (const FlitField& field : format.fields) {
        text += fmt::format("| `{}` | {} | {} | {} |\n", field.name, field.place.lsb,
                            field.place.bits, field.heads_only ? "Heads" : "All flits");
    }
    return text;
}

std::string header_section(const ReadmeFacts& facts) {
    static const std::map<std::string_view, std::string_view> kMeanings{
        {"head", "The first flit of a packet"},
        {"tail", "The last flit of a packet"},
        {"last", "The last flit of a message"},
        {"phase", "1 once the packet has passed `intermediate`; 0 at the source"},
        {"core", "The receiver's place at its router"},
        {"eject", "0 for any port of the receiver, else the port's number plus 1"},
        {"vc_class", "The routers' class of VCs; 0 at the source"},
        {"destination", "The address of the receiver's router"},
        {"ties", "For each dimension, which way to go where both are as short"},
        {"intermediate", "The address of a router to pass on the way"},
        {"route", "The hops of a source route"},
        {"vnet", "The virtual network"},
        {"operation", "On a tree: 0 multicast, 1 sum, 2 minimum, 3 maximum"},
        {"source", "The sender's number"},
        {"message", "The message's number at its sender"},
        {"offset", "The flit's number within its message"},
        {"sideband", "What the bridges send beside the payload: strobes, IDs and responses"}};
    std::string text = fmt::format(
        "\n## Header\n\nEach flit has {} bits of payload, and a header of {} bits{}.\n\n"
        "| Field | Lowest bit | Bits | Meaning |\n|---|---|---|---|\n",
        8 * facts.design.topology->link().flit_bytes, facts.layout.bits(),
        facts.bridges != nullptr ? ", which the bridges write and read" : "");
    facts.layout.for_each_place([&](const char* name, BitField field) {
        if (field.bits > 0) {
            text += fmt::format("| `{}` | {} | {} | {} |\n", name, field.lsb, field.bits,
                                kMeanings.at(name));
        }
    });
    return text;
}

}  // namespace

std::string export_readme(const ReadmeFacts& facts) {
    const Topology& topology = *facts.design.topology;
    using fmt::arg;
    std::string text(kReadmeMark);
    text += fmt::format(
        fmt::runtime(kOpeningText), arg("description", topology.graph().description),
        arg("endpoints", counted(topology.endpoints(), "endpoint")),
        arg("period", facts.delivery.period_ns),
        arg("own", facts.sources.own.empty() ? "" : " -Wno-fatal"),
        arg("memory", facts.sources.tree.texts.contains("sv/cubenoc_memory.sv") ? kMemoryText : ""),
        arg("reset", facts.delivery.asynchronous_reset
                         ? "asynchronous. It acts at once, and must rise in step with the clock."
                         : "synchronous. One rising edge resets the library's modules."));
    for (const TopPort& port : facts.ports) {
        text += fmt::format("| `{}` | {} | {} | {}, one for each {} |\n", port.name,
                            port.input ? "Input" : "Output", port.bits, port.slices, port.slice_of);
    }
    text += usage_section(facts) + endpoints_section(facts);
    const std::optional<FlitFormat>& format = facts.sources.pins.format;
    return text + (format ? own_flit_section(*format) : header_section(facts));
}

}  // namespace cubenoc
