#include "hw/pins/pin_boundary.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>

namespace cubenoc {

std::size_t PinBoundary::Hash::operator()(const Identity& identity) const noexcept {
    return mix(std::uint64_t{index(identity.source)} << 32U | identity.message) + identity.offset;
}

void PinBoundary::enter(FlitRef flit) {
    const Header& header = pool_[flit].header;
    inside_.emplace(Identity{header.source, header.message, header.offset}, flit);
}

std::optional<FlitRef> PinBoundary::leave(const FlitPins& pins) {
    const auto found = inside_.find({pins.header.source, pins.header.message, pins.header.offset});
    if (found == inside_.end()) {
        return std::nullopt;
    }
    const std::span<const Hop> route = pool_[found->second].header.route;
    const std::size_t hops_left = pins.header.route.size();
    if (hops_left > route.size() || !std::ranges::equal(route.last(hops_left), pins.header.route)) {
        return std::nullopt;
    }
    const FlitRef flit = pool_.load(found->second, pins);
    pool_[flit].header.route = route.last(hops_left);
    inside_.erase(found);
    return flit;
}

}  // namespace cubenoc
