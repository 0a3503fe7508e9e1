#include "testbench/workload/slot_shares.hpp"

#include "hw/base/bits.hpp"
#include "hw/design/tree_table.hpp"
#include "testbench/workload/precedence.hpp"
#include "traffic/schedule/slots.hpp"

namespace cubenoc {

Design SlotShares::offered(const Use& use, std::size_t place) const {
    Design design = use.design;
    if (!design.trees) {
        return design;
    }
    std::uint64_t rivals = 0;
    for (std::size_t other = 0; other < place; ++other) {
        rivals |= waits_for(workloads_, place, other) || waits_for(workloads_, other, place)
                      ? 0
                      : bit<std::uint64_t>(other);
    }
    const auto table = std::make_shared<TreeTable>(*design.trees);
    table->reserve_all();
    for (TreeId id = 0; id < table->size(); ++id) {
        if ((use.users[id] & rivals) == 0) {
            table->release(id);
        }
    }
    design.trees = table;
    return design;
}

/// The workload uses the trees that are new, and the old ones that it names.
void SlotShares::Use::add(std::size_t place, const Design& extended, std::span<const TreeId> used) {
    design.trees = extended.trees;
    users.resize(trees_of(design).size(), bit<std::uint64_t>(place));
    for (const TreeId id : used) {
        users[id] |= bit<std::uint64_t>(place);
    }
}

unsigned SlotShares::slots_needed(std::size_t place, const Design& design, bool for_all) const {
    Use use = so_far_;
    use.add(place, design, {});
    for (std::size_t later = place + 1; later < workloads_.size(); ++later) {
        if (for_all || workloads_[later].insists) {
            Design extended = offered(use, later);
            const std::vector<TreeId> used = claim_trees(extended, workloads_[later].trees);
            use.add(later, extended, used);
        }
    }
    return trees_of(use.design).slots();
}

void SlotShares::take(std::size_t place, const Plan& plan) {
    std::vector<TreeId> used;
    for (TransferId id = 0; plan.design().trees && id < plan.schedule().transfers.size(); ++id) {
        if (plan.tree(id) != kNoTree) {
            used.push_back(plan.tree(id));
        }
    }
    so_far_.add(place, plan.design(), used);
}

}  // namespace cubenoc
