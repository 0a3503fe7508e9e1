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
    Outgoing& outgoing = outgoing_[next_slot_] = Outgoing(design_, message);
    outgoing.slot = next_slot_++;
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
    const CoreId core = at.sink(pins.arrival.header);
    if (hooks_->on_flit) {
        hooks_->on_flit(core, pins.arrival, now);
    }
    if (hooks_->on_message) {
        assemble(core, pins.arrival, now);
    }
}

void HookedCores::inject(std::uint32_t site) {
    CorePins& pins = pins_[site];
    if (const std::optional<Injection> taken =
            queues_.offer(site, interfaces_[site]->device(), pins)) {
        const MessageSlot slot = queues_.front(site, taken->core, taken->vnet).slot;
        if (queues_.advance(site, taken->core, taken->vnet)) {
            outgoing_.erase(slot);
        }
    }
}

void HookedCores::assemble(CoreId core, const FlitPins& flit, Cycle now) {
    const Header& header = flit.header;
    const auto entry = incoming_.try_emplace({header.source, header.message}).first;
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
