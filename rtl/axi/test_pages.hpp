// Shares pages of the address map among the managers of the exported testbench.
#pragma once

#include "rtl/axi/bridges.hpp"

namespace cubenoc {

struct TestPage {
    std::uint64_t address = 0;
    /// It differs from that of every other page, and is 0 for a page that no region holds.
    /// Its top bit is set for a page of an AXI4-Lite subordinate.
    std::uint32_t key = 0;
};

using TestPages = std::vector<TestPage>;

struct TestMap {
    /// By core. No two managers have the same page of a region.
    std::vector<TestPages> managers;
    /// By endpoint, with addresses relative to their regions.
    std::vector<TestPages> subordinates;

    /// The first so many have a page.
    std::size_t active_managers() const;
};

/// The first and the last page of regions are among them, and pages right beside regions.
TestMap test_map(const Bridges& bridges, std::uint64_t seed);

}  // namespace cubenoc
