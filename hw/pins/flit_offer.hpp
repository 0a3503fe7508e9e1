// One queue of a core that makes its packets flit by flit, as RTL does, and so cannot say
// beforehand what a message holds or how long it is.
#pragma once

#include <cubenoc/fabric.hpp>

#include <optional>

namespace cubenoc {

/// Each packet becomes a message of `owner`, and uses port 0 at both ends. The virtual network has
/// whole packets, and nothing else sends from this queue.
class FlitOffer {
public:
    /// The fabric and the owner outlive it.
    FlitOffer(Fabric& fabric, Observer& owner, CoreId source, unsigned vnet);

    /// Before each step. Of the header, only `last` and a head's destination count.
    void offer(const FlitPins& flit);
    /// After that step: whether the flit was injected.
    bool taken();

    /// That of all flits from `source` to `destination`, but for `head`, `tail` and `last`.
    static Header header(const Design& design, CoreId source, CoreId destination, unsigned vnet);

private:
    Fabric& fabric_;
    Observer& owner_;
    CoreId source_;
    unsigned vnet_;
    std::uint32_t site_;
    std::vector<std::byte> packet_;
    std::uint32_t packets_ = 0;
    /// Of the packet that has begun.
    std::optional<MessageSlot> slot_;
    std::uint32_t sent_flits_ = 0;
    bool last_ = false;
};

}  // namespace cubenoc
