#include "hw/systemc/router_logic.hpp"

#include <algorithm>
#include <tuple>

namespace cubenoc {

RouterLogic::RouterLogic(Design design, RouterId id, NetworkContext* network)
    : PinLogic(design.topology->ports(id), network),
      design_(std::move(design)),
      router_(design_, id) {}

// The observers must see the counters as they are between a cycle's arrivals and its allocation.
void RouterLogic::clock(std::span<const PortPins> in) {
    if (network() == nullptr || router_.clocks_early()) {
        return allocate(in);
    }
    router_.capture(now(), in);
    if (router_.can_skip_edges()) {
        return allocate(in);
    }
    if (router_.reads_inputs_twice()) {
        captured_.assign(in.begin(), in.end());
    }
    network()->unfinished.push_back(this);
}

void RouterLogic::finish_edge() {
    allocate(captured_);
    lower_valids(captured_);
}

void RouterLogic::allocate(std::span<const PortPins> in) {
    const Activity activity = router_.clock(now(), in, outputs().pins());
    if (network() != nullptr) {
        network()->activity += activity;
        network()->switched_flits += activity.moved_flits();
    }
    if (router_.replaced()) {
        for (PortPins& port : outputs().pins()) {
            if (port.flit.valid && !port.flit.header.route.empty()) {
                keep_route(port.flit.header);
            }
        }
    }
    outputs().drive();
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

std::uint64_t RouterLogic::credits_out() const {
    return router_.credits_out() - router_.unseen_credits(captured_);
}

}  // namespace cubenoc
