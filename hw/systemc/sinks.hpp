// Hands arriving flits to the user's hooks, and puts messages together by message and offset, since
// their packets can overtake each other and can arrive at different ports of a core.
#pragma once

#include <cubenoc/parts.hpp>

#include <map>

namespace cubenoc {

class Sinks {
public:
    /// The hooks outlive it, and are not read before the first clock edge.
    explicit Sinks(const CoreHooks* hooks) : hooks_(hooks) {}

    bool stalled(CoreId core, unsigned vnet, Cycle now) const {
        return hooks_->stalls && hooks_->stalls(core, vnet, now);
    }
    void deliver(CoreId core, const FlitPins& flit, Cycle now);
    void reset() { incoming_.clear(); }

private:
    struct Incoming {
        std::vector<std::byte> data;
        std::uint64_t flits = 0;
        /// Known once the last flit has come, which need not come last.
        std::uint64_t expected_flits = 0;
    };

    const CoreHooks* hooks_;
    /// By source and message number.
    std::map<std::pair<CoreId, std::uint32_t>, Incoming> incoming_;
};

}  // namespace cubenoc
