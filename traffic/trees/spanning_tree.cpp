#include "traffic/trees/spanning_tree.hpp"

namespace cubenoc::trees {

class SpanningTree::Grower {
public:
    Grower(SpanningTree& tree, bool one_child, Loads& loads, Random& random)
        : tree_(tree),
          overlay_(*tree.overlay_),
          one_child_(one_child),
          loads_(loads),
          random_(random),
          order_{tree.root_},
          joined_(overlay_.ranks()) {
        joined_[tree.root_] = true;
    }

    void run() {
        for (std::size_t next = one_child_ ? 1 : 0; order_.size() < overlay_.ranks(); ++next) {
            if (next == order_.size()) {
                join(cheapest_of_all());
            }
            const std::vector<Connection>& ways = overlay_.parents(tree_.flow_, order_[next]);
            for (const Connection& way : std::span(ways).first(overlay_.near[order_[next]])) {
                if (const Offer offer = cheapest(way.parent, true); offer.price < INFINITY) {
                    join(offer);
                }
            }
        }
    }

private:
    struct Offer {
        double price = INFINITY;
        std::uint32_t rank = 0;
        std::uint32_t choice = 0;
    };

    /// With `easy`, only from a neighbour, and by no link that is slower than the rank's fastest.
    Offer cheapest(std::uint32_t rank, bool easy) {
        constexpr double kNoise = 0.05;
        Offer best;
        if (joined_[rank]) {
            return best;
        }
        const std::vector<Connection>& ways = overlay_.parents(tree_.flow_, rank);
        const double fastest =
            std::ranges::min(ways, {}, &Connection::cycles_per_flit).cycles_per_flit;
        for (std::uint32_t choice = 0; choice < (easy ? overlay_.near[rank] : ways.size());
             ++choice) {
            const Connection& way = ways[choice];
            const bool hard =
                way.cycles_per_flit > fastest || (one_child_ && way.parent == tree_.root_);
            if (joined_[way.parent] && !(easy && hard)) {
                const double price = loads_.take(way) + way.inputs.size + loads_.fullness(way) +
                                     kNoise * random_.unit();
                loads_.release(way);
                best = price < best.price ? Offer{price, rank, choice} : best;
            }
        }
        return best;
    }

    Offer cheapest_of_all() {
        Offer best;
        for (std::uint32_t rank = 0; rank < overlay_.ranks(); ++rank) {
            const Offer offer = cheapest(rank, false);
            best = offer.price < best.price ? offer : best;
        }
        return best;
    }

    void join(const Offer& offer) {
        tree_.attach(offer.rank, offer.choice);
        loads_.take(tree_.connection(offer.rank));
        joined_[offer.rank] = true;
        order_.push_back(offer.rank);
    }

    SpanningTree& tree_;
    const Overlay& overlay_;
    bool one_child_;
    Loads& loads_;
    Random& random_;
    /// The ranks that have joined.
    std::vector<std::uint32_t> order_;
    std::vector<bool> joined_;
};

SpanningTree::SpanningTree(const Overlay& overlay, Flow flow, std::uint32_t root, bool one_child,
                           Loads& loads, Random& random)
    : overlay_(&overlay), flow_(flow), root_(root), nodes_(overlay.ranks()) {
    Grower(*this, one_child, loads, random).run();
}

std::optional<std::uint32_t> SpanningTree::latency_to(std::uint32_t rank,
                                                      std::uint32_t avoided) const {
    std::uint32_t cycles = 0;
    for (; rank != root_; rank = nodes_[rank].parent) {
        if (rank == avoided) {
            return std::nullopt;
        }
        cycles += nodes_[rank].latency_cycles;
    }
    return cycles;
}

std::vector<std::uint32_t> SpanningTree::depths() const {
    std::vector<std::uint32_t> depths(nodes_.size());
    for (std::uint32_t first = 0; first < nodes_.size(); ++first) {
        for (std::uint32_t rank = first; rank != root_; rank = nodes_[rank].parent) {
            ++depths[first];
        }
    }
    return depths;
}

void SpanningTree::move(std::uint32_t rank, std::uint32_t choice) {
    resize(nodes_[rank].parent, -nodes_[rank].size);
    attach(rank, choice);
}

void SpanningTree::attach(std::uint32_t rank, std::uint32_t choice) {
    Node& node = nodes_[rank];
    node.choice = static_cast<std::uint8_t>(choice);
    node.parent = static_cast<std::uint16_t>(connection(rank).parent);
    node.latency_cycles = connection(rank).latency_cycles;
    resize(node.parent, node.size);
}

void SpanningTree::resize(std::uint32_t rank, int ranks) {
    for (; rank != root_; rank = nodes_[rank].parent) {
        nodes_[rank].size = static_cast<std::uint16_t>(nodes_[rank].size + ranks);
    }
}

}  // namespace cubenoc::trees
