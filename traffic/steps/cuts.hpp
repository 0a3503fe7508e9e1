// Ways to split a network in two, for the bounds that count what must cross.
#pragma once

#include "traffic/steps/problem.hpp"

#include <functional>

namespace cubenoc::steps {

/// One side of a split.
struct Cut {
    std::uint32_t routers = 0;
    std::uint32_t ranks = 0;
    /// The lanes that leave it.
    std::uint32_t lanes = 0;
    bool has_root = false;
    /// 1 for each router of the side, and else 0. It lasts only for the visit.
    std::span<const std::uint8_t> inside;
};

/// Visits every split of a network of up to 20 routers. Of a larger one it visits those along a
/// cube's dimensions and those met while regions grow from a few routers.
void for_each_cut(const Problem& problem, const std::function<void(const Cut&)>& visit);

}  // namespace cubenoc::steps
