#include "hw/pins/ready_cores.hpp"

#include "hw/flit/pair_hash.hpp"
#include "hw/pins/pin_terminals.hpp"

namespace cubenoc {

struct ReadyCores::Source {
    /// By virtual network.
    std::vector<Packetiser> packetisers;
    RoundRobinArbiter vnet_arbiter;
    FlitPins offer;
    Injection injection;
    /// The offer's packetiser, as it will be once the offer is taken.
    Packetiser after{0, 1};
    /// The last offer was not taken.
    bool refused = false;
};

ReadyCores::ReadyCores(const Design& design, Terminals& terminals, bool hold_offers)
    : design_(design),
      terminals_(terminals),
      pins_(std::make_unique<PinTerminals>(design, terminals)),
      hold_offers_(hold_offers) {
    reset();
}

ReadyCores::~ReadyCores() = default;

void ReadyCores::reset() {
    Source fresh;
    for (unsigned vnet = 0; vnet < design_.router.vnets; ++vnet) {
        fresh.packetisers.emplace_back(vnet, design_.packet_flits);
    }
    fresh.offer.payload.resize(design_.topology->link().flit_bytes);
    sources_.assign(terminals_.sites().size(), fresh);
    pins_->reset();
}

bool ReadyCores::empty() const { return pins_->empty(); }

VcMask ReadyCores::accepted_vcs(std::uint32_t port, Cycle now) const {
    const RouterParameters& router = design_.router;
    VcMask accepted = 0;
    for (unsigned vnet = 0; vnet < router.vnets; ++vnet) {
        if (!terminals_.stalled(terminals_.sites()[port].first_core, vnet, now)) {
            accepted |= low_bits<VcMask>(router.vcs) << vnet * router.vcs;
        }
    }
    return accepted;
}

void ReadyCores::deliver(std::uint32_t port, const FlitPins& flit, Cycle now) {
    pins_->deliver(port, flit, now);
}

/// The highest priority goes first. After a refusal all take turns, so that none can block another.
unsigned ReadyCores::choose_vnet(std::uint32_t port) const {
    const Source& source = sources_[port];
    unsigned wanting = 0;
    unsigned highest = 0;
    for (unsigned vnet = 0; vnet < design_.router.vnets; ++vnet) {
        const unsigned priority = source.refused ? 0 : design_.router.vnet.at(vnet).priority;
        if (terminals_.queues().port(port).offering(vnet) != 0 && priority >= highest) {
            wanting = (priority > highest ? 0 : wanting) | bit<unsigned>(vnet);
            highest = priority;
        }
    }
    return wanting == 0 ? kMaxVnets : source.vnet_arbiter.pick(wanting);
}

const FlitPins& ReadyCores::offer(std::uint32_t port) {
    Source& source = sources_[port];
    const unsigned vnet =
        source.refused && hold_offers_ ? source.injection.vnet : choose_vnet(port);
    source.offer.valid = vnet != kMaxVnets;
    if (!source.offer.valid) {
        return source.offer;
    }
    const Outgoing& outgoing = terminals_.queues().front(port, 0, vnet);
    auto vcs = low_bits<VcMask>(design_.router.vcs);
    if (design_.router.vnet.at(vnet).ordered) {
        vcs = bit<VcMask>(PairHash(cube_of(*design_.topology), outgoing.header).vc(vcs));
    }
    source.after = source.packetisers[vnet];
    source.injection =
        source.after.inject(1, vcs, [&](unsigned /*core*/) { return outgoing.at_last_flit(); });
    source.offer.vc = static_cast<std::uint8_t>(vnet * design_.router.vcs + source.injection.vc);
    outgoing.write_flit(source.offer.header, source.offer.payload);
    source.injection.mark(source.offer.header);
    terminals_.hold_front(port, vnet);
    return source.offer;
}

void ReadyCores::answer(std::uint32_t port, bool taken, Cycle now) {
    Source& source = sources_[port];
    const Injection& injection = source.injection;
    source.vnet_arbiter.grant(injection.vnet);
    source.refused = !taken;
    if (taken) {
        source.packetisers[injection.vnet] = source.after;
        pins_->take(port, injection, now);
    } else if (!hold_offers_) {
        source.packetisers[injection.vnet].pass_over(injection.vc);
    }
}

}  // namespace cubenoc
