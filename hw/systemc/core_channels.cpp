#include "hw/systemc/core_channels.hpp"

#include <cubenoc/trees.hpp>

#include <algorithm>

#include "hw/analysis/paths.hpp"
#include "hw/base/require.hpp"
#include "hw/kernel/datapath.hpp"

namespace cubenoc {
namespace {

std::vector<CoreId> destinations_of(const CoreMessage& message) {
    std::vector<CoreId> all = message.more_destinations;
    all.insert(all.begin(), message.destination);
    return all;
}

}  // namespace

CoreChannels::~CoreChannels() {
    fabric_.detach(*this);
    fabric_.datapath().terminals().bound_sinks(nullptr);
}

CoreChannel& CoreChannels::open(CoreId core, unsigned queue_messages) {
    const std::uint32_t cores = fabric_.design().topology->endpoints();
    require_range("a core's number", index(core), 0, cores - 1);
    if (queue_messages == 0) {
        refuse("the port of core {} needs queues of at least 1 message", core);
    }
    if (channels_.empty()) {
        channels_.resize(cores);
        launched_.resize(cores);
        fabric_.attach_owner(*this);
        fabric_.datapath().terminals().bound_sinks(this);
    }
    std::unique_ptr<CoreChannel>& opened = channels_[index(core)];
    if (!opened) {
        opened = std::make_unique<CoreChannel>(*this, core, queue_messages);
    } else if (opened->queue_messages() != queue_messages) {
        refuse("the port of core {} already has queues of {} messages, not {}", core,
               opened->queue_messages(), queue_messages);
    }
    return *opened;
}

void CoreChannels::require_vnet(unsigned vnet) const {
    require_range("a message's virtual network", vnet, 0, fabric_.design().router.vnets - 1);
}

void CoreChannels::require_sendable(CoreId source, const CoreMessage& message) const {
    require_vnet(message.vnet);
    const std::vector<CoreId> destinations = destinations_of(message);
    for (const CoreId core : destinations) {
        require_range("a message's destination", index(core), 0, channels_.size() - 1);
        if (!channels_[index(core)]) {
            refuse(
                "core {} has no port to receive a message; bind a CorePort to core({}) of the "
                "network",
                core, core);
        }
    }
    if (destinations.size() > 1) {
        require_multicast(fabric_.design(), {.source = source}, destinations);
    }
}

void CoreChannels::post(CoreMessage message) {
    channel(message.source).on_posted(message);
    posted_.push_back({std::move(message), sc_core::sc_time_stamp()});
    wake_();
}

Cycle CoreChannels::on_cycle(Cycle now) {
    while (!posted_.empty() && posted_.front().time < sc_core::sc_time_stamp()) {
        launch(std::move(posted_.front().message), now);
        posted_.pop_front();
    }
    return posted_.empty() ? kNever : now + 1;
}

// The routing function's draws depend on the source and on its count of messages alone.
void CoreChannels::launch(CoreMessage message, Cycle now) {
    const Design& design = fabric_.design();
    const std::uint32_t id = launched_[index(message.source)]++;
    const Draws draws = draw_for(design, message.vnet, message.source, message.destination,
                                 Random(index(message.source), id));
    const auto sent =
        std::make_shared<const std::vector<std::byte>>(std::exchange(message.data, {}));
    Message outgoing{.id = id,
                     .source = message.source,
                     .destination = message.destination,
                     .bytes = sent->size(),
                     .data = sent->data(),
                     .vnet = static_cast<std::uint8_t>(message.vnet),
                     .ties = draws.ties,
                     .intermediate = draws.intermediate};
    const std::vector<CoreId> destinations = destinations_of(message);
    if (destinations.size() > 1 && message.vnet == 0) {
        std::vector<CoreId> group = destinations;
        group.push_back(message.source);
        outgoing.tree = find_tree(design, std::move(group));
    }
    const std::vector<MessageSlot> slots = destinations.size() > 1
                                               ? fabric_.multicast(*this, outgoing, destinations)
                                               : std::vector{fabric_.send_as(*this, outgoing)};
    for (std::size_t number = 0; number < slots.size(); ++number) {
        in_flight_.resize(std::max<std::size_t>(in_flight_.size(), slots[number] + 1));
        in_flight_[slots[number]] = {
            sent,
            {destinations[number], std::vector<std::byte>(sent->size()), message.vnet,
             message.source, now},
            channel(destinations[number]).next_in_order(message.source, message.vnet)};
    }
}

void CoreChannels::on_injected(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) {
    channel(message.source).on_injected(message.vnet);
}

void CoreChannels::on_flit(const Arrival& arrival) {
    read_payload(arrival, in_flight_[arrival.slot].received.data);
}

void CoreChannels::on_delivered(const Message& message, MessageSlot slot, Cycle now) {
    InFlight done = std::move(in_flight_[slot]);
    done.received.arrived = now;
    channel(message.destination).on_arrived(done.place, std::move(done.received));
}

bool CoreChannels::refuses(CoreId core, unsigned vnet) const {
    // What comes by a tree joins the queue of virtual network 0.
    return channels_[index(core)] &&
           channel(core).refuses(vnet < fabric_.design().router.vnets ? vnet : 0);
}

void CoreChannels::reset() {
    in_flight_.clear();
    std::ranges::fill(launched_, 0);
    for (const auto& opened : channels_) {
        if (opened) {
            opened->reset();
        }
    }
    // These have not entered the network yet, so they outlast the reset.
    for (const Posted& posted : posted_) {
        channel(posted.message.source).on_posted(posted.message);
    }
}

}  // namespace cubenoc
