// The queues behind one core's port. CoreChannels moves their messages through the network.
#pragma once

#include <cubenoc/core_port.hpp>
#include <cubenoc/parameters.hpp>

#include <array>
#include <deque>
#include <map>

namespace cubenoc {

class CoreChannels;

class CoreChannel final : public CoreInterface {
public:
    CoreChannel(CoreChannels& network, CoreId core, unsigned queue_messages)
        : network_(network), core_(core), queue_messages_(queue_messages) {}

    CoreId id() const override { return core_; }
    void send(CoreMessage message) override;
    bool try_send(const CoreMessage& message) override;
    CoreMessage receive(std::optional<unsigned> vnet) override;
    std::optional<CoreMessage> try_receive(std::optional<unsigned> vnet) override;
    const sc_core::sc_event& default_event() const override { return changed_; }

    unsigned queue_messages() const { return queue_messages_; }
    /// A multicast takes a place for each destination.
    void on_posted(const CoreMessage& message) {
        sending_[message.vnet] += 1 + message.more_destinations.size();
    }
    /// The last flit of one of its messages has been injected, which makes room for another.
    void on_injected(unsigned vnet);
    /// The place of the next message from `source` in the order in which this core receives.
    std::uint64_t next_in_order(CoreId source, unsigned vnet) {
        return flows_[{source, vnet}].sent++;
    }
    void on_arrived(std::uint64_t place, CoreMessage message);
    bool refuses(unsigned vnet) const;
    void reset();

private:
    using CountsByVnet = std::array<unsigned, kMaxVnets>;
    /// The messages from one core on one virtual network.
    struct Flow {
        std::uint64_t sent = 0;
        std::uint64_t received = 0;
        /// Those that have overtaken an older one. They take no place in the queue, or they could
        /// fill it and shut that one out.
        std::map<std::uint64_t, CoreMessage> early;
    };

    bool has_room(const CoreMessage& message) const;
    void enqueue(CoreMessage message);

    CoreChannels& network_;
    CoreId core_;
    unsigned queue_messages_;
    CountsByVnet sending_{};
    std::deque<CoreMessage> received_;
    CountsByVnet waiting_{};
    /// The messages taken at `taken_at_`. A clock edge at that very time still counts them, so that
    /// the order of SystemC's processes does not matter.
    CountsByVnet just_taken_{};
    sc_core::sc_time taken_at_;
    std::map<std::pair<CoreId, unsigned>, Flow> flows_;
    sc_core::sc_event changed_;
};

}  // namespace cubenoc
