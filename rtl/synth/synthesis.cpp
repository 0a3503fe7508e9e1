#include "rtl/synth/synthesis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/design/port_vcs.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "rtl/synth/reports.hpp"
#include "rtl/tools/cache.hpp"
#include "rtl/tools/process.hpp"
#include "rtl/tools/shipped.hpp"

namespace cubenoc {
namespace {

namespace fs = std::filesystem;

std::string elaboration_script(const SvModule& module, const SourceTree& sources,
                               Memories memories) {
    std::string script = "read_verilog -sv -defer";
    for (const std::string& folder : sources.include_folders) {
        script += " -I" + folder;
    }
    script += fmt::format(" {}", fmt::join(sources.units, " "));
    script += "\nchparam";
    for (const SvParameter& parameter : module.parameters) {
        script += fmt::format(" -set {} {}", parameter.name, parameter.value);
    }
    script +=
        fmt::format(" $abstract\\{0}\nhierarchy -check -top {0}\nrename -top {0}\n", module.name);
    if (memories == Memories::left_out) {
        script += shipped_text("synth/logic.ys");
    }
    return sources.originals.empty() ? script : script.append(shipped_text("synth/own.ys"));
}

void remove_abc_folders(const fs::path& folder) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().filename().string().starts_with("_tmp_yosys")) {
            fs::remove_all(entry);
        }
    }
}

/// The tools' readers take neither a byte-order mark nor a carriage return after a backslash.
std::string clean_liberty(std::string_view text) {
    std::string clean(typed::without_byte_order_mark(text));
    std::erase(clean, '\r');
    return clean;
}

std::string first_error(const std::string& output) {
    const std::size_t word = std::min(output.find("ERROR"), output.find("Error"));
    if (word == std::string::npos) {
        return "it gave no reason";
    }
    // A file and a line may come before the word.
    const std::size_t start = output.rfind('\n', word) + 1;
    return output.substr(start, std::min<std::size_t>(output.find('\n', start) - start, 200));
}

/// Maps and times the design that the Yosys command `read` loads. The folder holds cells.lib.
void map_and_time(const std::string& read, const std::string& top, const std::string& liberty_name,
                  const fs::path& folder) {
    const auto unusable = [&](std::string_view tool, const std::string& output) {
        refuse(
            "{}: {} cannot use this Liberty file ({}); it needs a D flip-flop, an inverter, a "
            "buffer and a two-input gate, with areas and timing",
            liberty_name, tool, first_error(output));
    };
    write_file(folder / "top.txt", top);
    write_file(folder / "run.ys", fmt::format("{}\n{}", read, shipped_text("synth/cells.ys")));
    if (const ToolRun yosys = run_tool(kYosys, {"-q", "-s", "run.ys"}, folder); !yosys.succeeded) {
        unusable("Yosys", yosys.output);
    }
    remove_abc_folders(folder);
    fs::remove(folder / "slack.txt");
    write_file(folder / "timing.tcl", shipped_text("synth/timing.tcl"));
    const ToolRun sta =
        run_tool(kOpenSta, {"-no_init", "-no_splash", "-exit", "timing.tcl"}, folder);
    // OpenSTA exits with 0 whatever happened.
    if (sta.output.find("Error") != std::string::npos || !fs::exists(folder / "slack.txt") ||
        read_file(folder / "slack.txt").find('-') == std::string::npos) {
        unusable("OpenSTA", sta.output);
    }
}

/// A toggle flip-flop finds a bad library in a moment, where the router would take a minute.
void try_library(const std::string& liberty_name, const fs::path& folder) {
    write_file(folder / "toggle.v",
               "module toggle(input clk_i, input a, output reg q);\n"
               "  always @(posedge clk_i) q <= q ^ a;\n"
               "endmodule\n");
    map_and_time("read_verilog toggle.v\nsynth -noabc -top toggle", "toggle", liberty_name, folder);
}

CacheKey gates_key(const SvModule& module, const SourceTree& sources, Memories memories) {
    CacheKey key{"gates",
                 {tool_version(kYosys), shipped_hash("synth"),
                  elaboration_script(module, sources, memories)}};
    for (const auto& [name, text] : sources.texts) {
        key.parts.insert(key.parts.end(), {name, text});
    }
    return key;
}

