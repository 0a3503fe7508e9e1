// What each part of a network costs in one process, as formulas of the part's shape.
// docs/energy.md describes the file that holds them.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "rtl/export/header_layout.hpp"

namespace cubenoc {

/// The values of the formulas' variables, by their names.
using PartShape = std::map<std::string_view, double>;

/// That of a router with so many ports, which also serves for its interfaces and links.
PartShape part_shape(const Design& design, const HeaderLayout& layout, RouterId router);
/// All that a shape has.
inline constexpr std::array<std::string_view, 17> kShapeVariables{
    "ports",     "vcs",     "vnets",         "depth",         "payload_bits", "flit_bits",
    "cores",     "trees",   "output_stages", "table_bits",    "adaptive",     "matrix",
    "wavefront", "batches", "reduce_cycles", "credit_cycles", "merged_stages"};

/// A product of powers of variables.
class ShapeTerm {
public:
    /// "ports^2 * vcs", or "constant". Throws InvalidInput.
    explicit ShapeTerm(std::string_view text);

    const std::string& text() const { return text_; }
    double at(const PartShape& shape) const;

private:
    std::string text_;
    std::vector<std::pair<std::string_view, double>> powers_;
};

struct CostFormula {
    /// Where its coefficients come from.
    std::string source;
    std::vector<std::pair<ShapeTerm, double>> terms;

    double at(const PartShape& shape) const;
};

/// The parts that have an `area_um2`, a `leakage_mw`, and a `clock_pj` for each cycle.
inline constexpr std::array<std::string_view, 6> kClockedParts{"buffers", "crossbar",  "allocation",
                                                               "trees",   "interface", "link"};
/// The energies of single events. A file may lack the last three.
inline constexpr std::array<std::string_view, 10> kEventFormulas{
    "buffers.write_pj", "buffers.read_pj",   "crossbar.flit_pj", "allocation.flit_pj",
    "trees.add_pj",     "interface.flit_pj", "link.flit_pj",     "wire.bit_mm_pj",
    "wire.bit_mm_um2",  "die_link.bit_pj"};

struct Technology {
    std::string name;
    std::string description;
    /// The side of a tile, unless tech.tile_mm says otherwise.
    double tile_mm = 1;
    /// By variable: the least and the most that the fitted routers had.
    std::map<std::string, std::array<double, 2>> fitted;
    /// By their names, such as "buffers.area_um2".
    std::map<std::string, CostFormula, std::less<>> formulas;

    /// 0 for a formula that it lacks.
    double cost(std::string_view formula, const PartShape& shape) const;
};

}  // namespace cubenoc
