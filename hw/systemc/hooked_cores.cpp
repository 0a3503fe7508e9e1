#include "hw/systemc/hooked_cores.hpp"

#include <algorithm>

#include "hw/base/require.hpp"

namespace cubenoc {

HookedCores::HookedCores(Design design, std::vector<InterfaceSite> sites,
                         std::vector<InterfaceLogic*> interfaces, const CoreHooks* hooks)
    : design_(std::move(design)),
      queues_(std::move(sites)),
      interfaces_(std::move(interfaces)),
      hooks_(hooks) {
    for (const InterfaceSite& site : queues_.sites()) {
        pins_.emplace_back(site.parameters);
    }
    for (InterfaceLogic* interface : interfaces_) {
        interface->on_edges([this] { on_interface_clocked(); });
    }
}

void HookedCores::send(std::uint32_t site, const Message& message) {
    const InterfaceSite& at = queues_.sites()[site];
    require_range("the source of a message at this interface", index(message.source),
                  index(at.first_core), index(at.first_core) + at.parameters.cores - 1);
    if (message.packet_flits != 0) {
        // Here a receiver has only the `last` bit to tell where a message ends.
        refuse("a network that is wired by hand takes no message with its own size of packets");
    }
    Outgoing placed(design_, message);
    if ((at.live_vnets & bit<VcMask>(placed.vnet)) == 0) {
        refuse("message {} is for tree {}, which uses another port of core {}", message.id,
               message.tree, message.source);
    }
    placed.slot = next_slot_++;
    Outgoing& outgoing = outgoing_[placed.slot] = placed;
    queues_.push(site, outgoing);
}

// The hooks run in the edge's own delta cycle, so they read signals as any clocked process does.
void HookedCores::on_interface_clocked() {
    if (++clocked_ < interfaces_.size()) {
        return;
    }
    clocked_ = 0;
    if (interfaces_.front()->now() == kNever) {
        return restart();
    }
    for (std::uint32_t site = 0; site < interfaces_.size(); ++site) {
        eject(site);
    }
    queues_.sending().for_each([this](std::uint32_t site) { inject(site); });
}

void HookedCores::restart() {
    for (auto& entry : outgoing_) {
        entry.second.begin_packet(0);
    }
    incoming_.clear();
}

void HookedCores::eject(std::uint32_t site) {
    const InterfaceSite& at = queues_.sites()[site];
    const Cycle now = interfaces_[site]->now();
    CorePins& pins = pins_[site];
    at.write_stalls(pins.stalled, [&](CoreId core, unsigned vnet) {
        return hooks_->stalls && hooks_->stalls(core, vnet, now);
    });
    interfaces_[site]->device().eject(pins);
    if (!pins.arrival.valid) {
        return;
    }
    const unsigned vnet = vnet_of_vc(at.parameters, pins.arrival.vc);
    if (vnet < at.parameters.vnets) {
        return receive(at.sink(pins.arrival.header), vnet, pins.arrival, now);
    }
    for (const unsigned place :
         Bits{at.tree_sinks(pins.arrival.header, vnet - at.parameters.vnets)}) {
        if (!at.is_echo(pins.arrival.header, at.core(place))) {
            receive(at.core(place), vnet, pins.arrival, now);
        }
    }
}

void HookedCores::receive(CoreId core, unsigned vnet, const FlitPins& flit, Cycle now) {
    if (hooks_->on_flit) {
        hooks_->on_flit(core, flit, now);
    }
    if (hooks_->on_message) {
        assemble(core, vnet, flit, now);
    }
}

void HookedCores::inject(std::uint32_t site) {
    CorePins& pins = pins_[site];
    if (const std::optional<Injection> taken =
            queues_.offer(site, interfaces_[site]->device(), pins)) {
        for (const unsigned core : Bits{taken->joined | bit<PortMask>(taken->core)}) {
            const MessageSlot slot = queues_.front(site, core, taken->vnet).slot;
            if (queues_.advance(site, core, taken->vnet)) {
                outgoing_.erase(slot);
            }
        }
    }
}

void HookedCores::assemble(CoreId core, unsigned vnet, const FlitPins& flit, Cycle now) {
    const Header& header = flit.header;
    const auto entry = incoming_.try_emplace({core, vnet, header.source, header.message}).first;
    Incoming& message = entry->second;
    const std::size_t start = std::size_t{header.offset} * flit.payload.size();
    message.data.resize(std::max(message.data.size(), start + flit.payload.size()));
    std::ranges::copy(flit.payload, &message.data[start]);
    if (header.last) {
        message.expected_flits = header.offset + std::uint64_t{1};
    }
    if (++message.flits == message.expected_flits) {
        const Received received{header.source, core, header.message, std::move(message.data), now};
        incoming_.erase(entry);
        hooks_->on_message(received);
    }
}

}  // namespace cubenoc
