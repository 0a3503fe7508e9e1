#include "testbench/monitors/message_log.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>
#include <tuple>

#include "hw/design/tree_table.hpp"
#include "hw/flit/payload.hpp"

namespace cubenoc {

bool stands_for_its_flits(const Design& design, const Message& message) {
    if (message.tree == kNoTree) {
        return true;
    }
    const std::vector<CoreId>& members = trees_of(design)[message.tree].members;
    return message.operation != TreeOperation::multicast
               ? message.source == members.front()
               : message.destination == members[message.source == members.front() ? 1 : 0];
}

void MessageLog::on_sent(MessageSlot slot, Cycle now) {
    under_way_.resize(std::max<std::size_t>(under_way_.size(), slot + 1));
    under_way_[slot] = {now, now};
}

void MessageLog::on_delivered(const Message& message, MessageSlot slot, Cycle now) {
    const auto [sent, injected] = under_way_[slot];
    Random draw(identity_hash(message.source, message.id, message.stream), sent);
    const double priority = static_cast<double>(flits_of(design_, message)) / (1 - draw.unit());
    if (priority < grain_flits_ || !stands_for_its_flits(design_, message)) {
        return;
    }
    kept_.push_back({message, sent, injected, now, priority});
    thin(capacity_);
}

void MessageLog::thin(std::size_t messages) {
    while (kept_.size() > messages) {
        grain_flits_ *= 2;
        std::erase_if(kept_, [&](const LoggedMessage& one) { return one.priority < grain_flits_; });
    }
}

const std::vector<LoggedMessage>& MessageLog::sorted() {
    std::ranges::sort(kept_, {},
                      [](const LoggedMessage& one) { return std::pair(one.sent, one.priority); });
    return kept_;
}

double MessageLog::weight_flits(const Message& message) const {
    return std::max(static_cast<double>(flits_of(design_, message)), grain_flits_);
}

}  // namespace cubenoc
