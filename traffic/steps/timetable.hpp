// Books transfers one by one, each in the first step that has room for it. This is how the
// constructions get schedules that are valid whatever the network.
#pragma once

#include "traffic/steps/effort.hpp"
#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

class Timetable {
public:
    Timetable(FoldedProblem& folded, Effort& effort)
        : folded_(folded), effort_(effort), rows_(folded.resources()) {}

    /// The first step from `from_step` on, over all routes; step kNone if there is no route.
    Choice earliest(std::uint32_t sender, std::uint32_t rank, std::uint32_t from_step);
    void book(std::uint32_t rank, const Choice& choice);
    bool has_room(Use use, std::uint32_t step) const;

private:
    /// Of one resource.
    struct Row {
        std::vector<std::uint8_t> load;
        /// A bit for each step in which it is used up, and the first word that is not all ones.
        std::vector<std::uint64_t> full;
        std::uint32_t first_open = 0;
    };

    std::uint32_t first_step(std::uint32_t rank, const Choice& from, std::uint32_t before);

    FoldedProblem& folded_;
    Effort& effort_;
    std::vector<Row> rows_;
};

/// Every need straight from its origin, the longest paths first. Nothing if some need has no route.
std::optional<Choices> first_fit(FoldedProblem& folded, Random& random, Effort& effort);

/// The numbers of all needs, by rising distance and otherwise at random.
std::vector<std::uint32_t> needs_by_distance(FoldedProblem& folded, Random& random);

}  // namespace cubenoc::steps
