#include "hw/systemc/router_logic.hpp"

#include <algorithm>
#include <tuple>

namespace cubenoc {

RouterLogic::RouterLogic(Design design, RouterId id, NetworkContext* network)
    : PinLogic(design.topology->ports(id), network),
      design_(std::move(design)),
      router_(design_, id) {}

// The observers must see the counters as they are between a cycle's arrivals and its allocation.
bool RouterLogic::capture(std::span<const PortPins> in) {
    if (router_.clocks_early()) {
        return false;
    }
    router_.capture(now(), in);
    return !router_.can_skip_edges();
}

void RouterLogic::clock(std::span<const PortPins> in, std::span<PortPins> out) {
    const Activity activity = router_.clock(now(), in, out);
    if (network() != nullptr) {
        network()->activity += activity;
        network()->switched_flits += activity.switched_flits;
    }
    if (router_.replaced()) {
        for (PortPins& port : out) {
            if (port.flit.valid && !port.flit.header.route.empty()) {
                keep_route(port.flit.header);
            }
        }
    }
}

void RouterLogic::keep_route(Header& header) {
    auto kept = routes_.find(header.route);
    if (kept == routes_.end()) {
        kept = routes_.emplace(header.route.begin(), header.route.end()).first;
    }
    header.route = *kept;
}

bool RouterLogic::RouteOrder::operator()(std::span<const Hop> a, std::span<const Hop> b) const {
    const auto fields = [](const Hop& hop) {
        return std::tuple(hop.port, hop.vc_class, hop.any_lane);
    };
    return std::ranges::lexicographical_compare(a, b, {}, fields, fields);
}

// The meter of a replaced router sees a cycle's credits only when that router is clocked.
std::uint64_t RouterLogic::credits_out() const {
    const auto unseen = std::ranges::count_if(
        captured(), [this](const PortPins& in) { return in.credit.valid && router_.replaced(); });
    return router_.credits_out() - unseen;
}

}  // namespace cubenoc
