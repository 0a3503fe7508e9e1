// All core ports of one network. It owns their messages while those are in the fabric.
#pragma once

#include "hw/node/terminals.hpp"
#include "hw/systemc/core_channel.hpp"

namespace cubenoc {

/// It costs the fabric nothing until a port is opened.
class CoreChannels final : public Observer, public BoundedSinks {
public:
    /// `wake` has the fabric's next cycle simulated.
    CoreChannels(Fabric& fabric, std::function<void()> wake)
        : fabric_(fabric), wake_(std::move(wake)) {}
    ~CoreChannels() override;
    CoreChannels(const CoreChannels&) = delete;
    CoreChannels& operator=(const CoreChannels&) = delete;

    /// As Network::core.
    CoreChannel& open(CoreId core, unsigned queue_messages);

    /// Each throws InvalidInput.
    void require_vnet(unsigned vnet) const;
    void require_sendable(CoreId source, const CoreMessage& message) const;
    /// The message enters the fabric at the first edge after the present time.
    void post(CoreMessage message);

private:
    struct Posted {
        CoreMessage message;
        sc_core::sc_time time;
    };
    struct InFlight {
        /// All destinations of a multicast have the same.
        std::shared_ptr<const std::vector<std::byte>> sent;
        CoreMessage received;
        /// Its place in the order in which its destination receives.
        std::uint64_t place = 0;
    };

    Cycle on_cycle(Cycle now) override;
    void on_injected(const Message& message, MessageSlot slot, Cycle now) override;
    void on_flit(const Arrival& arrival) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    bool refuses(CoreId core, unsigned vnet) const override;
    void reset() override;

    void launch(CoreMessage message, Cycle now);
    CoreChannel& channel(CoreId core) const { return *channels_[index(core)]; }

    Fabric& fabric_;
    std::function<void()> wake_;
    /// By core; null for a core without a port, and empty while no core has one.
    std::vector<std::unique_ptr<CoreChannel>> channels_;
    /// By core: the messages that it has launched.
    std::vector<std::uint32_t> launched_;
    std::deque<Posted> posted_;
    /// By message slot.
    std::vector<InFlight> in_flight_;
};

}  // namespace cubenoc
