// Fits a formula's coefficients to measurements.
#pragma once

#include <span>

#include "rtl/power/technology.hpp"

namespace cubenoc {

struct CostSample {
    PartShape shape;
    double value = 0;
    /// Errors are relative to this: the value of the whole module, of which this may be one block.
    double whole = value;
};

/// The coefficients with the least sum of squared relative errors, among those that are not
/// negative. So no formula gives a negative cost, however far it is taken. Terms that get 0 are
/// left out.
CostFormula fit_formula(std::span<const std::string_view> terms,
                        std::span<const CostSample> samples);

/// The largest relative error over the samples.
double worst_error(const CostFormula& formula, std::span<const CostSample> samples);

}  // namespace cubenoc
