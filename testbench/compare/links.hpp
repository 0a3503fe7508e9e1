// The links whose load differs most between two runs.
#pragma once

#include "testbench/compare/side.hpp"

namespace cubenoc::compare {

/// The result's `links`. Null unless both runs finished and have a table of links.
Json compare_links(const Side& a, const Side& b);

}  // namespace cubenoc::compare
