#include "hw/systemc/endpoint.hpp"

#include "hw/base/require.hpp"

namespace cubenoc {

Endpoint::Endpoint(const Design& design, const InterfaceSite& site, Sinks& sinks)
    : design_(design),
      site_(site),
      sinks_(sinks),
      device_(model_interface(site.parameters)),
      queues_(site.parameters.cores * site.parameters.vnets) {
    pins_.offers.resize(queues_.size());
    pins_.stalled.resize(queues_.size());
}

void Endpoint::send(const Message& message) {
    const std::uint32_t first_core = index(site_.first_core);
    require_range("the source of a message at this interface", index(message.source), first_core,
                  first_core + site_.parameters.cores - 1);
    const Header header = first_header(design_, message);
    const unsigned core = index(message.source) - first_core;
    queues_[core * site_.parameters.vnets + message.vnet].push_back({message, header});
}

void Endpoint::reset() {
    device_->reset();
    sinks_.reset();
    for (std::deque<Outgoing>& queue : queues_) {
        if (!queue.empty()) {
            queue.front().header.offset = 0;
        }
    }
}

void Endpoint::arrive(Cycle now, const PortPins& in, PortPins& out) {
    const unsigned vnets = site_.parameters.vnets;
    const std::uint32_t first_core = index(site_.first_core);
    device_->clock(in, out);
    for (unsigned at = 0; at < pins_.stalled.size(); ++at) {
        pins_.stalled[at] = sinks_.stalled(CoreId{first_core + at / vnets}, at % vnets, now);
    }
    device_->eject(pins_);
    if (!pins_.arrival.valid) {
        return;
    }
    const CoreId core{first_core + (site_.parameters.cores > 1 ? pins_.arrival.header.core : 0U)};
    sinks_.deliver(core, pins_.arrival, now);
}

void Endpoint::inject() {
    const unsigned flit_bytes = site_.parameters.flit_bytes;
    for (unsigned at = 0; at < queues_.size(); ++at) {
        FlitPins& offer = pins_.offers[at];
        offer.valid = !queues_[at].empty();
        if (offer.valid) {
            const Outgoing& next = queues_[at].front();
            offer.header = next.header;
            offer.header.last = next.header.offset + 1 == flits_for(next.message.bytes, flit_bytes);
            offer.payload.resize(flit_bytes);
            write_payload(next.message, next.header.offset, offer.payload);
        }
    }
    device_->inject(pins_);
    if (pins_.taken >= 0) {
        ++queues_[pins_.taken].front().header.offset;
        if (pins_.offers[pins_.taken].header.last) {
            queues_[pins_.taken].pop_front();
        }
    }
}

}  // namespace cubenoc
