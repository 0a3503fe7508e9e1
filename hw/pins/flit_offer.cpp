#include "hw/pins/flit_offer.hpp"

#include "hw/flit/sideband.hpp"
#include "hw/kernel/datapath.hpp"
#include "hw/node/terminals.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

Message on_first_ports(const Topology& topology, CoreId source, CoreId destination, unsigned vnet) {
    Message message{.source = source,
                    .destination = destination,
                    .vnet = static_cast<std::uint8_t>(vnet),
                    .injection_port = 0};
    if (endpoint_ports(topology, destination) > 1) {
        message.ejection_port = 0;
    }
    return message;
}

}  // namespace

FlitOffer::FlitOffer(Fabric& fabric, Observer& owner, CoreId source, unsigned vnet)
    : fabric_(fabric),
      owner_(owner),
      source_(source),
      vnet_(vnet),
      site_(fabric.datapath().terminals().first_site(fabric.design().topology->router_of(source)) +
            first_site_of(*fabric.design().topology, source)),
      packet_(std::size_t{fabric.design().packet_flits} * carried_bytes(fabric.design())) {}

Header FlitOffer::header(const Design& design, CoreId source, CoreId destination, unsigned vnet) {
    return Outgoing(design, on_first_ports(*design.topology, source, destination, vnet)).header;
}

void FlitOffer::offer(const FlitPins& flit) {
    if (flit.valid && !slot_) {
        const Topology& topology = *fabric_.design().topology;
        Message message =
            on_first_ports(topology, source_,
                           endpoint_at(topology, flit.header.destination, flit.header.core), vnet_);
        message.id = packets_++;
        message.bytes = packet_.size();
        message.data = packet_.data();
        slot_ = fabric_.send_as(owner_, message);
        sent_flits_ = 0;
    }
    if (flit.valid) {
        std::ranges::copy(flit.payload, &packet_.at(sent_flits_ * flit.payload.size()));
        last_ = flit.header.last;
    }
    if (slot_) {
        fabric_.datapath().terminals().offer_next(site_, *slot_, flit.valid, last_);
    }
}

bool FlitOffer::taken() {
    if (!slot_ || fabric_.datapath().terminals().injected_flits(*slot_) == sent_flits_) {
        return false;
    }
    ++sent_flits_;
    if (last_) {
        slot_.reset();
    }
    return true;
}

}  // namespace cubenoc
