// The cores as sources of synthetic packets. A core's backlog is not stored: its next packet is
// drawn when its queue has room, and carries the cycle in which it was due.
#pragma once

#include <cubenoc/fabric.hpp>
#include <cubenoc/pattern.hpp>

#include <array>
#include <optional>

#include "traffic/synthetic/injection.hpp"
#include "traffic/synthetic/throttle.hpp"

namespace cubenoc {

struct SyntheticTraffic {
    Destinations pattern;
    InjectionParameters injection;
    std::optional<ThrottleParameters> throttle;
    std::uint64_t seed = 1;
};

/// A core's packets go to its ports in turn, and each port's to the virtual networks in turn.
inline std::uint8_t vnet_of_packet(const Design& design, std::uint64_t number) {
    return static_cast<std::uint8_t>(number / design.topology->node().ports % design.router.vnets);
}

/// It owns its packets. A core numbers them from 0, and that is the message's id.
class Sources final : public Observer {
public:
    using OnDelivered = std::function<void(const Message& packet, Cycle now)>;

    /// The first two must outlive it. The caller attaches it as an owner, or calls `on_cycle`.
    Sources(Fabric& fabric, const SyntheticTraffic& traffic, OnDelivered on_delivered = {});
    ~Sources() override { fabric_.detach(*this); }
    Sources(const Sources&) = delete;
    Sources& operator=(const Sources&) = delete;

    void on_injected(const Message& message, MessageSlot slot, Cycle now) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    Cycle on_cycle(Cycle now) override;

    /// Packets that `core` has created before `cycle`, which is no earlier than any that it sent.
    /// It takes time in proportion to the backlog.
    std::uint64_t created_before(CoreId core, Cycle cycle) const;
    /// Those that have left it.
    std::uint64_t injected(CoreId core) const {
        return cores_[index(core)].times.count - cores_[index(core)].queued;
    }
    std::uint64_t throttled_cycles() const { return throttle_ ? throttle_->closed_cycles() : 0; }

private:
    static constexpr std::uint32_t kNoCore = ~std::uint32_t{0};
    static constexpr std::size_t kCalendarCycles = 1024;

    struct Core {
        InjectionState times;
        Random destinations{0};
        /// Its packets in the fabric's queues.
        std::uint32_t queued = 0;
        /// The next core on the same page of the calendar.
        std::uint32_t follower = kNoCore;
    };

    void book(std::uint32_t core, Cycle earliest);
    void send_due(std::uint32_t core, Cycle now);
    void draw_route();
    Cycle next_booking(Cycle now) const;

    Fabric& fabric_;
    const SyntheticTraffic& traffic_;
    OnDelivered on_delivered_;
    InjectionProcess process_;
    RoutingNeeds needs_;
    /// The most packets that a core keeps in the fabric's queues.
    std::uint32_t window_;
    unsigned vnets_;
    Message packet_;
    std::optional<Throttle> throttle_;
    std::vector<Core> cores_;
    /// Page `cycle % kCalendarCycles` lists the cores with room whose next packet is due then, or
    /// whole turns of the calendar later.
    std::array<std::uint32_t, kCalendarCycles> calendar_{};
    std::uint32_t booked_ = 0;
    /// Cores with room and a packet that is due.
    std::vector<std::uint32_t> ready_;
};

/// Makes each core refuse each virtual network's flits in a share `chance` of the cycles.
SinkStall random_sink_stalls(double chance, std::uint64_t seed);

}  // namespace cubenoc
