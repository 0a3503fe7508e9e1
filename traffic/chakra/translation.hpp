// From a Chakra program to one Schedule. docs/chakra.md gives the rules.
#pragma once

#include "traffic/chakra/amounts.hpp"
#include "traffic/collectives/job.hpp"

namespace cubenoc::chakra {

struct Settings {
    /// The network, costs, root, mapping and sync; the program gives kinds, sizes and groups.
    CollectiveJob job;
    std::string algorithm = "auto";
    Rates rates;
};

struct Translation {
    Schedule schedule;
    Mapping mapping;
    /// What the mapping follows, unless it was listed.
    std::optional<Placement> placement;
    /// How many calls each algorithm has built.
    std::map<std::string, std::size_t> algorithms;
};

/// Throws InvalidInput if ranks wait for each other, if no algorithm applies, or past a limit.
Translation translate(const Program& program, Settings settings);

}  // namespace cubenoc::chakra
