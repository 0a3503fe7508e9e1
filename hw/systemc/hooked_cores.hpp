// The cores of an interface or a node that is wired by hand: the messages that they have sent, and
// the user's hooks for those that arrive.
#pragma once

#include <map>

#include "hw/node/core_queues.hpp"
#include "hw/systemc/interface_logic.hpp"

namespace cubenoc {

class HookedCores {
public:
    /// `interfaces` are those at `sites`. The hooks are not read before the first clock edge.
    HookedCores(Design design, std::vector<InterfaceSite> sites,
                std::vector<InterfaceLogic*> interfaces, const CoreHooks* hooks);
    HookedCores(const HookedCores&) = delete;
    HookedCores& operator=(const HookedCores&) = delete;

    /// Queues a message at one of the sites. Throws InvalidInput for a bad field.
    void send(std::uint32_t site, const Message& message);

private:
    /// Packets can overtake each other and can arrive at different ports of a core, so a message is
    /// put together by its flits' offsets.
    struct Incoming {
        std::vector<std::byte> data;
        std::uint64_t flits = 0;
        /// Known once the last flit has come, which need not come last.
        std::uint64_t expected_flits = 0;
    };

    void on_interface_clocked();
    /// Queued messages start again, and those that have begun to arrive are dropped.
    void restart();
    void eject(std::uint32_t site);
    void inject(std::uint32_t site);
    void receive(CoreId core, unsigned vnet, const FlitPins& flit, Cycle now);
    void assemble(CoreId core, unsigned vnet, const FlitPins& flit, Cycle now);

    Design design_;
    CoreQueues queues_;
    std::vector<InterfaceLogic*> interfaces_;
    const CoreHooks* hooks_;
    /// The interfaces that have seen the present edge.
    std::size_t clocked_ = 0;
    /// By interface.
    std::vector<CorePins> pins_;
    /// The messages in the queues, by their `slot`.
    std::map<MessageSlot, Outgoing> outgoing_;
    MessageSlot next_slot_ = 0;
    /// By receiver, virtual network, source and message number.
    std::map<std::tuple<CoreId, unsigned, CoreId, std::uint32_t>, Incoming> incoming_;
};

}  // namespace cubenoc
