#include "traffic/collectives/grid.hpp"

#include "traffic/collectives/groups.hpp"

#include <algorithm>
#include <numeric>

namespace cubenoc {

std::optional<Grid> grid_of(const Topology& topology, const Mapping& mapping) {
    const std::vector<unsigned> digits = axis_lengths(topology);
    Grid grid;
    std::vector<std::uint32_t> cells(mapping.size());
    std::uint32_t cell_stride = 1;
    std::uint32_t core_stride = 1;
    for (std::size_t digit = 0; digit < digits.size(); ++digit) {
        const auto value = [&](CoreId core) {
            return topology.intact_number(core) / core_stride % digits[digit];
        };
        std::vector<std::uint32_t> values(mapping.size());
        std::ranges::transform(mapping, values.begin(), value);
        std::ranges::sort(values);
        values.erase(std::unique(values.begin(), values.end()), values.end());
        for (std::size_t rank = 0; rank < mapping.size(); ++rank) {
            const auto place = std::ranges::lower_bound(values, value(mapping[rank]));
            cells[rank] += static_cast<std::uint32_t>(place - values.begin()) * cell_stride;
        }
        const auto size = static_cast<std::uint32_t>(values.size());
        if (digit == 0) {
            grid.slots = size;
        } else if (size > 1) {
            grid.radix.push_back(size);
            grid.whole.push_back(size == digits[digit]);
        }
        cell_stride *= size;
        core_stride *= digits[digit];
    }
    if (cell_stride != mapping.size()) {
        return std::nullopt;
    }
    grid.rank_at.resize(mapping.size());
    for (std::uint32_t rank = 0; rank < mapping.size(); ++rank) {
        grid.rank_at[cells[rank]] = rank;
    }
    return grid;
}

Grid flat_grid(std::uint32_t ranks) {
    Grid grid{.radix = {ranks}, .whole = {true}, .rank_at = std::vector<std::uint32_t>(ranks)};
    std::iota(grid.rank_at.begin(), grid.rank_at.end(), 0);
    return grid;
}

}  // namespace cubenoc
