// What the routing functions of meshes, tori and hypercubes share: the way along one dimension.
// A router's coordinates are bit fields of one word, in the order of their correction, so that
// routing needs no division.
#pragma once

#include "hw/base/bits.hpp"
#include "hw/routing/properties.hpp"

#include <array>
#include <string_view>

namespace cubenoc {

class CubeRouting : public DeclaredRouting {
public:
    /// Only its course and its tie rule. Whatever else holds for a function, it has to declare
    /// itself.
    RoutingProperties properties() const override { return {.course = course_, .ties = ties_}; }

protected:
    /// Refuses a topology that is no cube or has holes, naming the function as `name`.
    CubeRouting(std::string_view name, const Topology& topology, const RoutingOptions& options);

    /// For a function that goes by `way` in dimension order, with a dateline in each ring. `where`
    /// opens the deadlock proof, and names the VCs on which that holds.
    RoutingProperties dimension_order_properties(std::string_view where) const;

    /// Refuses a torus, naming the function as `name`.
    static void require_no_rings(std::string_view name, const Topology& topology);
    /// For a minimal function on a mesh or hypercube that loads all lines of a dimension alike.
    static decltype(RoutingProperties::uniform_load) even_uniform_load(const Topology& topology);

    struct Dimension {
        unsigned number = 0;
        unsigned radix = 0;
        unsigned shift = 0;
        std::uint64_t field = 0;
        PortMask plus_ports = 0;
        PortMask minus_ports = 0;
    };

    /// The way along a dimension in which a packet has not arrived.
    struct Way {
        const Dimension& dimension;
        /// The router's coordinate is above the target's.
        bool above;
        bool minus;
        /// Half way round a torus, where the other direction is as short.
        bool tie;

        bool wrap_ahead() const { return above != minus; }
        PortMask ports() const { return minus ? dimension.minus_ports : dimension.plus_ports; }
        PortMask both_ports() const { return dimension.minus_ports | dimension.plus_ports; }
    };

    /// Not 0 in the fields of the dimensions in which the routers differ.
    std::uint64_t difference(RouterId a, RouterId b) const {
        return places_[index(a)] ^ places_[index(b)];
    }

    unsigned coordinate_in(const Dimension& dimension, RouterId router) const {
        return static_cast<unsigned>((places_[index(router)] & dimension.field) >> dimension.shift);
    }
    /// The one that is corrected in that turn.
    const Dimension& dimension_in_turn(unsigned turn) const {
        return dimensions_[course_.dimension(turn)];
    }

    /// Along the first dimension of `differing`.
    Way way(RouterId router, RouterId target, std::uint64_t differing, unsigned ties) const {
        const Dimension& dimension = dimensions_[dimension_of_bit_[lowest(differing)]];
        const std::uint64_t from = coordinate_in(dimension, router);
        const std::uint64_t to = coordinate_in(dimension, target);
        const bool above = from > to;
        if (!wraps_) {
            return {dimension, above, above, false};
        }
        if (one_way()) {
            return {dimension, above, course_.direction == Direction::minus, false};
        }
        const std::uint64_t twice_ahead = 2 * (to - from + (above ? dimension.radix : 0));
        if (twice_ahead != dimension.radix) {
            return {dimension, above, twice_ahead > dimension.radix, false};
        }
        const std::uint64_t coin = random_ties() ? ties >> dimension.number : from;
        return {dimension, above, (coin & 1U) != 0, true};
    }

    /// On a torus: chosen where a packet enters a dimension, and `kept` within it. That leaves a
    /// link unused in each class only if no packet goes more than half way round. So on a one-way
    /// ring the class changes behind the wrap link.
    unsigned dateline_class(const Way& way, PortMask input, unsigned kept) const {
        if (one_way()) {
            return way.wrap_ahead() ? 0 : 1;
        }
        const bool within = (input & way.both_ports()) != 0;
        return wraps_ ? (within ? kept : unsigned{way.above}) : 0;
    }

    unsigned dateline_classes() const { return wraps_ ? 2 : 1; }
    bool wraps() const { return wraps_; }
    bool random_ties() const { return ties_ == Ties::random; }
    bool one_way() const { return course_.direction != Direction::shortest; }

private:
    Course course_;
    bool wraps_ = false;
    Ties ties_ = Ties::parity;
    std::vector<std::uint64_t> places_;
    std::array<std::uint8_t, 64> dimension_of_bit_{};
    std::array<Dimension, kMaxDimensions> dimensions_{};
};

template <class Function>
std::unique_ptr<Routing> build_routing(const Topology& topology, const RoutingOptions& options) {
    return std::make_unique<Function>(topology, options);
}

}  // namespace cubenoc
