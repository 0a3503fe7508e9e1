#include "traffic/schedule/slots.hpp"

#include <algorithm>
#include <map>

#include "hw/design/tree_table.hpp"
#include "hw/design/vnet_classes.hpp"
#include "hw/routing/properties.hpp"
#include "hw/topology/tree_shape.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/plan.hpp"
#include "traffic/schedule/pools.hpp"

namespace cubenoc {
namespace {

Tree with_all_its_links(const Topology& topology, const Tree& tree) {
    Tree whole = completed(topology, tree);
    if (whole.links.size() != tree.links.size()) {
        refuse("{} of its links lead to no member", tree.links.size() - whole.links.size());
    }
    return whole;
}

/// The multicasts that have the same cores as their source and destinations.
struct MulticastGroup {
    Tree tree;
    std::vector<TransferId> transfers;
    /// The flits that the sources would send as copies, less those that they send on a tree.
    double saved_flits = 0;
};

bool may_take_a_tree(const Transfer& transfer, unsigned served_vnets) {
    return transfer.more_dsts.size > 0 && transfer.tree == kNoTree && transfer.src_port == kAny &&
           transfer.dst_port == kAny && (served_vnets >> transfer.vnet & 1U) != 0;
}

/// Those that gain most from a tree come first. A group's root is its source, if it has only one.
std::vector<MulticastGroup> multicast_groups(const Plan::Parts& plan) {
    const Topology& topology = *plan.design.topology;
    const unsigned served_vnets = vnets_that_trees_serve(plan.design);
    std::vector<MulticastGroup> groups;
    std::map<Mapping, std::size_t> place_of;
    for (TransferId id = 0; id < plan.schedule.transfers.size(); ++id) {
        const Transfer& transfer = plan.schedule.transfers[id];
        if (!may_take_a_tree(transfer, served_vnets)) {
            continue;
        }
        const CoreId source = plan.mapping[index(transfer.src)];
        Mapping cores{source};
        each_destination(plan.schedule, transfer,
                         [&](Rank rank) { cores.push_back(plan.mapping[index(rank)]); });
        std::ranges::sort(cores);
        if (index(cores.back()) >= topology.cores()) {
            continue;
        }
        const auto [place, fresh] = place_of.try_emplace(cores, groups.size());
        if (fresh) {
            groups.push_back({{cores, source}});
        }
        MulticastGroup& group = groups[place->second];
        group.tree.root = group.tree.root == source ? group.tree.root : std::nullopt;
        group.transfers.push_back(id);
        group.saved_flits +=
            static_cast<double>(flits_for(plan.bytes[id], topology.link().flit_bytes)) *
            transfer.more_dsts.size;
    }
    std::ranges::stable_sort(groups, std::greater(), &MulticastGroup::saved_flits);
    return groups;
}

/// kNoTree if no slot is free at all routers of the tree.
TreeId claim_if_free(TreeTable& table, const Design& design, const Tree& wanted) {
    const Topology& topology = *design.topology;
    if (const TreeId found = table.reuse(topology, {wanted.members}); found != kNoTree) {
        return found;
    }
    // Most groups of a long trace fail here, before the search for their links.
    std::vector<RouterId> routers;
    for (const CoreId member : wanted.members) {
        routers.push_back(topology.router_of(member));
    }
    if (table.size() == kNoTree || table.free_slot(routers) >= design.router.trees) {
        return kNoTree;
    }
    Tree tree = table.shape(
        topology, {wanted.members, wanted.root, table.quietest_port(topology, wanted.members)});
    return table.free_slot(routers_of(topology, tree)) < design.router.trees
               ? table.add(topology, std::move(tree))
               : kNoTree;
}

}  // namespace

unsigned vnets_that_trees_serve(const Design& design) {
    const VnetClasses classes(design.router);
    unsigned served = 0;
    for (unsigned vnet = 0; vnet < design.router.vnets; ++vnet) {
        const bool plain =
            classes.level.at(vnet) == 0 && !design.router.vnet.at(vnet).ordered &&
            properties_of(*routing_of(design, vnet)).course.direction == Direction::shortest;
        served |= plain ? 1U << vnet : 0;
    }
    return served;
}

std::vector<Tree> placed_trees(const Schedule& schedule, const Topology& topology,
                               const Mapping& mapping) {
    std::vector<Tree> trees;
    for (const RankTree& of_ranks : schedule.trees) {
        Tree tree{.port = of_ranks.port, .links = of_ranks.links};
        for (const Rank rank : of_ranks.members) {
            tree.members.push_back(mapping[index(rank)]);
        }
        if (of_ranks.root) {
            tree.root = mapping[index(*of_ranks.root)];
        }
        std::ranges::sort(tree.members);
        try {
            check_members(topology, tree);
            trees.push_back(tree.links.empty() ? std::move(tree)
                                               : with_all_its_links(topology, tree));
        } catch (const InvalidInput& fault) {
            refuse_schedule(schedule, "tree {}: {}", trees.size(), fault.what());
        }
    }
    return trees;
}

std::vector<TreeId> claim_trees(Design& design, const std::vector<Tree>& trees) {
    if (trees.empty()) {
        return {};
    }
    const Topology& topology = *design.topology;
    const auto table = std::make_shared<TreeTable>(trees_of(design));
    std::vector<TreeId> ids;
    for (const Tree& tree : trees) {
        const TreeId found = table->reuse(topology, tree);
        ids.push_back(found != kNoTree ? found
                                       : table->add(topology, table->shape(topology, tree)));
    }
    design.trees = table;
    return ids;
}

Design with_trees_of(const Schedule& schedule, Design design, const Mapping& mapping) {
    const std::vector<TreeId> own =
        claim_trees(design, placed_trees(schedule, *design.topology, mapping));
    if (!own.empty()) {
        const auto table = std::make_shared<TreeTable>(*design.trees);
        std::ranges::for_each(own, [&](TreeId id) { table->release(id); });
        design.trees = table;
    }
    return design;
}

void lay_trees(Plan::Parts& plan) {
    const Schedule& schedule = plan.schedule;
    if (schedule.trees.empty() && (schedule.dst_pool.empty() || plan.design.router.trees == 0)) {
        return;
    }
    const std::vector<TreeId> own =
        claim_trees(plan.design, placed_trees(schedule, *plan.design.topology, plan.mapping));
    require_slots(plan.design);
    for (const Transfer& transfer : schedule.transfers) {
        plan.trees.push_back(transfer.tree == kNoTree ? kNoTree : own[transfer.tree]);
    }
    const auto table = std::make_shared<TreeTable>(trees_of(plan.design));
    for (const MulticastGroup& group : multicast_groups(plan)) {
        const TreeId tree = claim_if_free(*table, plan.design, group.tree);
        for (const TransferId id : group.transfers) {
            plan.trees[id] = tree;
        }
    }
    plan.design.trees = table->size() == 0 ? nullptr : table;
}

}  // namespace cubenoc
