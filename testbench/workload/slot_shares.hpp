// How the workloads of a run, read one after another, divide the routers' tree slots. Each takes
// what it likes, as long as the later ones still get the trees that they have asked for.
#pragma once

#include <cubenoc/player.hpp>
#include <cubenoc/trees.hpp>

namespace cubenoc {

class SlotShares {
public:
    struct Claimant {
        /// The fewest trees that it could use.
        std::vector<Tree> trees;
        /// It cannot do without them.
        bool insists = false;
        /// Places in the list of workloads.
        std::vector<std::size_t> after;
    };

    SlotShares(Design design, std::vector<Claimant> workloads)
        : so_far_{std::move(design)}, workloads_(std::move(workloads)) {}

    /// The trees so far, for the workload at `place`. Those are released whose workloads never
    /// overlap with it.
    std::shared_ptr<const TreeTable> offer(std::size_t place) const {
        return offered(so_far_, place).trees;
    }
    /// The slots that are needed if that workload extends the trees to those of `design`, and the
    /// later ones get theirs: all of them, or only those that insist.
    unsigned slots_needed(std::size_t place, const Design& design, bool for_all) const;
    /// The plan was made from the offer.
    void take(std::size_t place, const Plan& plan);

    const std::shared_ptr<const TreeTable>& trees() const { return so_far_.design.trees; }

private:
    struct Use {
        Design design;
        /// By tree: a bit for each workload that uses it.
        std::vector<std::uint64_t> users;

        void add(std::size_t place, const Design& extended, std::span<const TreeId> used);
    };

    Design offered(const Use& use, std::size_t place) const;

    Use so_far_;
    std::vector<Claimant> workloads_;
};

}  // namespace cubenoc
