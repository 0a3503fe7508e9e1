// A problem folded by a symmetry: what the solvers work on. One rank of each orbit has needs, and a
// whole orbit of ports or links is one resource with a capacity in each step. To solve it is to
// choose a step, a sender and a route for every need.
#pragma once

#include "traffic/schedule/pools.hpp"
#include "traffic/steps/paths.hpp"
#include "traffic/steps/symmetry.hpp"

#include <unordered_map>

namespace cubenoc::steps {

/// `rank` must get the data that starts at `origin`.
struct Need {
    std::uint32_t rank = 0;
    std::uint32_t origin = 0;
};

/// A route's images under the symmetry may meet, so it can take more than one of a resource.
struct Use {
    std::uint32_t resource = 0;
    std::uint32_t amount = 1;
};

struct Choice {
    std::uint32_t step = kNone;
    std::uint32_t sender = 0;
    std::uint32_t route = 0;
};

/// One for each need.
using Choices = std::vector<Choice>;

/// The steps in which something is sent.
std::uint32_t used_steps(const Choices& choices);

class FoldedProblem {
public:
    FoldedProblem(const Problem& problem, Paths& paths, Symmetry symmetry);

    const Problem& problem() const { return problem_; }
    const Symmetry& symmetry() const { return symmetry_; }
    std::uint32_t moved(const Permutation& element, std::uint32_t rank) const {
        return problem_.ranks_at[element[problem_.router_of[rank]]][local_index_[rank]];
    }
    /// One rank of each orbit.
    const std::vector<std::uint32_t>& receivers() const { return receivers_; }

    std::uint32_t needs() const;
    Need need(std::uint32_t number) const;
    /// The need whose orbit brings `origin`'s data to `rank`; kNone if they are the same.
    std::uint32_t number(std::uint32_t rank, std::uint32_t origin) const;
    /// The links between a need's ranks.
    std::uint32_t distance(Need need);

    /// Who may meet a need, besides its origin: nobody, or the ranks closest to `rank`.
    const std::vector<std::uint32_t>& relays(std::uint32_t rank);
    /// Numbers of the routes to a receiver. None if each would clash with its own images.
    Slice routes(std::uint32_t sender, std::uint32_t rank);
    /// A number for a path of the caller's own; kNone if it would clash with its images, or if the
    /// problem does not prefer them all.
    std::uint32_t route_along(std::uint32_t from_router, const Path& path);
    /// Whether the relays and routes handed out so far were all that there are.
    bool exhaustive() const { return exhaustive_; }

    std::span<const std::uint32_t> arcs(std::uint32_t route) const {
        return pool_items(arc_pool_, routes_[route].arcs);
    }
    /// Links and shared ports. The span lasts until the next call of `routes`.
    std::span<const Use> uses(std::uint32_t route) const {
        return pool_items(use_pool_, routes_[route].uses);
    }
    Use sending(std::uint32_t rank) const { return {2 * orbit_[rank]}; }
    Use receiving(std::uint32_t rank) const { return {2 * orbit_[rank] + 1}; }
    template <class Visit>
    void for_each_use(std::uint32_t rank, const Choice& choice, const Visit& visit) const {
        visit(sending(choice.sender));
        visit(receiving(rank));
        for (const Use use : uses(choice.route)) {
            visit(use);
        }
    }

    std::uint32_t resources() const { return static_cast<std::uint32_t>(capacity_.size()); }
    std::uint32_t capacity(std::uint32_t resource) const { return capacity_[resource]; }

private:
    struct Route {
        Slice arcs;
        Slice uses;
    };

    void fold_ranks();
    void fold_links();
    std::uint32_t add_route(std::uint32_t from_router, const Path& path);

    const Problem& problem_;
    Paths& paths_;
    Symmetry symmetry_;
    std::vector<std::uint32_t> receivers_;
    /// Of each rank: its position on its router, its orbit, and the element that takes it to that
    /// orbit's receiver.
    std::vector<std::uint32_t> local_index_;
    std::vector<std::uint32_t> orbit_;
    std::vector<std::uint32_t> to_receiver_;
    std::vector<Use> link_of_arc_;
    std::vector<std::uint32_t> capacity_;

    std::uint32_t route_limit_ = 0;
    bool exhaustive_ = true;
    std::vector<std::vector<std::uint32_t>> relays_;
    std::unordered_map<std::uint64_t, Slice> routes_between_;
    std::vector<Route> routes_;
    std::vector<std::uint32_t> arc_pool_;
    std::vector<Use> use_pool_;
};

}  // namespace cubenoc::steps
