#include "hw/vector/vector_datapath.hpp"

#include <algorithm>

#include "hw/design/credit_loop.hpp"
#include "hw/flit/sideband.hpp"
#include "hw/routing/properties.hpp"

namespace cubenoc {
namespace {

/// These two bound the memory: a row for each cycle of the longest wire, and a record of the
/// longest packet's size for each packet.
constexpr unsigned kMaxRowCycles = 64;
constexpr std::size_t kMaxRecordBytes = 4096;

bool covers_router(const RouterParameters& router) {
    const VnetClasses classes(router);
    return unicast_vcs(router) <= kCellVcs &&
           unicast_vcs(router) * router.buffer_flits <= kCellLimit &&
           router.buffer_flits + PacketQueues::kSparePlaces <= kCellLimit &&
           router.arbiter == ArbiterKind::round_robin &&
           router.vc_allocator == AllocatorKind::separable &&
           router.switch_allocator == AllocatorKind::separable &&
           router.vc_reuse == VcReuse::tail_sent && route_cycles(router) == 0 &&
           batch_wait_cycles(router) == 0 && classes.levels == 1 && classes.ordered == 0 &&
           classes.whole_packets == 0;
}

bool covers_ports(const Design& design, RouterId router) {
    const Topology& topology = *design.topology;
    for (PortId port{router, 0}; port.port < topology.link_ports(router); ++port.port) {
        if (!topology.peer(port)) {
            continue;
        }
        const LinkParameters link = topology.link(port);
        if (link.duplex == Duplex::half || has_queues(link, design.router) ||
            link.latency_cycles > kMaxRowCycles) {
            return false;
        }
    }
    return topology.ports(router) <= kRouterCells;
}

/// The routers may lag behind if nothing that they send arrives in the next cycle. They must not if
/// the routing function can be at fault, so that its fault ends the run in the cycle that it names.
bool routers_may_lag(const Design& design) {
    bool stock = true;
    for (unsigned vnet = 0; vnet < design.router.vnets; ++vnet) {
        const Routing& routing = *routing_of(design, vnet);
        stock = stock && dynamic_cast<const DeclaredRouting*>(&routing) != nullptr &&
                !properties_of(routing).partial;
    }
    return stock && CoreDelays(design.router).injected_credit > 1;
}

}  // namespace

struct VectorDatapath::Network {
    Network(const Design& design, Terminals& terminals, unsigned threads, StripCycle of_strips)
        : context(design, terminals.sites()),
          interfaces(context, terminals),
          cycle(of_strips),
          lags(threads > 1 && routers_may_lag(design)),
          team(std::min(threads, context.strips() + (lags ? 1 : 0)), context.strips()) {
        strips.reserve(context.strips());
        for (std::uint32_t strip = 0; strip < context.strips(); ++strip) {
            strips.emplace_back(context, strip);
        }
    }

    /// The rest of a cycle for one strip, which may have `arrived` already.
    void step(std::uint32_t strip, const Tick& of_routers, bool arrived) {
        if (context.wakefulness.awake(strip, of_routers) != 0) {
            if (!arrived) {
                cycle.arrive(strips[strip], of_routers);
            }
            cycle.advance(strips[strip], of_routers);
        }
    }

    /// The routers take what is due only when they are stepped, unless someone asks before that.
    void catch_up() {
        team.finish();
        if (std::exchange(arrival_due, false)) {
            for (Strip& strip : strips) {
                if (context.wakefulness.awake(strip.number, tick) != 0) {
                    cycle.arrive(strip, tick);
                }
            }
        }
    }

    VectorContext context;
    std::vector<Strip> strips;
    /// What the caller's thread writes has cache lines of its own.
    alignas(64) PacketInterfaces interfaces;
    /// The cycle of the interfaces.
    Tick tick;
    bool arrival_due = false;

