// The part of Terminals that serves multicasts and reductions. Each receiver of a multicast, and
// each part of a reduction, has a message and a slot of its own.
#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/flit/header_fields.hpp"
#include "hw/flit/tree_adder.hpp"
#include "hw/node/terminals.hpp"

namespace cubenoc {

std::vector<CoreId> Terminals::receivers_on_tree(const Message& message) const {
    first_header(design_, message);
    const Tree& tree = trees_of(design_)[message.tree];
    if (is_reduction(message.operation)) {
        return {message.to_root ? tree.root.value() : message.source};
    }
    std::vector<CoreId> others = tree.members;
    std::erase(others, message.source);
    return others;
}

std::vector<MessageSlot> Terminals::multicast(const Message& message,
                                              std::span<const CoreId> destinations, Observer* owner,
                                              Cycle now) {
    require_multicast(design_, message, destinations);
    if (message.tree != kNoTree) {
        std::vector<CoreId> sorted(destinations.begin(), destinations.end());
        std::ranges::sort(sorted);
        if (sorted != receivers_on_tree(message)) {
            refuse("the destinations of message {} are not the other members of tree {}",
                   message.id, message.tree);
        }
        return send_on_tree(message, destinations, owner, now);
    }
    // The copies all ask for the same id.
    if (!ids_) {
        track_ids();
    }
    std::vector<MessageSlot> slots;
    for (Message copy = message; const CoreId destination : destinations) {
        copy.destination = destination;
        slots.push_back(send(copy, owner, now));
    }
    return slots;
}

std::vector<MessageSlot> Terminals::send_on_tree(const Message& message,
                                                 std::span<const CoreId> receivers, Observer* owner,
                                                 Cycle now) {
    Outgoing outgoing(design_, message);
    if (is_reduction(message.operation)) {
        on_trees_.require_match(message);
    }
    const std::uint32_t site = site_for(outgoing, now);
    std::vector<MessageSlot> numbers;
    for (const CoreId receiver : receivers) {
        outgoing.message.destination = receiver;
        numbers.push_back(outgoing.slot = allocate_slot());
        *slots_[outgoing.slot] = {outgoing, owner, outgoing.flits};
    }
    on_trees_.add(outgoing.message, numbers, receivers);
    queues_.push(site, slots_[numbers.front()]->outgoing);
    for (const MessageSlot number : numbers) {
        const Slot& slot = *slots_[number];
        tell(slot,
             [&](Observer& observer) { observer.on_sent(slot.outgoing.message, number, now); });
    }
    return numbers;
}

void Terminals::take_on_tree(std::uint32_t site, const Injection& injection,
                             std::span<std::byte> payload, Cycle now) {
    for (const unsigned core : Bits{injection.joined | bit<PortMask>(injection.core)}) {
        const Outgoing& outgoing = queues_.front(site, core, injection.vnet);
        if (core != injection.core) {
            std::array<std::byte, kMaxFlitBytes> more{};
            write_payload(outgoing.message, outgoing.header.offset,
                          std::span(more).first(payload.size()));
            reduce_into(outgoing.message.operation, payload, more);
        }
        ++injected_flits_;
        on_trees_.note_injection(outgoing.slot, now);
        if (queues_.advance(site, core, injection.vnet)) {
            std::ranges::copy(on_trees_.slots_of(outgoing.slot), std::back_inserter(injected_));
        }
    }
}

void Terminals::deliver_on_tree(const InterfaceSite& site, unsigned tree_slot, FlitPool& pool,
                                FlitRef flit, Cycle now) {
    const Header& header = pool[flit].header;
    for (const unsigned place : Bits{site.tree_sinks(header, tree_slot)}) {
        const CoreId core = site.core(place);
        if (site.is_echo(header, core)) {
            continue;
        }
        const std::optional<MessageSlot> number = on_trees_.due(core, tree_slot, header);
        Slot* const slot = number ? slots_[*number].get() : nullptr;
        const std::uint64_t arrived = number ? slot->outgoing.flits - slot->expected_flits : 0;
        if (!number || arrived >= on_trees_.injections(*number).size()) {
            throw ProtocolError(
                fmt::format("cycle {}, core {}: {} arrives in tree slot {}, but is not due there",
                            now, core, flit_name(header), tree_slot));
        }
        const Cycle injected = on_trees_.injections(*number)[arrived];
        const Arrival arrival{slot->outgoing.message,
                              *number,
                              header,
                              pool.payload(flit),
                              core,
                              now,
                              injected,
                              injected};
        ++delivered_flits_;
        tell(*slot, [&](Observer& observer) { observer.on_flit(arrival); });
        if (--slot->expected_flits == 0) {
            for (const MessageSlot ended : on_trees_.retire(*number)) {
                slots_[ended]->expected_flits = 0;
                complete(*slots_[ended], now);
            }
        }
    }
    pool.release(flit);
}

}  // namespace cubenoc
