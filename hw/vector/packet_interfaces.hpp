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
        RoundRobinArbiter arbiter;
    };

    struct Sender {
        std::uint32_t cell = 0;
        VcMask credited = 0;
        RoundRobinArbiter vnet_arbiter;
        ByVc<std::uint8_t> credits{};
        ByVc<std::uint8_t> write{};
    };

    struct Receiver {
        std::uint32_t cell = 0;
        CoreId core{};
        /// The VCs whose flits wait, which they do only while cores can stall.
        VcMask occupied = 0;
        RoundRobinArbiter arbiter;
        ByVc<std::uint8_t> waiting{};
        ByVc<std::uint8_t> read{};
        /// The flits that have arrived of the packet at the front.
        ByVc<std::uint8_t> arrived{};
    };

    /// A flit that goes to its core in this cycle.
    struct Ejection {
        Packet* packet;
        Receiver* receiver;
        std::uint32_t cell;
        std::uint16_t vc;
        /// Within its packet.
        std::uint16_t position;
    };

    VcMask vcs_of(unsigned vnet) const { return low_bits<VcMask>(vnet_vcs_) << vnet * vnet_vcs_; }
    /// The one that injects, if any can.
    std::optional<unsigned> choose_vnet(std::uint32_t site);
    void begin_packet(std::uint32_t site, unsigned vnet, unsigned vc);
    void eject_waiting(const Tick& tick);
    Ejection front(std::uint32_t site, unsigned vc);
    void eject(std::span<const Ejection> ejections, const Tick& tick);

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
    /// Within one cycle: its ejections, and the packets that those end.
    std::vector<Ejection> ejections_;
    std::vector<Packet*> ended_;
    std::uint64_t credits_out_ = 0;
};

}  // namespace cubenoc