    /// The arguments of `step`, while the routers lag behind.
    struct alignas(64) {
        Tick tick;
        bool arrived = false;
    } lagging;
    alignas(64) StripCycle cycle;
    bool lags;
    Team::Job lagging_job = [this](std::uint32_t strip) {
        step(strip, lagging.tick, lagging.arrived);
    };
    /// It comes last, so that its threads stop before their state goes away.
    Team team;
};

bool VectorDatapath::covers(const Design& design, std::span<const InterfaceSite> sites) {
    const auto covers_site = [](const InterfaceSite& site) {
        return site.port && site.parameters.cores == 1 && site.parameters.rate.full();
    };
    bool covered =
        !design.trees && covers_router(design.router) && design.packet_flits <= kCellLimit &&
        PacketPool::record_bytes(design.packet_flits, carried_bytes(design)) <= kMaxRecordBytes &&
        std::ranges::all_of(sites, covers_site);
    for (std::uint32_t router = 0; covered && router < design.topology->routers(); ++router) {
        covered = covers_ports(design, RouterId{router});
    }
    return covered && !StripCycle::available(unicast_vcs(design.router)).empty();
}

VectorDatapath::VectorDatapath(const Design& design, Terminals& terminals, unsigned threads,
                               MakePlain make_plain, std::size_t instruction_set)
    : Datapath(terminals),
      design_(design),
      threads_(threads),
      cycle_(StripCycle::available(unicast_vcs(design.router)).at(instruction_set)),
      make_plain_(std::move(make_plain)),
      network_(std::make_unique<Network>(design, terminals, threads, cycle_)) {}

VectorDatapath::~VectorDatapath() = default;

void VectorDatapath::reset() {
    network_ = nullptr;
    network_ = std::make_unique<Network>(design_, terminals(), threads_, cycle_);
}

void VectorDatapath::arrive(Cycle now) {
    Network& network = *network_;
    Tick& tick = network.tick;
    tick = {now, network.context.wakefulness.next_tick(),
            tick.phase + 1 == network.context.wires.phases() ? 0 : tick.phase + 1};
    network.arrival_due = true;
    network.interfaces.arrive(network.strips, tick);
}

void VectorDatapath::advance(Cycle /*now*/) {
    Network& network = *network_;
    network.interfaces.inject(network.tick);
    const bool arrived = !std::exchange(network.arrival_due, false);
    if (network.lags) {
        network.team.finish();
        network.lagging = {network.tick, arrived};
        network.team.start(network.lagging_job);
    } else {
        network.team.run([&network, arrived](std::uint32_t strip) {
            network.step(strip, network.tick, arrived);
        });
    }
}

std::vector<Strip>& VectorDatapath::strips() const {
    network_->catch_up();
    return network_->strips;
}

// Every flit and credit that is under way stands for a credit that is out.
bool VectorDatapath::idle() const {
    return terminals().injected_flits() == terminals().delivered_flits() && credits_out() == 0 &&
           !(bypasses_credits(design_.router) &&
             std::ranges::any_of(strips(), [](const Strip& one) { return one.new_credits > 0; }));
}

std::uint64_t VectorDatapath::switched_flits() const {
    std::uint64_t flits = 0;
    for (const Strip& strip : strips()) {
        flits += strip.switched_flits;
    }
    return flits;
}

PortCounters VectorDatapath::counters(PortId port, Cycle /*now*/) const {
    return strips()[cell_of(port) / kStripCells].counters(cell_of(port) % kStripCells);
}

std::vector<WaitingVc> VectorDatapath::waiting_vcs() const {
    std::vector<WaitingVc> waiting;
    for (const Strip& strip : strips()) {
        strip.list_waiting(waiting);
    }
    return waiting;
}

std::uint64_t VectorDatapath::credits_out() const {
    std::uint64_t credits = network_->interfaces.credits_out();
    for (const Strip& strip : strips()) {
        credits += strip.switched_flits - strip.returned_credits;
    }
    return credits;
}

double VectorDatapath::mobility() const {
    Activity activity;
    for (const Strip& strip : strips()) {
        activity += strip.activity();
    }
    return activity.mobility();
}

Datapath& VectorDatapath::plain() {
    if (plain_ == nullptr) {
        if (terminals().injected_flits() > 0) {
            throw std::logic_error(
                "a router can be replaced or probed, or a fault planted, only before the first "
                "flit since the reset");
        }
        network_ = nullptr;
        plain_ = &make_plain_();
    }
    return *plain_;
}

void VectorDatapath::replace_router(RouterId router, std::unique_ptr<Device> device) {
    plain().replace_router(router, std::move(device));
}

void VectorDatapath::tamper(Tamper fault) { plain().tamper(std::move(fault)); }

void VectorDatapath::probe(RouterId router, Probe watcher) {
    plain().probe(router, std::move(watcher));
}

}  // namespace cubenoc
