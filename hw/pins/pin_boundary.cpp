#include "hw/pins/pin_boundary.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>
#include <utility>

#include "hw/flit/header_fields.hpp"

namespace cubenoc {

std::uint32_t& PinBoundary::bucket(const Header& header) {
    const std::uint64_t hash =
        mix(std::uint64_t{index(header.source)} << 32U | header.message) + header.offset;
    return buckets_[hash & (buckets_.size() - 1)];
}

void PinBoundary::link(std::uint32_t place) {
    next_[place] = std::exchange(bucket(pool_[{place, false}].header), place);
}

void PinBoundary::grow() {
    for (const std::uint32_t first :
         std::exchange(buckets_, std::vector(2 * buckets_.size(), kNone))) {
        for (std::uint32_t place = first; place != kNone;) {
            link(std::exchange(place, next_[place]));
        }
    }
}

void PinBoundary::enter(FlitRef flit, bool on_tree) {
    if (on_tree) {
        return pool_.release(flit);
    }
    if (2 * ++inside_ > buckets_.size()) {
        grow();
    }
    next_.resize(std::max<std::size_t>(next_.size(), flit.place() + 1));
    link(flit.place());
}

std::optional<FlitRef> PinBoundary::leave(const FlitPins& pins, bool on_tree) {
    if (on_tree) {
        const FlitRef flit = pool_.take_from(pins);
        pool_[flit].header.route = {};
        return flit;
    }
    std::uint32_t* found = &bucket(pins.header);
    while (*found != kNone &&
           identity_of(pool_[{*found, false}].header) != identity_of(pins.header)) {
        found = &next_[*found];
    }
    if (*found == kNone) {
        return std::nullopt;
    }
    const FlitRef entered(*found, false);
    const std::span<const Hop> route = pool_[entered].header.route;
    const std::size_t hops_left = pins.header.route.size();
    if (hops_left > route.size() || !std::ranges::equal(route.last(hops_left), pins.header.route)) {
        return std::nullopt;
    }
    const FlitRef flit = pool_.load(entered, pins);
    pool_[flit].header.route = route.last(hops_left);
    *found = next_[*found];
    --inside_;
    return flit;
}

void PinBoundary::clear() {
    std::ranges::fill(buckets_, kNone);
    inside_ = 0;
}

}  // namespace cubenoc
