// A router behind SystemC signals: the model's, or a device in its place.
#pragma once

#include <set>

#include "hw/pins/metered_router.hpp"
#include "hw/systemc/pin_logic.hpp"

namespace cubenoc {

class RouterLogic final : public PinLogic {
public:
    /// The design is valid, and has that router.
    RouterLogic(Design design, RouterId id, NetworkContext* network);

    const Design& design() const { return design_; }
    MeteredRouter& router() { return router_; }
    std::uint64_t credits_out() const;
    /// The second half of an edge that waited for the observers' turn.
    void finish_edge();

private:
    struct RouteOrder {
        using is_transparent = void;
        bool operator()(std::span<const Hop> a, std::span<const Hop> b) const;
    };

    void reset_device() override {
        router_.reset();
        lower_valids(captured_);
    }
    bool idle() const override { return router_.can_skip_edges(); }
    void clock(std::span<const PortPins> in) override;
    void allocate(std::span<const PortPins> in);
    void keep_route(Header& header);

    Design design_;
    MeteredRouter router_;
    /// The inputs of an edge that is not finished, if the router needs to see them again.
    std::vector<PortPins> captured_;
    /// A header only views its source route, and a Verilated router's copy of that does not last.
    std::set<std::vector<Hop>, RouteOrder> routes_;
};

}  // namespace cubenoc
