// Where pooled flits become bits on pins and back. What comes out of the pins replaces what went
// in; only the observers' time stamps are kept aside, under the flit's identity.
#pragma once

#include <unordered_map>

#include "hw/flit/flit_pool.hpp"

namespace cubenoc {

class PinBoundary {
public:
    explicit PinBoundary(FlitPool& pool) : pool_(pool) {}

    /// The bits of this flit have gone into a device.
    void enter(FlitRef flit);
    /// Nothing, if no flit of that identity is inside or its source route is not a rest of its own.
    /// The route that `pins` views need not outlive the call.
    std::optional<FlitRef> leave(const FlitPins& pins);

    bool empty() const { return inside_.empty(); }
    void clear() { inside_.clear(); }

private:
    struct Identity {
        CoreId source;
        std::uint32_t message;
        std::uint32_t offset;
        friend bool operator==(const Identity&, const Identity&) = default;
    };
    struct Hash {
        std::size_t operator()(const Identity& identity) const noexcept;
    };

    FlitPool& pool_;
    std::unordered_map<Identity, FlitRef, Hash> inside_;
};

}  // namespace cubenoc
