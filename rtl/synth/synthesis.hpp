// Area and timing of a module, from Yosys and OpenSTA. All results are cached.
#pragma once

#include <filesystem>
#include <string_view>

#include "rtl/export/network_sources.hpp"

namespace cubenoc {

/// Buffers become flip-flops, and VC allocation grows with the square of the input VCs.
inline constexpr std::uint64_t kMaxSynthesisBufferBits = 1U << 19U;
inline constexpr unsigned kMaxSynthesisVcs = 256;

/// Throws InvalidInput for a router past those limits.
void require_synthesisable(const Design& design, const HeaderLayout& layout, RouterId router);

/// The module as NAND, NOR and NOT gates and plain flip-flops.
struct GateNetlist {
    /// Transistors over 4, the number in a NAND gate.
    std::uint64_t gate_equivalents = 0;
    std::uint64_t flip_flops = 0;
    /// Gates on the longest path between registers or pins.
    unsigned logic_depth = 0;
    /// Only of a module whose memories were left out.
    std::uint64_t memory_bits = 0;
    /// In the cache. It has one module, with the same name and pins and no parameters.
    std::filesystem::path file;
};

/// What becomes of each cubenoc_memory.
enum class Memories : std::uint8_t { flip_flops, left_out };

/// Throws InvalidInput if Yosys does not take a user's files among `sources`.
GateNetlist synthesise(const SvModule& module, const SourceTree& sources,
                       Memories memories = Memories::flip_flops);

/// The module in the cells of a library.
struct CellNetlist {
    double area_um2 = 0;
    double period_ns = 0;
    std::filesystem::path file;
    /// OpenSTA's report of the slowest path.
    std::filesystem::path critical_path;
};

/// Throws InvalidInput, naming the Liberty file by `name`, if the tools cannot use its `text`.
CellNetlist map_to_cells(const SvModule& module, const SourceTree& sources, std::string_view text,
                         const std::string& name, Memories memories = Memories::flip_flops);

/// The same netlist as Yosys writes it in JSON, in a file of the cache.
std::filesystem::path netlist_as_json(const CellNetlist& cells);

}  // namespace cubenoc
