#include "rtl/export/delivery.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cubenoc {
namespace {

constexpr std::string_view kConstraintsText =
    R"(# Timing constraints for cubenoc_network. `cubenoc export` wrote them.
create_clock -name clk -period {period} [get_ports clk_i]

# The logic outside has 30% of a cycle before each input, and 30% after each output.
# {reset}
set_input_delay -clock clk {delay:g} [get_ports {{
    rst_ni{inputs}
}}]
set_output_delay -clock clk {delay:g} [all_outputs]
)";

constexpr std::string_view kCoreText = R"(CAPI=2:
name: "::cubenoc_network:0"
description: A network on chip that `cubenoc export` wrote

filesets:
  rtl:
    file_type: systemVerilogSource
    files:{network}
  testbench:
    file_type: systemVerilogSource
    files:{testbench}
  constraints:
    file_type: SDC
    files:
      - cubenoc_network.sdc

targets:
  default:
    filesets: [rtl]
  lint:
    default_tool: verilator
    filesets: [rtl]
    toplevel: cubenoc_network
    tools:
      verilator:
        mode: lint-only
        verilator_options: [-Wall]
  sim:
    default_tool: icarus
    filesets: [rtl, testbench]
    toplevel: cubenoc_network_tb
    tools:
      icarus:
        iverilog_options: [-g2012]
  synth:
    filesets: [rtl, constraints]
    toplevel: cubenoc_network
)";

constexpr std::string_view kTimescaleWaiver = R"(
// Without this, Verilator would refuse a testbench that has no timescale of its own.
`ifdef VERILATOR
`verilator_config
lint_off -rule TIMESCALEMOD
`verilog
`endif
)";

bool is_library_source(const SourceTree& tree, const std::string& name) {
    return name.ends_with(".sv") && !tree.originals.contains(name);
}

}  // namespace

std::string DeliveryOptions::renamed(std::string text) const {
    if (prefix != DeliveryOptions().prefix) {
        replace_all(text, "cubenoc_", prefix + '_');
        replace_all(text, "CUBENOC_PARAMETERS_", prefix + "_PARAMETERS_");
    }
    return text;
}

// cubenoc_pkg states the rule that lets a block's first statement tell whether it has a reset.
// Blocks of assertions change too, or a linter would find the reset used in both ways.
void make_reset_asynchronous(SourceTree& tree) {
    for (auto& [name, text] : tree.texts) {
        for (std::size_t at = 0; is_library_source(tree, name) &&
                                 (at = text.find("@(posedge clk", at)) != std::string::npos;) {
            at = text.find(')', at);
            const std::size_t first = text.find('\n', at) + 1;
            const std::string_view statement =
                std::string_view(text).substr(first, text.find('\n', first) - first);
            if (statement.find("rst_n") != std::string_view::npos) {
                text.insert(at, text[at - 1] == 'i' ? " or negedge rst_ni" : " or negedge rst_n");
            }
        }
    }
}

void add_timescale(SourceTree& tree, const std::string& timescale) {
    for (auto& [name, text] : tree.texts) {
        if (is_library_source(tree, name)) {
            text.insert(0, fmt::format("`timescale {}\n", timescale));
        }
    }
    tree.texts.at("cubenoc_network.sv") += kTimescaleWaiver;
}

void rename_all(SourceTree& tree, const DeliveryOptions& delivery) {
    SourceTree renamed;
    for (auto& [name, text] : tree.texts) {
        renamed.texts[delivery.renamed(name)] = delivery.renamed(std::move(text));
    }
    for (const auto& [name, original] : tree.originals) {
        renamed.originals[delivery.renamed(name)] = original;
    }
    for (const std::string& name : tree.units) {
        renamed.units.push_back(delivery.renamed(name));
    }
    for (const std::string& name : tree.include_folders) {
        renamed.include_folders.push_back(delivery.renamed(name));
    }
    tree = std::move(renamed);
}

std::string timing_constraints(std::span<const TopPort> ports, const DeliveryOptions& delivery) {
    std::string inputs;
    for (const TopPort& port : ports) {
        inputs += port.input ? fmt::format("\n    {}*", port.name) : "";
    }
    using fmt::arg;
    return fmt::format(
        fmt::runtime(kConstraintsText), arg("period", delivery.period_ns),
        arg("delay", 0.3 * delivery.period_ns), arg("inputs", inputs),
        arg("reset",
            delivery.asynchronous_reset
                ? "rst_ni may fall at any time. It must rise in step with the clock, and so "
                  "is timed like any input."
                : "rst_ni is synchronous, and so is timed like any input."));
}

std::string core_file(const SourceTree& tree, std::span<const std::string> network,
                      std::span<const std::string> testbench) {
    std::string rtl;
    std::string bench;
    for (const std::string& name : network) {
        rtl += "\n      - " + name;
    }
    for (const std::string& name : testbench.subspan(network.size())) {
        bench += "\n      - " + name;
    }
    for (const auto& file : tree.texts) {
        const std::string& name = file.first;
        if (name.starts_with("testbench/")) {
            bench += fmt::format("\n      - {0}: {{file_type: user, copyto: {0}}}", name);
        } else if (tree.originals.contains(name) && std::ranges::count(network, name) == 0) {
            rtl += fmt::format("\n      - {}: {{is_include_file: true}}", name);
        }
    }
    return fmt::format(fmt::runtime(kCoreText), fmt::arg("network", rtl),
                       fmt::arg("testbench", bench));
}

}  // namespace cubenoc
