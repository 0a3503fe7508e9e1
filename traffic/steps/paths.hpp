// The shortest paths between routers from which the solvers choose.
#pragma once

#include "traffic/steps/problem.hpp"

namespace cubenoc::steps {

/// Arc numbers, from the source on.
using Path = std::vector<std::uint32_t>;

struct PathSet {
    std::vector<Path> paths;
    /// False if they are only a sample.
    bool complete = true;
};

/// Problem::only_path, which must be set.
Path only_arcs(const Problem& problem, std::uint32_t from, std::uint32_t to);

class Paths {
public:
    explicit Paths(const Problem& problem) : problem_(problem), rows_(problem.routers()) {}

    /// The length of an allowed path from each router to `to`, or kNone. Gossip allows only paths
    /// between neighbours.
    const std::vector<std::uint32_t>& distances_to(std::uint32_t to);

    /// All shortest paths or, if they are more than `limit`, some with few turns. On a cube, the
    /// first is in dimension order.
    PathSet between(std::uint32_t from, std::uint32_t to, std::uint32_t limit);

private:
    const Problem& problem_;
    std::vector<std::vector<std::uint32_t>> rows_;
};

}  // namespace cubenoc::steps
