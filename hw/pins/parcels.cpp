#include "hw/pins/parcels.hpp"

#include "hw/node/terminals.hpp"

namespace cubenoc {

void Parcel::append(const Parcel& more) {
    ends_message = more.ends_message;
    bytes.insert(bytes.end(), more.bytes.begin(), more.bytes.end());
    flits.insert(flits.end(), more.flits.begin(), more.flits.end());
}

Parcels::Parcels(const Design& design, Terminals& terminals)
    : design_(design),
      terminals_(terminals),
      pool_(std::make_unique<FlitPool>(design.topology->link().flit_bytes)),
      sites_(design.topology->endpoints()) {
    for (std::uint32_t site = 0; site < terminals.sites().size(); ++site) {
        const InterfaceSite& at = terminals.sites()[site];
        for (unsigned core = 0; core < at.parameters.cores; ++core) {
            sites_[index(at.core(core))].push_back(site);
        }
    }
}

Parcels::~Parcels() = default;

const Message* Parcels::next(CoreId source, unsigned vnet) {
    std::vector<std::uint32_t>& sites = sites_[index(source)];
    for (auto site = sites.begin(); site != sites.end(); ++site) {
        const unsigned core = index(source) - index(terminals_.sites()[*site].first_core);
        if ((terminals_.queues().port(*site).offering(vnet) >> core & 1U) != 0) {
            std::rotate(sites.begin(), site, sites.end());
            return &terminals_.queues().front(sites.front(), core, vnet).message;
        }
    }
    return nullptr;
}

Parcel Parcels::take(CoreId source, unsigned vnet, std::size_t most_bytes, Cycle now) {
    const Message* const message = next(source, vnet);
    std::vector<std::uint32_t>& sites = sites_[index(source)];
    const unsigned core = index(source) - index(terminals_.sites()[sites.front()].first_core);
    const Outgoing& outgoing = terminals_.queues().front(sites.front(), core, vnet);
    const std::size_t flit_bytes = design_.topology->link().flit_bytes;
    Parcel parcel{.message = *message};
    do {
        const std::uint32_t offset = outgoing.header.offset;
        const Injection injection{.vnet = vnet,
                                  .core = core,
                                  .head = !outgoing.within_packet(),
                                  .tail = offset + 1 == outgoing.packet_end};
        const FlitRef flit = terminals_.take(sites.front(), injection, *pool_, now);
        const std::span<const std::byte> bytes =
            pool_->payload(flit).first(std::min(flit_bytes, message->bytes - offset * flit_bytes));
        parcel.bytes.insert(parcel.bytes.end(), bytes.begin(), bytes.end());
        parcel.flits.push_back(flit.place());
        parcel.ends_message = offset + 1 == outgoing.flits;
    } while (!parcel.ends_message && parcel.bytes.size() + flit_bytes <= most_bytes &&
             next(source, vnet) == message);
    // Within a message the turn stays, so that its parcels leave by one interface in their order.
    if (parcel.ends_message) {
        std::rotate(sites.begin(), sites.begin() + 1, sites.end());
    }
    return parcel;
}

void Parcels::receive(Parcel& parcel, std::span<const std::byte> bytes, Cycle now) {
    const Topology& topology = *design_.topology;
    const std::size_t flit_bytes = topology.link().flit_bytes;
    for (const std::byte byte : bytes) {
        const std::size_t at = parcel.arrived_bytes++;
        pool_->payload({parcel.flits.at(at / flit_bytes), false})[at % flit_bytes] = byte;
    }
    const std::size_t whole = parcel.ends_message && parcel.arrived_bytes == parcel.bytes.size()
                                  ? parcel.flits.size()
                                  : parcel.arrived_bytes / flit_bytes;
    const CoreId destination = parcel.message.destination;
    const std::uint32_t site = terminals_.first_site(topology.router_of(destination)) +
                               first_site_of(topology, destination);
    const unsigned vc = parcel.message.vnet * design_.router.vcs;
    for (; parcel.delivered_flits < whole; ++parcel.delivered_flits) {
        const FlitRef flit(parcel.flits[parcel.delivered_flits], false);
        terminals_.resume_packet(site, vc, (*pool_)[flit].injected);
        terminals_.deliver(site, vc, *pool_, flit, now);
    }
}

bool Parcels::stalled(CoreId endpoint, unsigned vnet, Cycle now) const {
    return terminals_.stalled(endpoint, vnet, now);
}

}  // namespace cubenoc
