// The fields of two results, side by side.
#pragma once

#include <nlohmann/json.hpp>

#include <vector>

#include "testbench/config/json.hpp"

namespace cubenoc::compare {

struct Figure {
    /// Dotted, as --expect names it.
    std::string name;
    /// `a`, `b`, `same`, `change` and `percent`. Null if neither result has a value.
    Json values;
    bool moved = false;
};

struct Figures {
    /// In the order of the results.
    std::vector<Figure> all;
    /// The outermost fields that the other result lacks, as one of an earlier release does. They
    /// have not moved.
    std::vector<std::string> only_in_a;
    std::vector<std::string> only_in_b;
};

Figures compare_figures(const Json& a, const Json& b);

/// `a`, `b`, `same`, `change` and `percent`. The last two are null wherever a number would let a
/// limit pass that should not: without `comparable`, for null, and for a percentage of 0.
Json compare_values(const Json& a, const Json& b, bool comparable = true);

/// `figures`, nested as in the results, and `moved`, with the main figures first.
Json figure_fields(const std::vector<Figure>& figures);

/// Whether it is among the few figures that a summary shows.
bool is_main_figure(const std::string& name);

}  // namespace cubenoc::compare
