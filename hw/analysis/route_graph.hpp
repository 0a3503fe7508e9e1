// Every place at which a head can be on its way to one destination, and the steps between those
// places. The deadlock check and the channel loads are both read from it.
#pragma once

#include <cubenoc/routing.hpp>

#include <span>
#include <vector>

namespace cubenoc {

class RouteGraph {
public:
    struct Step {
        /// Index into `places`.
        std::uint32_t to = 0;
        std::uint8_t port = 0;
        std::uint8_t vc_class = 0;
        bool adaptive = false;
        /// Of the heads that take no adaptive step, if each choice is as likely as any other.
        double share = 0;
    };

    struct Place {
        PortId input;
        std::uint8_t vc_class = 0;
        std::uint8_t phase = 0;
        std::uint32_t first_step = 0;
        std::uint32_t steps = 0;
        /// Links into this place from places that `order` has not yet put before it.
        std::uint32_t waiting = 0;
    };

    explicit RouteGraph(const Design& design);

    /// Follows `head` from `entries`, which are distinct ports of endpoints and become the first
    /// places. Throws ProtocolError if the routing function loses it or sends it round in a circle,
    /// and MissingRoute if a user's table has no rule for it.
    void explore(const Header& head, std::span<const PortId> entries);

    const std::vector<Place>& places() const { return places_; }
    /// None at the destination.
    std::span<const Step> steps(const Place& place) const {
        return {steps_.data() + place.first_step, place.steps};
    }
    /// All places, each before those that it leads to.
    const std::vector<std::uint32_t>& order() const { return order_; }

    /// The values of Header::ties, and of Header::intermediate, that a caller has to go through.
    /// Where ties are independent, `explore` itself takes both sides of each.
    std::uint32_t tie_draws() const;
    std::uint32_t intermediate_draws() const;
    /// `head` with draw number `draw`, which is below the product of those two.
    Header with_draw(Header head, std::uint64_t draw) const;

private:
    std::size_t slot(const Place& place) const;
    std::uint32_t reach(const Place& place);
    void expand(std::uint32_t place, Header head);
    void add_steps(PortId input, const Header& head, const Route& route, double share);
    void sort(const Header& head, std::size_t entries);
    [[noreturn]] void fail(RouterId router, const Header& head, const std::string& what) const;

    const Topology& topology_;
    const Routing& routing_;
    RoutingNeeds needs_;
    bool independent_ties_;
    /// By channel: the other end of its link, or port kMaxPorts.
    std::vector<PortId> peers_;
    /// By `slot`: 1 + the index of that place, or 0.
    std::vector<std::uint32_t> known_;
    std::vector<Place> places_;
    std::vector<Step> steps_;
    std::vector<std::uint32_t> order_;
};

}  // namespace cubenoc
