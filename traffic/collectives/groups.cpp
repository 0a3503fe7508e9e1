#include "traffic/collectives/groups.hpp"

#include "io/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_map>

namespace cubenoc {
namespace {

/// What a core's place along `axis` adds to its intact number.
std::uint32_t offset_along(std::span<const unsigned> lengths, Axis axis, std::uint32_t number) {
    const std::uint32_t stride =
        std::accumulate(lengths.begin(), lengths.begin() + axis, 1U, std::multiplies());
    return number / stride % lengths[axis] * stride;
}

/// The most places along `axis` that one group has.
std::size_t reach_along(const Topology& topology, Axis axis, const Mapping& cores,
                        const Groups& groups) {
    const std::vector<unsigned> lengths = axis_lengths(topology);
    std::size_t reach = 0;
    for (std::uint32_t group = 0; group < groups.count(); ++group) {
        std::set<std::uint32_t> places;
        for (const CoreId core : group_mapping(cores, groups, group)) {
            places.insert(offset_along(lengths, axis, topology.intact_number(core)));
        }
        reach = std::max(reach, places.size());
    }
    return reach;
}

/// "x", "x and y", "x, y, z and dimension 3".
std::string dimension_words(std::span<const Axis> axes) {
    std::string words;
    for (const Axis& axis : axes) {
        words += words.empty() ? "" : &axis == &axes.back() ? " and " : ", ";
        words += (axis > 3 ? "dimension " : "") + axis_name(axis);
    }
    return words;
}

}  // namespace

std::uint32_t Groups::count() const {
    return listed.empty() ? 1 : static_cast<std::uint32_t>(listed.size());
}

std::uint32_t Groups::members(std::uint32_t group) const {
    return listed.empty() ? size : static_cast<std::uint32_t>(listed[group].size());
}

std::uint32_t Groups::smallest() const {
    return static_cast<std::uint32_t>(std::ranges::min_element(listed, {}, std::ranges::size) -
                                      listed.begin());
}

std::uint32_t Groups::largest() const {
    return static_cast<std::uint32_t>(std::ranges::max_element(listed, {}, std::ranges::size) -
                                      listed.begin());
}

Groups strided_groups(std::uint32_t count, std::uint32_t members, std::uint32_t stride) {
    Groups groups{.size = count * members, .listed = std::vector<std::vector<Rank>>(count)};
    for (std::uint32_t rank = 0; rank < groups.size; ++rank) {
        groups.listed[rank / (members * stride) * stride + rank % stride].push_back(Rank{rank});
    }
    return groups;
}

std::vector<unsigned> axis_lengths(const Topology& topology) {
    std::vector<unsigned> lengths = topology.graph().host_radix;
    lengths.insert(lengths.begin(), topology.node().cores);
    return lengths;
}

std::string axis_name(Axis axis) {
    static const std::vector<std::string> names{"core", "x", "y", "z"};
    return axis < names.size() ? names[axis] : std::to_string(axis - 1);
}

Groups groups_over(const Topology& topology, const Mapping& cores, std::span<const Axis> axes) {
    const std::vector<unsigned> lengths = axis_lengths(topology);
    Groups groups{.size = static_cast<std::uint32_t>(cores.size()), .keep_cores = true};
    std::unordered_map<std::uint32_t, std::size_t> group_at_corner;
    for (std::uint32_t rank = 0; rank < groups.size; ++rank) {
        std::uint32_t corner = topology.intact_number(cores[rank]);
        for (const Axis axis : axes) {
            corner -= offset_along(lengths, axis, corner);
        }
        const auto [found, added] = group_at_corner.try_emplace(corner, groups.listed.size());
        if (added) {
            groups.listed.emplace_back();
        }
        groups.listed[found->second].push_back(Rank{rank});
    }
    return groups;
}

std::string shape_words(const Topology& topology, const Mapping& cores, const Groups& groups,
                        std::span<const Axis> axes) {
    std::vector<std::string> factors;
    std::vector<Axis> dimensions;
    std::vector<std::size_t> reaches;
    std::size_t box = 1;
    for (const Axis axis : std::set(axes.begin(), axes.end())) {
        const std::size_t reach = reach_along(topology, axis, cores, groups);
        box *= reach;
        if (axis == kCoreAxis) {
            factors.push_back(counted(reach, "core"));
        } else {
            dimensions.push_back(axis);
            reaches.push_back(reach);
        }
    }
    if (!dimensions.empty()) {
        factors.push_back(
            fmt::format("{} along {}", fmt::join(reaches, "x"), dimension_words(dimensions)));
    }
    return fmt::format("{}{}", groups.members(groups.smallest()) < box ? "up to " : "",
                       fmt::join(factors, " x "));
}

Mapping group_mapping(const Mapping& mapping, const Groups& groups, std::uint32_t group) {
    Mapping cores(groups.members(group));
    for (std::uint32_t member = 0; member < cores.size(); ++member) {
        cores[member] = mapping[index(groups.rank(group, member))];
    }
    return cores;
}

}  // namespace cubenoc
