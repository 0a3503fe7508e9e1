#include "traffic/chakra/group_finder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "io/typed.hpp"
#include "io/words.hpp"

namespace cubenoc::chakra {
namespace {

/// The number of the first rank that differs from `rank` only in the `involved` dimensions.
std::uint32_t first_along(std::uint32_t rank, std::span<const unsigned> lengths,
                          std::uint32_t involved) {
    std::uint32_t first = rank;
    std::uint32_t weight = 1;
    for (const unsigned length : lengths) {
        first -= (involved & 1U) * (rank / weight % length * weight);
        involved >>= 1U;
        weight *= length;
    }
    return first;
}

}  // namespace

GroupFinder::Seat GroupFinder::seat_of(const Node& node) {
    const auto key = std::tuple(node.rank, node.pg_name, node.dimensions);
    const auto known = seats_.find(key);
    return known == seats_.end() ? seats_[key] = find_seat(node) : known->second;
}

GroupFinder::Seat GroupFinder::find_seat(const Node& node) {
    const TraceSet& set = program_.set;
    const std::vector<Rank>* const listed = listed_members(node);
    Group group = listed == nullptr
                      ? unlisted_group(node)
                      : Group{fmt::format("the group '{}'", typed::shown(node.pg_name)), *listed};
    const auto own = std::ranges::find(group.members, node.rank);
    if (own == group.members.end()) {
        refuse_node(set, node, "rank {} is no member of {}; check traffic.process_groups",
                    node.rank, group.words);
    }
    if (const Rank highest = std::ranges::max(group.members); index(highest) >= set.ranks()) {
        refuse_node(set, node,
                    "{} has rank {}, whose file is missing: the set has only {}. Put the files of "
                    "all ranks in one folder",
                    group.words, highest, counted(set.ranks(), "rank"));
    }
    const auto member = static_cast<std::uint32_t>(own - group.members.begin());
    const auto [entry, fresh] =
        numbers_.try_emplace({group.words, group.members}, program_.groups.size());
    if (fresh) {
        program_.groups.push_back(std::move(group));
    }
    return {entry->second, member};
}

const std::vector<Rank>* GroupFinder::listed_members(const Node& node) const {
    const ProcessGroups& own = program_.set.own_groups[index(node.rank)];
    for (const ProcessGroups* const groups : {&grouping_.given, &own}) {
        if (const auto found = groups->find(node.pg_name); found != groups->end()) {
            return &found->second;
        }
    }
    return nullptr;
}

Group GroupFinder::unlisted_group(const Node& node) {
    const TraceSet& set = program_.set;
    if (!node.pg_name.empty() && node.pg_name != "0") {
        refuse_node(set, node, "the ranks of its process group '{}' are unknown. {}",
                    typed::shown(node.pg_name), grouping_.advice);
    }
    if (node.dimensions && grouping_.dimensions.empty()) {
        refuse_node(set, node,
                    "its involved_dim picks dimensions of the network, so the set's {} must fill "
                    "a network that has dimensions, such as a torus",
                    counted(set.ranks(), "rank"));
    }
    if (const std::uint32_t marked = node.dimensions.value_or(0);
        marked != 0 &&
        std::cmp_greater_equal(std::countr_zero(marked), grouping_.dimensions.size())) {
        refuse_node(set, node,
                    "its involved_dim marks only dimensions from number {} on, but the network's "
                    "ranks have {}. Choose a network with more dimensions",
                    std::countr_zero(marked), counted(grouping_.dimensions.size(), "dimension"));
    }
    program_.open_ended = true;
    const auto first_of = [&](std::uint32_t rank) {
        return node.dimensions ? first_along(rank, grouping_.dimensions, *node.dimensions) : 0;
    };
    Group group{node.dimensions ? "the group of its involved_dim" : "the group of all ranks", {}};
    for (std::uint32_t rank = 0; rank < set.ranks(); ++rank) {
        if (first_of(rank) == first_of(index(node.rank))) {
            group.members.push_back(Rank{rank});
        }
    }
    return group;
}

}  // namespace cubenoc::chakra
