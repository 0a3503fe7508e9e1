// ROMM in two phases: Valiant's routing by way of a router in the box that the source and the
// destination span, so that every route is a shortest one.
#include <cubenoc/registry.hpp>

#include <algorithm>
#include <numeric>

#include "hw/routing/valiant.hpp"
#include "hw/topology/faults.hpp"
#include "hw/topology/floorplan.hpp"

namespace cubenoc {
namespace {

/// Element x is the chance that the drawn coordinate is below x, if source and destination are
/// anywhere on a line of k routers.
std::vector<double> drawn_below(unsigned k) {
    // Element n is the chance of one place, summed over one box of each length up to n.
    std::vector<double> boxes(k + 1);
    for (unsigned length = 1; length <= k; ++length) {
        const double pairs = length == 1 ? 1 : 2;
        boxes[length] = boxes[length - 1] + pairs / k / k / length;
    }
    std::vector<double> below(k + 1);
    double chance = 0;
    for (unsigned x = 0; x < k; ++x) {
        // The boxes that begin at x come in, and those that end before x drop out.
        chance += boxes[k - x] - boxes[x];
        below[x + 1] = below[x] + chance;
    }
    return below;
}

class Romm final : public Valiant, IntermediateDraw {
public:
    Romm(const Topology& topology, const RoutingOptions& options)
        : Valiant(topology, options, "romm"), topology_(topology), cube_(*topology.graph().cube) {
        require_no_rings("romm", topology);
        std::ranges::transform(cube_.radix, std::back_inserter(below_), drawn_below);
    }

    RoutingProperties properties() const override {
        RoutingProperties declared = Valiant::properties();
        declared.dimension_order = false;
        if (!has_faults(topology_)) {
            declared.uniform_load = std::bind_front(&Romm::uniform_load, this);
        }
        return declared;
    }

    const IntermediateDraw* own_draw() const override { return this; }

private:
    RouterId draw(RouterId source, RouterId destination, Random& random) const override {
        std::uint32_t router = 0;
        std::uint32_t stride = 1;
        for (const unsigned k : cube_.radix) {
            const auto [low, high] =
                std::minmax({index(source) / stride % k, index(destination) / stride % k});
            router += (low + random.below(high - low + 1)) * stride;
            stride *= k;
        }
        return RouterId{router};
    }

    double chance(RouterId source, RouterId destination, RouterId intermediate) const override {
        double share = 1;
        for (unsigned turn = 0; turn < cube_.radix.size(); ++turn) {
            const Dimension& along = dimension_in_turn(turn);
            const auto [low, high] =
                std::minmax({coordinate_in(along, source), coordinate_in(along, destination)});
            const unsigned x = coordinate_in(along, intermediate);
            share *= low <= x && x <= high ? 1.0 / (high - low + 1) : 0;
        }
        return share;
    }

    /// The dimensions are independent. In phase 0 a packet has the drawn coordinate in those that
    /// it has corrected, and in phase 1 in those that it has not.
    double uniform_load(RouterId router, unsigned edge) const {
        const auto [dimension, below] = cut_of(topology_, router, edge);
        std::array<double, 2> crowding{1, 1};
        unsigned phase = 0;
        for (unsigned turn = 0; turn < cube_.radix.size(); ++turn) {
            const Dimension& other = dimension_in_turn(turn);
            const unsigned x = coordinate_in(other, router);
            if (other.number == dimension) {
                phase = 1;
            } else {
                crowding[phase] *=
                    other.radix * (below_[other.number][x + 1] - below_[other.number][x]);
            }
        }
        const double k = cube_.radix[dimension];
        const double crossing = below * (k - below) / k;
        // What phase 0 carries upwards over the cut, less what it carries downwards.
        const double net_up = below - k * below_[dimension][below];
        const double net = coordinate(cube_, router, dimension) < below ? net_up : -net_up;
        return (crowding[0] * (crossing + net) + crowding[1] * (crossing - net)) / 2;
    }

    const Topology& topology_;
    const Cube& cube_;
    /// By dimension, from `drawn_below`.
    std::vector<std::vector<double>> below_;
};

const DefaultRegistration<RoutingBuilder> kRomm{"romm", {build_routing<Romm>}};

}  // namespace
}  // namespace cubenoc
