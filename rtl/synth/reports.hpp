// Reads the reports that the scripts of this folder make Yosys and OpenSTA write. A report that is
// missing, or of an unknown form, is a std::runtime_error.
#pragma once

#include <filesystem>

#include "rtl/synth/synthesis.hpp"

namespace cubenoc {

/// After gates.ys. Throws InvalidInput if the design has cells that are no gate or flip-flop.
GateNetlist read_gate_reports(const std::filesystem::path& folder);

/// After cells.ys and timing.tcl.
CellNetlist read_cell_reports(const std::filesystem::path& folder);

}  // namespace cubenoc
