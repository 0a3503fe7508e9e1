// The trees of a design, and what each router's slots are strapped to.
#pragma once

#include <cubenoc/trees.hpp>

#include <unordered_map>

namespace cubenoc {

/// One slot of one router.
struct TreeStrap {
    /// Of links and of cores. None in a slot that is free.
    PortMask ports = 0;
    /// The one that leads to the root: at the root's router, the root's own.
    unsigned up = 0;
    /// The members behind a shared port, by their places in the node.
    PortMask shared_cores = 0;
    TreeId tree = kNoTree;

    /// Several members share a port, so their multicasts must also come back to that port.
    bool echoes() const { return (shared_cores & (shared_cores - 1)) != 0; }
};

class TreeTable {
public:
    /// The lowest that is free at all of them. It may lie beyond those that the routers have.
    unsigned free_slot(std::span<const RouterId> routers) const;
    /// `tree` is completed.
    TreeId add(const Topology& topology, Tree tree);

    /// Completes the tree, with ways that avoid the routers of other trees where that costs no
    /// time.
    Tree shape(const Topology& topology, Tree tree) const;
    /// The port of these cores that has the fewest trees, released ones aside.
    unsigned quietest_port(const Topology& topology, std::span<const CoreId> members) const;

    /// Takes a released tree with the sorted members of `tree`, or returns kNoTree. If `tree` has a
    /// root, that and the port must agree too, and so must any links that it has.
    TreeId reuse(const Topology& topology, const Tree& tree);
    /// The next Plan may use the tree, since nothing else does at the same time.
    void release(TreeId id) { entries_[id].released = true; }
    void reserve_all();

    TreeId size() const { return static_cast<TreeId>(entries_.size()); }
    const Tree& operator[](TreeId id) const { return *entries_[id].tree; }
    unsigned slot_of(TreeId id) const { return entries_[id].slot; }
    /// One more than the highest slot in use.
    unsigned slots() const { return slots_; }
    /// By slot, up to the highest that the router uses.
    std::span<const TreeStrap> straps(RouterId router) const;

private:
    struct Entry {
        /// Each workload extends a copy of the table.
        std::shared_ptr<const Tree> tree;
        unsigned slot = 0;
        bool released = false;
    };

    std::vector<Entry> entries_;
    std::unordered_map<RouterId, std::vector<TreeStrap>> straps_;
    unsigned slots_ = 0;
};

/// An empty one for a design without trees.
const TreeTable& trees_of(const Design& design);

class TooFewSlots : public InvalidInput {
public:
    TooFewSlots(unsigned slots_needed, unsigned slots);

    unsigned needed;
};

/// Throws TooFewSlots.
void require_slots(const Design& design);

}  // namespace cubenoc
