// The cores as sources of synthetic packets, by a pattern or as steady flows. A packet is made when
// its queue has room, and carries the cycle in which it was due.
#pragma once

#include <cubenoc/fabric.hpp>
#include <cubenoc/pattern.hpp>

#include "traffic/synthetic/mix.hpp"
#include "traffic/synthetic/pacer.hpp"
#include "traffic/synthetic/throttle.hpp"

namespace cubenoc {

struct SyntheticTraffic {
    /// With a pattern, source c is core c. Without one, each source is a flow.
    std::vector<Source> sources;
    std::optional<Destinations> pattern;
    std::optional<ThrottleParameters> throttle;
    std::uint64_t seed = 1;
    /// Unset, the packets use all virtual networks in turn.
    std::optional<std::uint8_t> vnet;
    std::uint16_t stream = 0;
    /// For a pattern. If it is empty, each packet has its source's size and no reply.
    PacketMix mix;
};

/// A delivered packet, as its workload counts it.
struct Delivery {
    const Message& packet;
    /// For a reply, the source that asked for it.
    std::uint32_t source = 0;
    bool is_reply = false;
    /// When the source created the work that this packet ends; kNever if a reply is still to come.
    Cycle work_created = 0;
};

/// Every core that the pattern lets send is a source of this kind. The others create nothing.
SyntheticTraffic pattern_traffic(Destinations pattern, unsigned packet_flits,
                                 const InjectionParameters& injection);

/// A core's packets go to its ports in turn, and each port's to the virtual networks in turn.
inline std::uint8_t vnet_of_packet(const Design& design, std::uint64_t number) {
    return static_cast<std::uint8_t>(number / design.topology->node().ports % design.router.vnets);
}

/// It owns its packets. A core of a pattern numbers them from 0, and that is the message's id.
class Sources final : public Observer {
public:
    using OnDelivered = std::function<void(const Delivery& delivery, Cycle now)>;

    /// The first two must outlive it. The caller starts its pacer, and attaches it as an owner or
    /// calls `on_cycle`.
    Sources(Fabric& fabric, const SyntheticTraffic& traffic, OnDelivered on_delivered = {});
    ~Sources() override { fabric_.detach(*this); }
    Sources(const Sources&) = delete;
    Sources& operator=(const Sources&) = delete;

    void on_injected(const Message& message, MessageSlot slot, Cycle now) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    Cycle on_cycle(Cycle now) override;

    /// A packet is released when it has left its core.
    Pacer& pacer() { return pacer_; }
    std::uint64_t throttled_cycles() const { return throttle_ ? throttle_->closed_cycles() : 0; }

private:
    std::uint32_t source_of(const Message& message, MessageSlot slot) const {
        return traffic_.pattern ? index(message.source) : flow_of_slot_[slot];
    }
    /// Returns the next cycle in which a source may be due.
    Cycle create(Cycle now);
    void send_by_pattern(const Destinations& pattern, std::uint32_t core, std::uint64_t number);
    void send_of_flow(std::uint32_t flow, std::uint64_t number);
    void send_of_mix(const MixedPacket& packet);
    /// For a packet of the mix that has arrived.
    Delivery answer(const Message& message, MessageSlot slot, Cycle now);
    void set_size(unsigned flits);
    std::uint8_t vnet_for(std::uint64_t number) const;
    MessageSlot send();

    Fabric& fabric_;
    const SyntheticTraffic& traffic_;
    OnDelivered on_delivered_;
    Pacer pacer_;
    RoutingNeeds needs_;
    bool spreads_over_vnets_;
    Message packet_;
    std::optional<Throttle> throttle_;
    /// By core, for a pattern.
    std::vector<Random> destinations_;
    std::vector<std::uint32_t> flow_of_slot_;

    struct Mixing {
        MixQueues queues;
        /// By core.
        std::vector<Random> kinds;
        std::vector<std::uint32_t> next_ids;
        std::vector<MixedPacket> of_slot;
        std::vector<MixedPacket> leaving;
    };
    /// Null without a mix.
    std::unique_ptr<Mixing> mixing_;
};

/// Makes each core refuse each virtual network's flits in a share `chance` of the cycles.
SinkStall random_sink_stalls(double chance, std::uint64_t seed);

}  // namespace cubenoc
