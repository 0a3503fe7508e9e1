// What a Liberty file says of its cells' logic, area and power. All figures are in ns, pF, pJ and
// mW.
#pragma once

#include <array>
#include <optional>

#include "rtl/power/liberty.hpp"
#include "rtl/power/logic_function.hpp"

namespace cubenoc {

/// A figure by an input's transition time and an output's load. Each axis has at least one point.
struct CellTable {
    std::vector<double> slews_ns{0};
    std::vector<double> loads_pf{0};
    /// By slew, and within that by load.
    std::vector<double> values{0};

    /// Linear between the points and beyond them, but a transition counts as no slower than the
    /// last. Synthesis leaves some flip-flops with hundreds of loads, which a layout would buffer.
    double at(double slew_ns, double load_pf) const;
};

/// What a rising and a falling edge of a pin take, when another pin has caused them.
struct CellArc {
    /// Empty for the edges of an input.
    std::string related_pin;
    std::array<CellTable, 2> edges;

    double mean(double slew_ns, double load_pf) const {
        return (edges[0].at(slew_ns, load_pf) + edges[1].at(slew_ns, load_pf)) / 2;
    }
};

struct CellPin {
    std::string name;
    bool output = false;
    double capacitance_pf = 0;
    LogicFunction function;
    std::vector<CellArc> internal_pj;
    std::vector<CellArc> slew_ns;
};

struct FlipFlop {
    /// The names of its state, and of that state's inverse.
    std::array<std::string, 2> state;
    LogicFunction next_state;
    /// Either may be empty.
    LogicFunction clear;
    LogicFunction preset;
};

struct Cell {
    double area_um2 = 0;
    double leakage_mw = 0;
    std::vector<CellPin> pins;
    std::optional<FlipFlop> flip_flop;
};

/// Every error is InvalidInput, and names the file and the line.
class CellLibrary {
public:
    /// Refuses a library without a voltage, without leakage or without internal power.
    CellLibrary(std::string_view text, std::string file);

    const std::string& name() const { return name_; }
    double volts() const { return volts_; }
    const Cell& cell(const std::string& name) const;

private:
    std::string file_;
    std::string name_;
    double volts_ = 0;
    std::map<std::string, Cell> cells_;
};

}  // namespace cubenoc
