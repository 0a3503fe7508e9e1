#include "hw/vector/packet_interfaces.hpp"

#include "hw/base/prefetch.hpp"
#include "hw/flit/sideband.hpp"

namespace cubenoc {

PacketInterfaces::PacketInterfaces(VectorContext& context, Terminals& terminals)
    : context_(context),
      terminals_(terminals),
      vnets_(context.design.router.vnets),
      vnet_vcs_(context.design.router.vcs),
      pool_(context.design.packet_flits, carried_bytes(context.design)),
      waiting_(terminals.sites().size()),
      ejections_(terminals.sites().size()),
      ended_(ejections_.size()) {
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
    Ejection* ejections = ejections_.data();
    for (std::uint32_t number = 0; number < strips.size(); ++number) {
        if (!context_.wakefulness.awake(number, tick)) {
            continue;
        }
        const CellList<CoreSignal>& credits = strips[number].to_cores[credit_phase].credits;
        credits_out_ -= credits.size();
        for (const CoreSignal credit : credits) {
            senders[credit.site()].credited |= bit<VcMask>(credit.vc());
            ++senders[credit.site()].credits[credit.vc()];
        }
        for (const CoreSignal flit : strips[number].to_cores[flit_phase].flits) {
            if (buffered) {
                receivers_[flit.site()].occupied |= bit<VcMask>(flit.vc());
                ++receivers_[flit.site()].waiting[flit.vc()];
                waiting_.insert(flit.site());
            } else {
                *ejections++ = front(flit.site(), flit.vc());
            }
        }
    }
    eject({ejections_.data(), ejections}, tick);
    if (buffered) {
        eject_waiting(tick);
    }
}

// A core's stalls can depend on what has arrived at its other ports, so each flit goes by itself.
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
            eject(std::array{front(site, vc)}, tick);
        }
    });
}

inline PacketInterfaces::Ejection PacketInterfaces::front(std::uint32_t site, unsigned vc) {
    Receiver& receiver = receivers_[site];
    Packet& packet =
        context_.queues.front(context_.wires.port_of_site(site), vc, receiver.read[vc]);
    prefetch(&packet, 2);
    return {&packet, &receiver, receiver.cell, static_cast<std::uint16_t>(vc),
            receiver.arrived[vc]};
}

inline void PacketInterfaces::eject(std::span<const Ejection> ejections, const Tick& tick) {
    const CellWires& wires = context_.wires;
    std::uint8_t* const credits = wires.due(tick.phase, wires.core_delays().ejected_credit).credits;
    Packet** ended = ended_.data();
    for (const auto [packet, receiver, cell, vc, position] : ejections) {
        const bool tail = position + 1 == packet->flits;
        const std::uint8_t read = receiver->read[vc];
        const std::uint8_t next = context_.queues.after(read);
        receiver->arbiter.grant(vc);
        receiver->arrived[vc] = (position + 1) * unsigned{!tail};
        receiver->read[vc] = read + (next - read) * int{tail};
        credits[cell] = bit<unsigned>(vc);
        *ended = packet;
        ended += tail ? 1 : 0;
    }
    for (const Ejection& one : ejections) {
        terminals_.deliver(one.receiver->core, *one.packet, one.position, tick.now);
    }
    pool_.release({ended_.data(), ended});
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
