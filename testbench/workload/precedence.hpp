// Which workloads wait for which.
#pragma once

#include <cstdint>
#include <vector>

#include "hw/base/bits.hpp"
#include "testbench/workload/needs.hpp"

namespace cubenoc {

/// Whether the workload at `later` waits for that at `earlier`, directly or through others. Each
/// item lists places in its `after`. They may still close a circle, which is refused when all are
/// read.
template <class Item>
bool waits_for(const std::vector<Item>& workloads, std::size_t later, std::size_t earlier) {
    static_assert(kMaxWorkloads <= 64);
    std::uint64_t awaited = 0;
    for (std::vector<std::size_t> open{later}; !open.empty();) {
        const std::size_t place = open.back();
        open.pop_back();
        for (const std::size_t before : workloads[place].after) {
            if ((awaited >> before & 1U) == 0) {
                awaited |= bit<std::uint64_t>(before);
                open.push_back(before);
            }
        }
    }
    return (awaited >> earlier & 1U) != 0;
}

}  // namespace cubenoc
