// Makes a technology from a cell library: synthesises a set of small networks' parts, counts their
// toggles under traffic, and fits each formula.
#pragma once

#include "rtl/power/gate_level.hpp"
#include "rtl/power/technology.hpp"

namespace cubenoc {

struct Characterisation {
    Technology technology;
    std::size_t routers = 0;
    /// Over those routers: the largest relative error of the formulas' sum for a router's area.
    double worst_area_error = 0;
};

/// With `quick` it takes three tiny routers, which shows that the library works and little else.
Characterisation characterise(const LibertyFile& liberty, bool quick);

}  // namespace cubenoc
