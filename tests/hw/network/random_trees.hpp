// Trees over random groups, and random uses of them.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/random.hpp>
#include <cubenoc/trees.hpp>

#include "hw/design/tree_table.hpp"

namespace cubenoc::test {

/// Gives the routers `slots` slots, and as many trees, so that they fit wherever they meet.
inline Design with_random_trees(Design design, unsigned slots, std::uint64_t seed) {
    Random random(seed);
    const std::uint32_t cores = design.topology->cores();
    design.router.trees = slots;
    design.router.reduce_cycles = 1 + random.below(3);
    for (unsigned slot = 0; slot < slots; ++slot) {
        Tree tree{.port = random.below(design.topology->node().ports)};
        const std::uint32_t first = random.below(cores);
        for (std::uint32_t core = 0; core < cores; ++core) {
            if (core == first || core == (first + 1) % cores || random.below(3) > 0) {
                tree.members.push_back(CoreId{core});
            }
        }
        if (random.below(2) == 0) {
            tree.root = tree.members[random.below(tree.members.size())];
        }
        add_trees(design, {tree});
    }
    return design;
}

/// The messages of one use of one of the design's trees: a multicast, or all parts of a reduction.
inline std::vector<Message> random_tree_use(const Design& design, std::uint32_t id,
                                            Random& random) {
    const auto tree = static_cast<TreeId>(random.below(trees_of(design).size()));
    const std::vector<CoreId>& members = trees_of(design)[tree].members;
    Message message{
        .id = id,
        .source = members[random.below(members.size())],
        .bytes = std::uint64_t{4} * random.below(3 * design.topology->link().flit_bytes),
        .tree = tree};
    if (random.below(2) == 0) {
        return {message};
    }
    message.operation = static_cast<TreeOperation>(1 + random.below(3));
    message.to_root = random.below(3) == 0;
    std::vector<Message> parts;
    for (const CoreId member : members) {
        message.source = member;
        parts.push_back(message);
    }
    return parts;
}

}  // namespace cubenoc::test
