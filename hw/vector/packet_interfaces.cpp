#include "hw/vector/packet_interfaces.hpp"

#include "hw/flit/sideband.hpp"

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
    const CoreDelays& delays = wires.core_delays();
    const unsigned credit_phase = wires.earlier(tick.phase, delays.injected_credit);
    const unsigned flit_phase = wires.earlier(tick.phase, delays.ejected_flit);
    const std::uint8_t* const credits = wires.sent(credit_phase).credits;
    const std::uint8_t* const flits = wires.sent(flit_phase).flits;
    ejected_credits_ = wires.due(tick.phase, delays.ejected_credit).credits;
    // One flit comes in a cycle and one can leave, so a flit waits only if a core stalls.
    const bool buffered = terminals_.can_stall() || !waiting_.empty();
    for (std::uint32_t number = 0; number < strips.size(); ++number) {
        if (!context_.wakefulness.awake(number, tick)) {
            continue;
        }
        const Strip& strip = strips[number];
        const CellList& credited = strip.to_cores[credit_phase].credits;
        credits_out_ -= credited.size;
        for (const unsigned in_strip : credited) {
            const std::uint32_t cell = number * kStripCells + in_strip;
            const VcMask vc = credits[cell];
            Sender& sender = senders_[wires.site_at(cell)];
            sender.credited |= vc;
            ++sender.credits[lowest(vc)];
        }
        for (const unsigned in_strip : strip.to_cores[flit_phase].flits) {
            const std::uint32_t cell = number * kStripCells + in_strip;
            const std::uint32_t site = wires.site_at(cell);
            const unsigned vc = lowest<unsigned>(flits[cell]);
            if (buffered) {
                receivers_[site].occupied |= bit<VcMask>(vc);
                ++receivers_[site].waiting[vc];
                waiting_.insert(site);
            } else {
                eject(site, vc, tick);
            }
        }
    }
    if (buffered) {
        eject_waiting(tick);
    }
}

[[gnu::noinline]] void PacketInterfaces::eject_waiting(const Tick& tick) {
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
            context_.wakefulness.wake(receiver.cell / kStripCells, tick);
            eject(site, vc, tick);
        }
    });
}

inline void PacketInterfaces::eject(std::uint32_t site, unsigned vc, const Tick& tick) {
    Receiver& receiver = receivers_[site];
    Packet& packet =
        context_.queues.front(context_.wires.port_of_site(site), vc, receiver.read[vc]);
    const unsigned position = receiver.arrived[vc]++;
    receiver.arbiter.grant(vc);
    ejected_credits_[receiver.cell] = bit<unsigned>(vc);
    terminals_.deliver(receiver.core, packet, position, tick.now);
    if (position + 1 == packet.flits) {
        receiver.arrived[vc] = 0;
        context_.queues.advance(receiver.read[vc]);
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
    context_.queues.push(senders_[site].cell, vc, senders_[site].write[vc], packet);
    Sending& sending = sending_[site * vnets_ + vnet];
    sending.arbiter.grant(vc);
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
            begin_packet(site, *vnet, sending.arbiter.pick(sender.credited & sending.vcs));
        }
        const VcMask vc = sending.vcs;
        *sending.injected++ = now;
        sender.credited ^= --sender.credits[lowest(vc)] == 0 ? vc : 0;
        row[sender.cell] = vc;
        context_.wakefulness.wake(sender.cell / kStripCells, tick);
        ++flits;
        if (sending.injected == sending.end) {
            sending.vcs = vcs_of(*vnet);
            terminals_.take_tail(site, *vnet);
        }
    });
    credits_out_ += flits;
    terminals_.count_injected(flits);
}

}  // namespace cubenoc
