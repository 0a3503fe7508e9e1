// Where pooled flits become bits on pins and back. What comes out of the pins replaces what went
// in; only the observers' time stamps are kept aside, under the flit's identity. A tree's flits
// have none, and may leave several times or never.
#pragma once

#include <optional>

#include "hw/flit/flit_pool.hpp"

namespace cubenoc {

class PinBoundary {
public:
    explicit PinBoundary(FlitPool& pool) : pool_(pool) {}

    /// The bits of this flit have gone into a device.
    void enter(FlitRef flit, bool on_tree);
    /// Nothing, if no flit of that identity is inside or its source route is not a rest of its own.
    /// The route that `pins` views need not outlive the call.
    std::optional<FlitRef> leave(const FlitPins& pins, bool on_tree);

    bool empty() const { return inside_ == 0; }
    void clear();

private:
    static constexpr std::uint32_t kNone = ~std::uint32_t{0};

    std::uint32_t& bucket(const Header& header);
    void link(std::uint32_t place);
    void grow();

    FlitPool& pool_;
    /// A hash table of the flits' places in the pool, which holds their identities. It is chained
    /// through `next_`, by place, so that a flit costs no allocation.
    std::vector<std::uint32_t> buckets_{kNone};
    std::vector<std::uint32_t> next_;
    std::size_t inside_ = 0;
};

}  // namespace cubenoc
