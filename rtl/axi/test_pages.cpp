#include "rtl/axi/test_pages.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>

#include "hw/base/bits.hpp"

namespace cubenoc {
namespace {

constexpr unsigned kMappedPages = 4;

std::vector<std::uint64_t> pages_beside_regions(const AxiParameters& axi) {
    std::vector<std::uint64_t> pages;
    for (const AxiRegion& region : axi.map) {
        for (const std::uint64_t page : {region.base - kAxiPageBytes, region.base + region.bytes}) {
            const std::uint64_t address = page & low_bits<std::uint64_t>(axi.address_bits);
            const auto holds = [&](const AxiRegion& one) { return address - one.base < one.bytes; };
            if (std::ranges::none_of(axi.map, holds)) {
                pages.push_back(address);
            }
        }
    }
    return pages;
}

/// The regions of one subordinate share their relative addresses.
std::optional<std::uint64_t> free_page(const AxiRegion& region, const TestPages& taken) {
    for (std::uint64_t step = 0; step < region.bytes / kAxiPageBytes; ++step) {
        const std::uint64_t address = step % 2 == 0 ? step / 2 * kAxiPageBytes
                                                    : region.bytes - (step / 2 + 1) * kAxiPageBytes;
        if (std::ranges::count(taken, address, &TestPage::address) == 0) {
            return address;
        }
    }
    return std::nullopt;
}

}  // namespace

std::size_t TestMap::active_managers() const {
    return std::ranges::find_if(managers, &TestPages::empty) - managers.begin();
}

TestMap test_map(const Bridges& bridges, std::uint64_t seed) {
    std::vector<AxiRegion> regions = bridges.axi().map;
    TestMap map{std::vector<TestPages>(bridges.slices(kManagerBridge)),
                std::vector<TestPages>(bridges.slices(kSubordinateBridge))};
    Random random(seed);
    std::uint32_t keys = 0;
    std::size_t turn = 0;
    for (unsigned round = 0; round < kMappedPages; ++round) {
        for (TestPages& manager : map.managers) {
            for (std::size_t tries = 0; tries < 2 * regions.size(); ++tries) {
                if (turn % regions.size() == 0) {
                    random.shuffle(regions);
                }
                const AxiRegion& region = regions[turn++ % regions.size()];
                TestPages& subordinate = map.subordinates[index(region.target)];
                if (const auto address = free_page(region, subordinate)) {
                    const bool lite = bridges.axi().lite_subordinates.contains(region.target);
                    const std::uint32_t key = ++keys | (lite ? bit<std::uint32_t>(31) : 0);
                    subordinate.push_back({*address, key});
                    manager.push_back({region.base + *address, key});
                    break;
                }
            }
        }
    }
    const std::vector<std::uint64_t> unmapped = pages_beside_regions(bridges.axi());
    for (std::size_t core = 0; !unmapped.empty() && core < map.managers.size(); ++core) {
        map.managers[core].push_back({unmapped[core % unmapped.size()]});
    }
    return map;
}

}  // namespace cubenoc
