#include "hw/systemc/sinks.hpp"

#include <algorithm>

namespace cubenoc {

void Sinks::deliver(CoreId core, const FlitPins& flit, Cycle now) {
    if (hooks_->on_flit) {
        hooks_->on_flit(core, flit, now);
    }
    if (!hooks_->on_message) {
        return;
    }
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
