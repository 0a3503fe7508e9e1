#include "hw/systemc/core_channel.hpp"

#include <algorithm>

#include "hw/systemc/core_channels.hpp"

namespace cubenoc {

bool CoreChannel::has_room(const CoreMessage& message) const {
    network_.require_sendable(core_, message);
    return sending_[message.vnet] < queue_messages_;
}

void CoreChannel::enqueue(CoreMessage message) {
    message.source = core_;
    network_.post(std::move(message));
}

void CoreChannel::send(CoreMessage message) {
    while (!has_room(message)) {
        sc_core::wait(changed_);
    }
    enqueue(std::move(message));
}

bool CoreChannel::try_send(const CoreMessage& message) {
    const bool accepted = has_room(message);
    if (accepted) {
        enqueue(message);
    }
    return accepted;
}

CoreMessage CoreChannel::receive(std::optional<unsigned> vnet) {
    std::optional<CoreMessage> message;
    while (!(message = try_receive(vnet))) {
        sc_core::wait(changed_);
    }
    return std::move(*message);
}

std::optional<CoreMessage> CoreChannel::try_receive(std::optional<unsigned> vnet) {
    network_.require_vnet(vnet.value_or(0));
    const auto oldest = std::ranges::find_if(
        received_, [&](const CoreMessage& message) { return !vnet || message.vnet == *vnet; });
    if (oldest == received_.end()) {
        return std::nullopt;
    }
    CoreMessage message = std::move(*oldest);
    received_.erase(oldest);
    if (taken_at_ != sc_core::sc_time_stamp()) {
        taken_at_ = sc_core::sc_time_stamp();
        just_taken_ = {};
    }
    --waiting_[message.vnet];
    ++just_taken_[message.vnet];
    return message;
}

void CoreChannel::on_injected(unsigned vnet) {
    if (sending_[vnet]-- == queue_messages_) {
        changed_.notify(sc_core::SC_ZERO_TIME);
    }
}

void CoreChannel::on_arrived(std::uint64_t place, CoreMessage message) {
    const unsigned vnet = message.vnet;
    Flow& flow = flows_[{message.source, vnet}];
    flow.early.emplace(place, std::move(message));
    while (auto next = flow.early.extract(flow.received)) {
        received_.push_back(std::move(next.mapped()));
        ++flow.received;
        ++waiting_[vnet];
        changed_.notify(sc_core::SC_ZERO_TIME);
    }
}

bool CoreChannel::refuses(unsigned vnet) const {
    const unsigned leaving = taken_at_ == sc_core::sc_time_stamp() ? just_taken_[vnet] : 0;
    return waiting_[vnet] + leaving >= queue_messages_;
}

void CoreChannel::reset() {
    sending_ = waiting_ = just_taken_ = {};
    received_.clear();
    flows_.clear();
    changed_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace cubenoc
