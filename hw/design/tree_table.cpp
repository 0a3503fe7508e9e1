#include "hw/design/tree_table.hpp"

#include <algorithm>

#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
#include "hw/topology/endpoints.hpp"
#include "hw/topology/tree_shape.hpp"

namespace cubenoc {
namespace {

bool serves_as(const Tree& tree, const Tree& wanted) {
    return tree.members == wanted.members &&
           (!wanted.root || (tree.root == wanted.root && tree.port == wanted.port)) &&
           (wanted.links.empty() || tree.links == wanted.links);
}

}  // namespace

unsigned TreeTable::free_slot(std::span<const RouterId> routers) const {
    std::vector<bool> taken(slots_ + 1);
    for (const RouterId router : routers) {
        const std::span<const TreeStrap> own = straps(router);
        for (std::size_t slot = 0; slot < own.size(); ++slot) {
            taken[slot] = taken[slot] || own[slot].tree != kNoTree;
        }
    }
    return static_cast<unsigned>(std::ranges::find(taken, false) - taken.begin());
}

TreeId TreeTable::add(const Topology& topology, Tree tree) {
    if (entries_.size() == kNoTree) {
        refuse("a network can have at most {} trees", kNoTree);
    }
    const TreeId id = size();
    const unsigned slot = free_slot(routers_of(topology, tree));
    const auto join = [&](PortId port) -> TreeStrap& {
        std::vector<TreeStrap>& own = straps_[port.router];
        own.resize(std::max<std::size_t>(own.size(), slot + 1));
        own[slot].ports |= bit<PortMask>(port.port);
        own[slot].tree = id;
        return own[slot];
    };
    for (const CoreId member : tree.members) {
        join(topology.core_port(member, tree.port)).shared_cores |= PortMask{topology.node().shared}
                                                                    << place_of(topology, member);
    }
    const PortId root = topology.core_port(tree.root.value(), tree.port);
    join(root).up = root.port;
    for (const PortId link : tree.links) {
        join(link).up = link.port;
        join(topology.peer(link).value());
    }
    slots_ = std::max(slots_, slot + 1);
    entries_.push_back({std::make_shared<const Tree>(std::move(tree)), slot});
    return id;
}

TreeId TreeTable::reuse(const Topology& topology, const Tree& tree) {
    for (const TreeStrap& strap : straps(topology.router_of(tree.members.front()))) {
        if (strap.tree != kNoTree && serves_as((*this)[strap.tree], tree) &&
            std::exchange(entries_[strap.tree].released, false)) {
            return strap.tree;
        }
    }
    return kNoTree;
}

Tree TreeTable::shape(const Topology& topology, Tree tree) const {
    return completed(topology, std::move(tree), [this](RouterId router) {
        return static_cast<unsigned>(std::ranges::count_if(straps(router), &TreeStrap::ports));
    });
}

unsigned TreeTable::quietest_port(const Topology& topology, std::span<const CoreId> members) const {
    std::vector<unsigned> trees(topology.node().ports);
    for (const CoreId member : members) {
        for (const TreeStrap& strap : straps(topology.router_of(member))) {
            if (strap.tree != kNoTree && !entries_[strap.tree].released &&
                std::ranges::binary_search((*this)[strap.tree].members, member)) {
                ++trees[(*this)[strap.tree].port];
            }
        }
    }
    return static_cast<unsigned>(std::ranges::min_element(trees) - trees.begin());
}

void TreeTable::reserve_all() {
    for (Entry& entry : entries_) {
        entry.released = false;
    }
}

std::span<const TreeStrap> TreeTable::straps(RouterId router) const {
    const auto found = straps_.find(router);
    return found == straps_.end() ? std::span<const TreeStrap>() : found->second;
}

const TreeTable& trees_of(const Design& design) {
    static const TreeTable none;
    return design.trees ? *design.trees : none;
}

TooFewSlots::TooFewSlots(unsigned slots_needed, unsigned slots)
    : InvalidInput(
          fmt::format("the trees need router.trees={} or more, but it is {}{}", slots_needed, slots,
                      slots_needed > 1 ? ". Trees that meet at a router cannot share a slot" : "")),
      needed(slots_needed) {}

void require_slots(const Design& design) {
    if (trees_of(design).slots() > design.router.trees) {
        throw TooFewSlots(trees_of(design).slots(), design.router.trees);
    }
}

TreeId add_trees(Design& design, const std::vector<Tree>& trees) {
    const auto table = std::make_shared<TreeTable>(trees_of(design));
    const auto first = table->size();
    for (const Tree& tree : trees) {
        table->release(table->add(*design.topology, table->shape(*design.topology, tree)));
    }
    Design extended = design;
    extended.trees = table;
    require_slots(extended);
    design = std::move(extended);
    return first;
}

TreeId find_tree(const Design& design, std::vector<CoreId> members) {
    std::ranges::sort(members);
    if (members.empty() || index(members.back()) >= design.topology->cores()) {
        return kNoTree;
    }
    const TreeTable& table = trees_of(design);
    for (const TreeStrap& strap : table.straps(design.topology->router_of(members.front()))) {
        if (strap.tree != kNoTree && table[strap.tree].members == members) {
            return strap.tree;
        }
    }
    return kNoTree;
}

}  // namespace cubenoc
