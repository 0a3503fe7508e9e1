#include "hw/vector/packet_interfaces.hpp"

#include "hw/flit/sideband.hpp"
#include "hw/node/packet_terminals.hpp"

namespace cubenoc {

PacketInterfaces::PacketInterfaces(VectorContext& context, Terminals& terminals)
    : context_(context),
      terminals_(terminals),
      vnets_(context.design.router.vnets),
      vnet_vcs_(context.design.router.vcs),
      pool_(context.design.packet_flits, carried_bytes(context.design)),
      waiting_(terminals.sites().size()) {
    for (const InterfaceSite& site : terminals.sites()) {
        const std::uint32_t cell = cell_of(site.port.value());
        senders_.push_back({.cell = cell, .credited = low_bits<VcMask>(context.vcs)});
        senders_.back().credits.fill(site.parameters.buffer_flits);
        receivers_.push_back({.cell = cell, .core = site.first_core});
        for (unsigned vnet = 0; vnet < vnets_; ++vnet) {
            sending_.push_back({.vcs = vcs_of(vnet)});
        }
    }
}

[[gnu::flatten]] void PacketInterfaces::arrive(std::span<const Strip> strips, const Tick& tick) {
    const CellWires& wires = context_.wires;
    const unsigned credit_phase = wires.earlier(tick.phase, wires.core_delays().injected_credit);
    const unsigned flit_phase = wires.earlier(tick.phase, wires.core_delays().ejected_flit);
    // One flit comes in a cycle and one can leave, so a flit waits only if a core stalls.
    const bool buffered = terminals_.can_stall() || !waiting_.empty();
    Sender* const senders = senders_.data();
    std::uint8_t* const freed = wires.due(tick.phase, wires.core_delays().ejected_credit).credits;
    for (std::uint32_t number = 0; number < strips.size(); ++number) {
        if (context_.wakefulness.awake(number, tick) == 0) {
            continue;
        }
        const CellList<CoreSignal>& credits = strips[number].to_cores[credit_phase].credits;
        credits_out_ -= credits.size();
        for (const CoreSignal credit : credits) {
            senders[credit.site()].credited |= credit.vc_mask();
            ++senders[credit.site()].credits[credit.vc()];
        }
        for (const CoreSignal flit : strips[number].to_cores[flit_phase].flits) {
            if (buffered) {
                receivers_[flit.site()].occupied |= bit<VcMask>(flit.vc());
                ++receivers_[flit.site()].waiting[flit.vc()];
                waiting_.insert(flit.site());
            } else {
                eject(flit.site(), flit.vc(), freed, tick.now);
            }
        }
    }
    if (buffered) {
        eject_waiting(freed, tick);
    }
}

[[gnu::noinline]] void PacketInterfaces::eject_waiting(std::uint8_t* freed, const Tick& tick) {
    waiting_.for_each([&](std::uint32_t site) {
        Receiver& receiver = receivers_[site];
        VcMask ready = 0;
        for (const unsigned vc : Bits{receiver.occupied}) {
            ready |= VcMask{!terminals_.stalled(receiver.core, vc / vnet_vcs_, tick.now)} << vc;
        }
        if (ready != 0) {
            const unsigned vc = receiver.arbiter.pick(ready);
            receiver.occupied &= ~(VcMask{--receiver.waiting[vc] == 0} << vc);
            waiting_.erase_if(site, receiver.occupied == 0);
            context_.wakefulness.wake(receiver.cell / kBlockCells, tick);
            eject(site, vc, freed, tick.now);
        }
    });
}

inline void PacketInterfaces::eject(std::uint32_t site, unsigned vc, std::uint8_t* freed,
                                    Cycle now) {
    Receiver& receiver = receivers_[site];
    Arriving& arriving = receiver.arriving[vc];
    if (arriving.packet == nullptr) {
        arriving = {
            &context_.queues.front(context_.wires.port_of_site(site), vc, receiver.read[vc])};
        receiver.read[vc] = context_.queues.after(receiver.read[vc]);
    }
    Packet& packet = *arriving.packet;
    const unsigned position = arriving.flits++;
    receiver.arbiter.grant(vc);
    freed[receiver.cell] = bit<unsigned>(vc);
    if (terminals_.deliver(receiver.core, packet, position, now)) {
        arriving.packet = nullptr;
        pool_.release(packet);
    }
}

inline std::optional<unsigned> PacketInterfaces::choose_vnet(std::uint32_t site) {
    Sender& sender = senders_[site];
    if (vnets_ == 1) {
        return (sender.credited & sending_[site].vcs) != 0 ? std::optional(0U) : std::nullopt;
    }
    unsigned ready = 0;
    for (unsigned vnet = 0; vnet < vnets_; ++vnet) {
        ready |= unsigned{terminals_.queues().port(site).offering(vnet) != 0 &&
                          (sender.credited & sending_[site * vnets_ + vnet].vcs) != 0}
                 << vnet;
    }
    if (ready == 0) {
        return std::nullopt;
    }
    const unsigned vnet = sender.vnet_arbiter.pick(ready);
    sender.vnet_arbiter.grant(vnet);
    return vnet;
}

inline void PacketInterfaces::begin_packet(std::uint32_t site, unsigned vnet, unsigned vc) {
    Packet& packet = pool_.allocate();
    terminals_.take_head(site, vnet, packet);
    std::uint8_t& write = senders_[site].write[vc];
    *context_.queues.place(senders_[site].cell, vc, write) = &packet;
    write = context_.queues.after(write);
    Sending& sending = sending_[site * vnets_ + vnet];
    sending.arbiter.grant(vc);
    sending.vc = vc;
    sending.vcs = bit<VcMask>(vc);
    sending.injected = packet.injected();
    sending.end = sending.injected + packet.flits;
}

[[gnu::flatten]] void PacketInterfaces::inject(const Tick& tick) {
    const CellWires& wires = context_.wires;
    std::uint8_t* const row = wires.due(tick.phase, wires.core_delays().injected_flit).flits;
    const Cycle now = tick.now;
    unsigned flits = 0;
    terminals_.queues().sending().for_each([&](std::uint32_t site) {
        const std::optional<unsigned> vnet = choose_vnet(site);
        if (!vnet) {
            return;
        }
        Sender& sender = senders_[site];
        Sending& sending = sending_[site * vnets_ + *vnet];
        if (sending.injected == sending.end) {
            // The head keeps the block awake for the flits behind it.
            context_.wakefulness.wake(sender.cell / kBlockCells, tick);
            begin_packet(site, *vnet, sending.arbiter.pick(sender.credited & sending.vcs));
        }
        const VcMask vc = sending.vcs;
        const std::uint32_t cell = sender.cell;
        const std::uint8_t credits = sender.credits[sending.vc] - 1;
        *sending.injected++ = now;
        const bool tail = sending.injected == sending.end;
        sender.credited ^= credits == 0 ? vc : 0;
        sender.credits[sending.vc] = credits;
        row[cell] = vc;
        ++flits;
        if (tail) {
            sending.vcs = vcs_of(*vnet);
            terminals_.take_tail(site, *vnet);
        }
    });
    credits_out_ += flits;
    terminals_.count_injected(flits);
}

}  // namespace cubenoc
