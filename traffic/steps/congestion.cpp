#include "traffic/steps/congestion.hpp"

#include "hw/base/arithmetic.hpp"
#include "traffic/steps/paths.hpp"

#include <numeric>

namespace cubenoc::steps {

namespace {

/// Tolls are whole numbers up to this, so that the bound is exact.
constexpr std::uint64_t kHighestToll = 1U << 24U;
constexpr std::uint64_t kMostTollRounds = 2000;
constexpr std::uint64_t kWorkPerArc = 16;

/// The arc that keeps a link's toll and load.
std::uint32_t link_of(const Problem& problem, const Arc& arc) {
    return std::min(problem.number(arc), problem.half_duplex ? arc.back : kNone);
}

class Tolls {
public:
    explicit Tolls(const Problem& problem)
        : problem_(problem), toll_(problem.arcs.size(), kHighestToll), load_(toll_.size()) {
        // A gather's paths are a scatter's, backwards.
        for (const std::uint32_t router :
             problem.rooted() ? std::vector{problem.router_of[problem.root]} : nodes(problem)) {
            Source& source = sources_.emplace_back(Source{distances(problem, router)});
            source.senders = problem.rooted() ? 1 : problem.ranks_at[router].size();
            source.outward.resize(problem.routers());
            std::iota(source.outward.begin(), source.outward.end(), 0U);
            std::erase_if(source.outward, [&](auto to) { return source.distance[to] == kNone; });
            std::ranges::stable_sort(source.outward, {},
                                     [&](std::uint32_t to) { return source.distance[to]; });
        }
    }

    /// Sends every message by its cheapest shortest path, and returns the steps that prove needed.
    std::uint64_t collect() {
        std::ranges::fill(load_, 0);
        for (const Source& source : sources_) {
            send_from(source);
        }
        std::uint64_t paid = 0;
        std::uint64_t a_step = 0;
        for (const Arc& arc : problem_.arcs) {
            const std::uint32_t own = problem_.number(arc);
            paid += toll_[own] * load_[own];
            a_step += link_of(problem_, arc) == own ? toll_[own] * arc.lanes : 0;
        }
        return ceil_div(paid, a_step);
    }

    /// The busiest link's toll grows by one part in `patience`, the others' by less.
    void adjust(std::uint64_t patience) {
        const auto pressure = [&](const Arc& arc) {
            return load_[problem_.number(arc)] * kMaxPorts / arc.lanes;
        };
        std::uint64_t most = 1;
        for (const Arc& arc : problem_.arcs) {
            most = std::max(most, pressure(arc));
        }
        for (const Arc& arc : problem_.arcs) {
            std::uint64_t& toll = toll_[problem_.number(arc)];
            toll += toll * pressure(arc) / most / patience;
        }
        const std::uint64_t highest = std::ranges::max(toll_);
        for (std::uint64_t& toll : toll_) {
            toll = ceil_div(toll * kHighestToll, highest);
        }
    }

private:
    struct Source {
        std::vector<std::uint32_t> distance;
        /// The routers by rising distance.
        std::vector<std::uint32_t> outward;
        std::uint64_t senders = 1;
    };

    void send_from(const Source& source) {
        std::vector<std::uint64_t> fare(problem_.routers(), ~std::uint64_t{0});
        std::vector<const Arc*> last_arc(problem_.routers());
        fare[source.outward[0]] = 0;
        for (const std::uint32_t router : source.outward) {
            for (const Arc& arc : problem_.arcs_from(router)) {
                if (source.distance[arc.to] > source.distance[router] &&
                    fare[router] + toll_[link_of(problem_, arc)] < fare[arc.to]) {
                    fare[arc.to] = fare[router] + toll_[link_of(problem_, arc)];
                    last_arc[arc.to] = &arc;
                }
            }
        }
        std::vector<std::uint64_t> passing(problem_.routers());
        for (std::size_t position = source.outward.size() - 1; position > 0; --position) {
            const Arc& arc = *last_arc[source.outward[position]];
            passing[arc.to] += source.senders * problem_.ranks_at[arc.to].size();
            passing[arc.from] += passing[arc.to];
            load_[link_of(problem_, arc)] += passing[arc.to];
        }
    }

    const Problem& problem_;
    std::vector<Source> sources_;
    std::vector<std::uint64_t> toll_;
    std::vector<std::uint64_t> load_;
};

/// Where each message has only one path.
std::uint32_t steps_of_the_busiest_link(const Problem& problem) {
    const std::vector<std::uint32_t> hosts = nodes(problem);
    const std::vector<std::uint32_t> root{problem.router_of[problem.root]};
    const auto ranks = [&](std::uint32_t router, CollectiveKind if_root) {
        return problem.kind == if_root ? 1 : problem.ranks_at[router].size();
    };
    std::vector<std::uint64_t> loads(problem.arcs.size());
    std::uint64_t steps = 0;
    for (const std::uint32_t from : problem.kind == CollectiveKind::scatter ? root : hosts) {
        for (const std::uint32_t to : problem.kind == CollectiveKind::gather ? root : hosts) {
            for (const std::uint32_t number : only_arcs(problem, from, to)) {
                const Arc& arc = problem.arcs[number];
                std::uint64_t& load = loads[link_of(problem, arc)];
                load += ranks(from, CollectiveKind::scatter) * ranks(to, CollectiveKind::gather);
                steps = std::max(steps, ceil_div(load, arc.lanes));
            }
        }
    }
    return static_cast<std::uint32_t>(steps);
}

}  // namespace

std::uint32_t congestion_bound(const Problem& problem, std::uint32_t enough, std::uint64_t work,
                               Effort& effort) {
    if (problem.forwards() || problem.arcs.empty()) {
        return 0;
    }
    if (problem.only_path) {
        return steps_of_the_busiest_link(problem);
    }
    const std::uint64_t deadline = effort.deadline(work);
    const std::uint64_t sources = problem.rooted() ? 1 : nodes(problem).size();
    Tolls tolls(problem);
    std::uint64_t steps = 0;
    for (std::uint64_t round = 0;
         round < kMostTollRounds && steps < enough && effort.spent() < deadline; ++round) {
        steps = std::max(steps, tolls.collect());
        // Ever smaller changes let the tolls settle.
        tolls.adjust(2 + round / 8);
        effort.spend(kWorkPerArc * (sources + 2) * problem.arcs.size());
    }
    return static_cast<std::uint32_t>(steps);
}

}  // namespace cubenoc::steps
