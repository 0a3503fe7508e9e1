#include "hw/pins/pin_terminals.hpp"

#include <fmt/core.h>

#include "hw/flit/header_fields.hpp"
#include "hw/flit/sideband.hpp"

namespace cubenoc {

PinTerminals::PinTerminals(const Design& design, Terminals& terminals)
    : terminals_(terminals), pool_(carried_bytes(design)) {
    for (const InterfaceSite& site : terminals.sites()) {
        pins_.emplace_back(site.parameters);
    }
}

void PinTerminals::reset() {
    pool_.clear();
    boundary_.clear();
}

bool PinTerminals::eject(std::uint32_t site, InterfaceDevice& device, Cycle now) {
    read_arrival(site, device, now);
    return deliver_arrival(site, now);
}

void PinTerminals::read_arrival(std::uint32_t site, InterfaceDevice& device, Cycle now) {
    const InterfaceSite& at = terminals_.sites()[site];
    CorePins& pins = pins_[site];
    at.write_stalls(pins.stalled, [&](CoreId core, unsigned vnet) {
        return terminals_.stalled(core, vnet, now);
    });
    device.eject(pins);
}

bool PinTerminals::deliver_arrival(std::uint32_t site, Cycle now) {
    const FlitPins& arrival = pins_[site].arrival;
    if (arrival.valid) {
        deliver(site, arrival, now);
    }
    return arrival.valid;
}

void PinTerminals::deliver(std::uint32_t site, const FlitPins& arrival, Cycle now) {
    const InterfaceSite& at = terminals_.sites()[site];
    const std::optional<FlitRef> flit =
        boundary_.leave(arrival, arrival.vc >= unicast_vcs(at.parameters));
    if (!flit || arrival.vc >= port_vcs(at.parameters)) {
        throw ProtocolError(fmt::format(
            "cycle {}, core {}: {} arrives{}", now, index(at.first_core), flit_name(arrival.header),
            flit ? " on a VC that does not exist" : ", but is not in the network"));
    }
    terminals_.deliver(site, arrival.vc, pool_, *flit, now);
}

bool PinTerminals::inject(std::uint32_t site, InterfaceDevice& device, Cycle now) {
    const std::optional<Injection> taken = terminals_.queues().offer(site, device, pins_[site]);
    if (taken) {
        take(site, *taken, now);
    }
    return taken.has_value();
}

void PinTerminals::take(std::uint32_t site, const Injection& injection, Cycle now) {
    boundary_.enter(terminals_.take(site, injection, pool_, now),
                    injection.vnet >= terminals_.sites()[site].parameters.vnets);
}

}  // namespace cubenoc
