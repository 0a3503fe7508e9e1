// Who has which token while an all-gather is built round by round.
#pragma once

#include "traffic/steps/folded_problem.hpp"

namespace cubenoc::steps {

/// Each change is made for the whole orbit of a need.
class Tokens {
public:
    explicit Tokens(const FoldedProblem& folded);

    /// The token is on its way; it can be passed on after `arrive`.
    void promise(Need need);
    void arrive(Need need);
    /// Undoes both.
    void revoke(Need need);

    bool holds(std::uint32_t rank, std::uint32_t token) const {
        return (held_[rank * words_ + token / 64] >> (token % 64) & 1U) != 0;
    }
    /// The best token that `sender` holds and `rank` was not promised, or kNone: one that is new to
    /// the node, then the rarest, then the one from closest by. `looked_at` grows by the work done.
    std::uint32_t best_offer(std::uint32_t sender, std::uint32_t rank, bool new_to_node,
                             Random& random, std::uint64_t& looked_at) const;

    std::uint32_t lacking(std::uint32_t rank) const { return rank_lacks_[rank]; }
    /// For each router, the tokens that none of its ranks has.
    const std::vector<std::uint32_t>& nodes_lacking() const { return node_lacks_; }

private:
    void count(Need need, bool gained);
    std::uint8_t copies(std::uint32_t router, std::uint32_t token) const {
        return copies_[std::size_t{router} * problem_.ranks() + token];
    }
    /// Lower is better. The low 16 bits are left free to break ties.
    std::uint64_t order(std::uint32_t rank, std::uint32_t token) const;

    const FoldedProblem& folded_;
    const Problem& problem_;
    std::size_t words_;
    /// A row of bits for each rank.
    std::vector<std::uint64_t> held_;
    std::vector<std::uint64_t> promised_;
    /// Ranks that were promised a token: on each router, and in all.
    std::vector<std::uint8_t> copies_;
    std::vector<std::uint32_t> owners_;
    std::vector<std::uint32_t> rank_lacks_;
    std::vector<std::uint32_t> node_lacks_;
    /// From the routers of the receivers, and only under a symmetry: that makes tokens equally
    /// rare.
    std::vector<std::vector<std::uint32_t>> distance_;
};

}  // namespace cubenoc::steps
