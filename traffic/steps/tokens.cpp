#include "traffic/steps/tokens.hpp"

#include "hw/base/arithmetic.hpp"
#include "hw/base/bits.hpp"

namespace cubenoc::steps {

namespace {

constexpr std::uint32_t kEndgameTokens = 24;

}  // namespace

Tokens::Tokens(const FoldedProblem& folded)
    : folded_(folded),
      problem_(folded.problem()),
      words_(ceil_div(problem_.ranks(), 64)),
      held_(words_ * problem_.ranks()),
      promised_(held_.size()),
      copies_(std::size_t{problem_.routers()} * problem_.ranks()),
      owners_(problem_.ranks()),
      rank_lacks_(problem_.ranks(), problem_.ranks()),
      node_lacks_(problem_.routers()),
      distance_(problem_.routers()) {
    for (const std::uint32_t router : problem_.router_of) {
        node_lacks_[router] = problem_.ranks();
    }
    for (const std::uint32_t rank : folded.receivers()) {
        promise({rank, rank});
        arrive({rank, rank});
        if (folded.symmetry().size() > 1) {
            distance_[problem_.router_of[rank]] = distances(problem_, problem_.router_of[rank]);
        }
    }
}

void Tokens::count(Need need, bool gained) {
    const int change = gained ? 1 : -1;
    for (const Permutation& element : folded_.symmetry()) {
        const std::uint32_t rank = folded_.moved(element, need.rank);
        const std::uint32_t token = folded_.moved(element, need.origin);
        const std::uint32_t router = problem_.router_of[rank];
        const std::size_t word = rank * words_ + token / 64;
        promised_[word] ^= bit<std::uint64_t>(token % 64);
        held_[word] &= promised_[word];
        std::uint8_t& on_node = copies_[std::size_t{router} * problem_.ranks() + token];
        on_node += change;
        node_lacks_[router] -= on_node == (gained ? 1 : 0) ? change : 0;
        rank_lacks_[rank] -= change;
        owners_[token] += change;
    }
}

void Tokens::promise(Need need) { count(need, true); }

void Tokens::revoke(Need need) { count(need, false); }

void Tokens::arrive(Need need) {
    for (const Permutation& element : folded_.symmetry()) {
        const std::uint32_t token = folded_.moved(element, need.origin);
        held_[folded_.moved(element, need.rank) * words_ + token / 64] |=
            bit<std::uint64_t>(token % 64);
    }
}

std::uint64_t Tokens::order(std::uint32_t rank, std::uint32_t token) const {
    const std::uint32_t router = problem_.router_of[rank];
    // Towards the end, neighbours must not be left lacking the same tokens, or the link between
    // them falls idle.
    std::uint64_t supplied = 0;
    if (rank_lacks_[rank] <= kEndgameTokens && distance_[router].empty()) {
        for (const Arc& arc : problem_.arcs_from(router)) {
            supplied += copies(arc.to, token) > 0 ? 1 : 0;
        }
    }
    const std::uint64_t links =
        distance_[router].empty() ? 0 : distance_[router][problem_.router_of[token]];
    return std::uint64_t{copies(router, token)} << 56U | supplied << 48U |
           std::uint64_t{owners_[token]} << 32U | links << 16U;
}

std::uint32_t Tokens::best_offer(std::uint32_t sender, std::uint32_t rank, bool new_to_node,
                                 Random& random, std::uint64_t& looked_at) const {
    std::uint32_t best = kNone;
    std::uint64_t least = ~std::uint64_t{0};
    looked_at += words_;
    for (std::uint32_t word = 0; word < words_; ++word) {
        const std::uint64_t offers =
            held_[sender * words_ + word] & ~promised_[rank * words_ + word];
        for (const unsigned offset : Bits{offers}) {
            const std::uint32_t token = word * 64 + offset;
            ++looked_at;
            if (new_to_node && copies(problem_.router_of[rank], token) > 0) {
                continue;
            }
            const std::uint64_t key = order(rank, token);
            if (key > least) {
                continue;
            }
            if (const std::uint64_t drawn = key | random.next() >> 48U; drawn < least) {
                least = drawn;
                best = token;
            }
        }
    }
    return best;
}

}  // namespace cubenoc::steps
