// The process group of each collective node.
#pragma once

#include "traffic/chakra/program.hpp"

namespace cubenoc::chakra {

class GroupFinder {
public:
    /// Both outlive this.
    GroupFinder(Program& program, const Grouping& grouping)
        : program_(program), grouping_(grouping) {}

    struct Seat {
        /// A position in Program::groups, to which a new group is added.
        std::uint32_t group = 0;
        /// Of the node's rank among the members.
        std::uint32_t member = 0;
    };
    /// Throws InvalidInput for a group that is unknown, or that does not fit the set.
    Seat seat_of(const Node& node);

private:
    Seat find_seat(const Node& node);
    const std::vector<Rank>* listed_members(const Node& node) const;
    Group unlisted_group(const Node& node);

    Program& program_;
    const Grouping& grouping_;
    /// PyTorch can give one name to several groups side by side.
    std::map<std::pair<std::string, std::vector<Rank>>, std::uint32_t> numbers_;
    std::map<std::tuple<Rank, std::string, std::optional<std::uint32_t>>, Seat> seats_;
};

}  // namespace cubenoc::chakra