[[noreturn]] void refuse_sources(const std::string& top, const SourceTree& sources,
                                 const std::string& output) {
    std::string error = first_error(output);
    if (const auto own = sources.originals.find(error.substr(0, error.find(':')));
        own != sources.originals.end()) {
        error.replace(0, own->first.size(), own->second);
    }
    refuse(
        "Yosys cannot synthesise {}: {}\nYosys reads less of SystemVerilog than Verilator does. "
        "Put "
        "what is only for simulation within `ifndef SYNTHESIS",
        top, error);
}

void map_to_gates(const SvModule& module, const SourceTree& sources, Memories memories,
                  const fs::path& folder) {
    sources.write(folder);
    write_file(
        folder / "run.ys",
        elaboration_script(module, sources, memories).append(shipped_text("synth/gates.ys")));
    // Yosys only warns of an undeclared name, which is how it misreads some constructs.
    const std::vector<std::string> arguments{"-q", "-e", "implicitly declared", "-s", "run.ys"};
    if (sources.originals.empty()) {
        require_tool(kYosys, arguments, folder);
    } else if (const ToolRun run = run_tool(kYosys, arguments, folder); !run.succeeded) {
        refuse_sources(module.name, sources, run.output);
    }
    remove_abc_folders(folder);
    fs::remove_all(folder / "sv");
    // Reports that cannot be read must not be cached.
    read_gate_reports(folder);
}

}  // namespace

void require_synthesisable(const Design& design, const HeaderLayout& layout, RouterId router) {
    const Topology& topology = *design.topology;
    const unsigned vcs = topology.ports(router) * port_vcs(design.router);
    const std::uint64_t bits = std::uint64_t{vcs} * design.router.buffer_flits *
                               (layout.bits() + 8 * topology.link().flit_bytes);
    if (vcs > kMaxSynthesisVcs || bits > kMaxSynthesisBufferBits) {
        refuse(
            "router {} has {} input VCs that hold {} bits, and synthesis takes at most {} and {}; "
            "lower router.vcs, router.buffer_flits or link.flit_bytes",
            topology.name(router), vcs, bits, kMaxSynthesisVcs, kMaxSynthesisBufferBits);
    }
}

GateNetlist synthesise(const SvModule& module, const SourceTree& sources, Memories memories) {
    return read_gate_reports(
        cached(gates_key(module, sources, memories), "Synthesising " + module.name,
               [&](const fs::path& draft) { map_to_gates(module, sources, memories, draft); }));
}

CellNetlist map_to_cells(const SvModule& module, const SourceTree& sources, std::string_view text,
                         const std::string& name, Memories memories) {
    const std::string liberty = clean_liberty(text);
    CacheKey key = gates_key(module, sources, memories);
    key.kind = "cells";
    key.parts.insert(key.parts.end(), {tool_version(kOpenSta), content_hash(liberty)});
    const fs::path entry = cached(key, "Mapping " + module.name, [&](const fs::path& draft) {
        write_file(draft / "cells.lib", liberty);
        try_library(name, draft);
        fs::create_symlink(synthesise(module, sources, memories).file.parent_path() / "unmapped.il",
                           draft / "design.il");
        map_and_time("read_rtlil design.il", module.name, name, draft);
        fs::remove(draft / "design.il");
        // A foundry's library is not ours to keep.
        fs::remove(draft / "cells.lib");
        read_cell_reports(draft);
    });
    return read_cell_reports(entry);
}

fs::path netlist_as_json(const CellNetlist& cells) {
    const CacheKey key{"netlist", {tool_version(kYosys), content_hash(read_file(cells.file))}};
    return cached(key, "Reading a netlist",
                  [&](const fs::path& draft) {
                      fs::create_symlink(cells.file, draft / "netlist.v");
                      require_tool(kYosys,
                                   {"-q", "-p", "read_verilog netlist.v; write_json netlist.json"},
                                   draft);
                      fs::remove(draft / "netlist.v");
                  }) /
           "netlist.json";
}

}  // namespace cubenoc
