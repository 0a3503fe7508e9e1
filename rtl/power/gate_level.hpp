// A module in a library's cells, and what it takes at gate level under the traffic of a model.
#pragma once

#include "rtl/export/network_sources.hpp"
#include "rtl/power/pin_record.hpp"
#include "rtl/power/router_blocks.hpp"

namespace cubenoc {

/// A Liberty file, and what it says.
struct LibertyFile {
    LibertyFile(std::string contents, std::string file)
        : text(std::move(contents)), name(std::move(file)), cells(text, name) {}

    std::string text;
    std::string name;
    CellLibrary cells;
};

/// Of one block, or of a whole module.
struct StandingCosts {
    double area_um2 = 0;
    double leakage_mw = 0;
    /// Of a cycle in which only the clock toggles.
    double clock_pj = 0;
};

/// What all copies of a module did in the counted cycles.
struct GateActivity {
    /// By RouterBlock, without the clock's own energy.
    std::array<double, kRouterBlocks> energy_pj{};
    /// The flits that left, or the additions.
    std::uint64_t events = 0;
    /// The copies times the cycles.
    std::uint64_t cycles = 0;

    double total_pj() const;
};

inline constexpr unsigned kMaxCopies = 64;

/// The routers of a record whose netlists are simulated, at most kMaxCopies, and the first cycle
/// that counts.
struct RecordedCopies {
    const Design& design;
    const HeaderLayout& layout;
    const PinRecord& record;
    std::span<const RouterId> routers;
    Cycle first_cycle = 0;
};

class GateLevel {
public:
    /// Synthesises the module as `synth` does. The library outlives this.
    GateLevel(const SvModule& module, const SourceTree& sources, const LibertyFile& liberty);

    /// Of the whole module, or of those blocks of a router.
    StandingCosts standing(std::initializer_list<RouterBlock> blocks = {}) const;

    /// Each replays the record into the module that it names, and throws ProtocolError if the
    /// netlist does not give the model's flits. The interface is on each router's first core port,
    /// and the link on port 0.
    GateActivity run_routers(const RecordedCopies& copies) const;
    GateActivity run_interfaces(const RecordedCopies& copies) const;
    GateActivity run_links(const RecordedCopies& copies) const;
    /// For the module of `adder_sources`: one sum of random payloads in each cycle.
    GateActivity run_adder() const;

private:
    class Replay;

    const LibertyFile& liberty_;
    Netlist netlist_;
    std::vector<RouterBlock> blocks_;
    /// By gate.
    std::vector<double> clock_pj_;
};

/// A cubenoc_tree_adder of two payloads, with a register for the result.
std::pair<SvModule, SourceTree> adder_sources(unsigned payload_bits);

}  // namespace cubenoc
