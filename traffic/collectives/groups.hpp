// Groups of ranks, each of which runs a collective of its own: equal ones at a stride, or those
// that the network's axes cut out.
#pragma once

#include <cubenoc/schedule.hpp>

#include <string>
#include <vector>

namespace cubenoc {

struct Groups {
    /// The ranks of all groups together.
    std::uint32_t size = 1;
    /// The ranks of each group. Empty for one group of all ranks.
    std::vector<std::vector<Rank>> listed;
    /// The groups are sets of cores, so a placement may only reorder the ranks within each.
    bool keep_cores = false;

    std::uint32_t count() const;
    std::uint32_t members(std::uint32_t group) const;
    Rank rank(std::uint32_t group, std::uint32_t member) const {
        return listed.empty() ? Rank{member} : listed[group][member];
    }
    /// The first group with the fewest members, and the first with the most.
    std::uint32_t smallest() const;
    std::uint32_t largest() const;
};

/// `stride` is the distance from one member of a group to the next, and divides `count`.
Groups strided_groups(std::uint32_t count, std::uint32_t members, std::uint32_t stride = 1);

/// A digit of a core's intact number: 0 is its index on its node, and 1 + d is dimension d of
/// Graph::host_radix.
using Axis = unsigned;
inline constexpr Axis kCoreAxis = 0;

/// The length of each axis.
std::vector<unsigned> axis_lengths(const Topology& topology);
/// "core", "x", "y", "z", and then the dimension's number.
std::string axis_name(Axis axis);

/// Ranks are in one group if their `cores` differ only along `axes`. Groups and their members are
/// in the order of the ranks.
Groups groups_over(const Topology& topology, const Mapping& cores, std::span<const Axis> axes);

/// How far those groups reach: "4 cores x 8 along x", "up to 4x2 along x and y".
std::string shape_words(const Topology& topology, const Mapping& cores, const Groups& groups,
                        std::span<const Axis> axes);

/// The cores of one group.
Mapping group_mapping(const Mapping& mapping, const Groups& groups, std::uint32_t group);

}  // namespace cubenoc
