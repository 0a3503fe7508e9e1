// The network interfaces of the vector kernel. They decide as an Injector and an Ejector of one
// core do, but take each packet from the terminals whole, and count its flits.
#pragma once

#include "hw/base/active_set.hpp"
#include "hw/node/terminals.hpp"
#include "hw/vector/strip.hpp"

namespace cubenoc {

class PacketInterfaces {
public:
    /// Both outlive it.
    PacketInterfaces(VectorContext& context, Terminals& terminals);

    /// Takes the credits and the flits that come from the routers, and hands flits to the cores.
    void arrive(std::span<const Strip> strips, const Tick& tick);
    void inject(const Tick& tick);

    std::uint64_t credits_out() const { return credits_out_; }

private:
    template <class Value>
    using ByVc = std::array<Value, kCellVcs>;

    /// The packet that one virtual network is injecting.
    struct Sending {
        /// Where its next flit's time goes, and the end of those. They are equal between packets.
        Cycle* injected = nullptr;
        Cycle* end = nullptr;
        /// Within a packet only its own VC, and else all of the virtual network's.
        VcMask vcs = 0;
        std::uint16_t vc = 0;
        RoundRobinArbiter arbiter;
    };

    struct Sender {
        std::uint32_t cell = 0;
        VcMask credited = 0;
        RoundRobinArbiter vnet_arbiter;
        ByVc<std::uint8_t> credits{};
        ByVc<std::uint8_t> write{};
    };

    /// The packet that is arriving on one VC, and its flits so far.
    struct Arriving {
        Packet* packet = nullptr;
        unsigned flits = 0;
    };

    struct Receiver {
        std::uint32_t cell = 0;
        CoreId core{};
        /// The VCs whose flits wait, which they do only while cores can stall.
        VcMask occupied = 0;
        RoundRobinArbiter arbiter;
        ByVc<std::uint8_t> waiting{};
        ByVc<std::uint8_t> read{};
        ByVc<Arriving> arriving{};
    };

    VcMask vcs_of(unsigned vnet) const { return low_bits<VcMask>(vnet_vcs_) << vnet * vnet_vcs_; }
    /// The one that injects, if any can.
    std::optional<unsigned> choose_vnet(std::uint32_t site);
    void begin_packet(std::uint32_t site, unsigned vnet, unsigned vc);
    /// `freed` is the row for the credits.
    void eject_waiting(std::uint8_t* freed, const Tick& tick);
    void eject(std::uint32_t site, unsigned vc, std::uint8_t* freed, Cycle now);

    VectorContext& context_;
    Terminals& terminals_;
    unsigned vnets_;
    unsigned vnet_vcs_;
    PacketPool pool_;
    /// By interface.
    std::vector<Sender> senders_;
    std::vector<Receiver> receivers_;
    /// By interface and virtual network.
    std::vector<Sending> sending_;
    ActiveSet waiting_;
    std::uint64_t credits_out_ = 0;
};

}  // namespace cubenoc
