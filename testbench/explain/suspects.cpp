#include "testbench/explain/suspects.hpp"

#include <algorithm>

#include "hw/design/credit_loop.hpp"
#include "hw/topology/endpoints.hpp"

namespace cubenoc {
namespace {

/// A need is taken as the cause at once if it explains this share of a delay, and for want of a
/// better one if it explains the second.
constexpr double kGoodShare = 0.5;
constexpr double kPoorShare = 0.125;
/// A port that sends for this share of a message's time there was not held up.
constexpr double kBusyShare = 0.9;
/// Needs that differ by less are equal. Other traffic below this share of a need is no rival.
constexpr double kNoise = 0.02;
/// The most messages that are looked at on a conduit, and behind which one wait is explained.
constexpr std::size_t kRivalsFollowed = 3;
constexpr std::size_t kHoldersFollowed = 4096;

double overlap_cycles(Window one, Window other) {
    const Cycle begin = std::max(one.begin, other.begin);
    return static_cast<double>(std::max(begin, std::min(one.end, other.end)) - begin);
}

}  // namespace

Suspects::Suspects(const Bench& bench, Ways& ways)
    : bench_(bench),
      ways_(ways),
      history_(bench.monitor.messages(), ways, bench.monitor.latency()) {}

Suspects::Need Suspects::need_on(Crossing crossing, const Message& message, Window window,
                                 double span_cycles) {
    const Design& design = ways_.design();
    const Conduits& conduits = ways_.conduits();
    const Conduit conduit = crossing.conduit;
    const bool link = conduits.is_link(conduit);
    const bool injection = conduits.is_injection(conduit);
    const std::size_t victim = bench_.monitor.latency().workload_of(message);
    const double own_flits =
        crossing.share *
        static_cast<double>(flits_for(message.bytes, design.topology->link().flit_bytes));

    Need need{{.conduit = conduit, .victim = victim, .culprit = victim}};
    double rival_flits = 0;
    for (double most = 0; const auto [workload, rate] : history_.rates(conduit, window)) {
        const double flits =
            std::max(0.0, rate * span_cycles - (workload == victim ? own_flits : 0));
        rival_flits += flits;
        need.suspect.culprit = flits > most ? workload : need.suspect.culprit;
        most = std::max(most, flits);
    }
    const double per_flit = conduits.cycles_per_flit(conduit);
    need.own_cycles = own_flits * per_flit;
    const double busy = (own_flits + rival_flits) * per_flit;

    // The conduit idles for want of credits, or because its core refuses flits.
    const LinkParameters wires =
        link ? design.topology->link(conduits.port(conduit)) : LinkParameters();
    const double loop =
        link ? credit_loop_over(design.router, wires) : credit_loop(design.router, 0);
    const double slow_loop =
        std::max(own_flits * loop / design.router.buffer_flits,
                 link && message.tree == kNoTree
                     ? (own_flits + rival_flits) * sustained_cycles_per_flit(design, wires)
                     : 0) -
        busy;
    const double chance =
        is_memory(*design.topology, message.destination) ? 0 : bench_.settings.sink_stall;
    const double refusing =
        link || injection ? 0
                          : busy * chance / (1 - chance) +
                                static_cast<double>(bench_.settings.stalls.cycles_within(
                                    message.destination, message.vnet, window.begin, window.end)) *
                                    span_cycles / static_cast<double>(window.end - window.begin);
    const double idle = std::max({0.0, slow_loop, refusing});
    need.cycles = busy + idle;

    Cause& cause = need.suspect.cause;
    if (rival_flits * per_flit > std::max(idle, kNoise * need.cycles)) {
        cause = link ? Cause::shared_link : injection ? Cause::busy_port : Cause::shared_port;
        return need;
    }
    need.suspect.culprit = victim;
    if (idle > 0) {
        cause = refusing >= slow_loop               ? Cause::stalled_core
                : loop > design.router.buffer_flits ? Cause::short_buffer
                                                    : Cause::packet_gaps;
    } else {
        cause = injection      ? Cause::busy_port
                : per_flit > 1 ? (link ? Cause::slow_link : Cause::slow_port)
                               : Cause::other;
    }
    return need;
}

// Among equals the first link wins, where the flows have met. But no other route avoids a port.
Suspects::Need Suspects::greatest_need(const Message& message, Window window, double span_cycles) {
    Need greatest;
    for (const Crossing crossing : ways_.crossings(message)) {
        const Need need = need_on(crossing, message, window, span_cycles);
        const bool wins_ties =
            need.suspect.cause == Cause::shared_port ||
            (need.suspect.cause == Cause::short_buffer && greatest.suspect.conduit &&
             ways_.conduits().is_injection(*greatest.suspect.conduit));
        if (need.cycles > greatest.cycles * (wins_ties ? 1 - kNoise : 1 + kNoise)) {
            greatest = need;
        }
    }
    return greatest;
}

// A packet that waits for a busy link elsewhere keeps its VCs on the links that it shares with this
// message.
std::optional<Suspects::Need> Suspects::need_ahead(const Message& message, Window window,
                                                   double span_cycles) {
    const std::vector<Crossing> own = ways_.crossings(message);
    std::vector<const LoggedMessage*> rivals;
    for (const Crossing crossing : own) {
        for (const auto& visit : history_.visits(crossing.conduit, window, kRivalsFollowed)) {
            if (std::ranges::find(rivals, visit.logged) == rivals.end()) {
                rivals.push_back(visit.logged);
            }
        }
    }
    std::optional<Need> greatest;
    for (const LoggedMessage* const rival : rivals) {
        const auto taken = static_cast<double>(rival->delivered + 1 - rival->sent);
        Need need = greatest_need(rival->message, {rival->sent, rival->delivered + 1}, taken);
        need.cycles = std::min(1.0, need.cycles / taken) * span_cycles;
        const bool elsewhere =
            std::ranges::find(own, need.suspect.conduit, &Crossing::conduit) == own.end();
        if (elsewhere && need.suspect.cause != Cause::other &&
            need.suspect.cause != Cause::busy_port &&
            need.cycles > (greatest ? greatest->cycles : kGoodShare * span_cycles)) {
            greatest = need;
            greatest->suspect.cause = Cause::back_pressure;
            greatest->suspect.victim = bench_.monitor.latency().workload_of(message);
        }
    }
    return greatest;
}

Suspect Suspects::of_contention(const Message& message, Window window, double taken_cycles,
                                double idle_cycles) {
    const Need need = greatest_need(message, window, taken_cycles);
    const double share = (need.cycles - need.own_cycles) / (taken_cycles - idle_cycles);
    if (share >= kGoodShare) {
        return need.suspect;
    }
    if (const std::optional<Need> ahead = need_ahead(message, window, taken_cycles);
        ahead && ahead->cycles > need.cycles) {
        return ahead->suspect;
    }
    if (share >= kPoorShare) {
        return need.suspect;
    }
    const Design& design = ways_.design();
    const bool packets =
        message.tree == kNoTree &&
        flits_for(message.bytes, design.topology->link().flit_bytes) >
            (message.packet_flits > 0 ? message.packet_flits : design.packet_flits);
    return {.cause = packets ? Cause::packet_gaps : Cause::other,
            .source = message.source,
            .destination = message.destination,
            .victim = need.suspect.victim,
            .culprit = need.suspect.victim};
}

Suspect Suspects::of_port_holder(const LoggedMessage& holder, Conduit port) {
    const Window at_port{holder.sent, holder.injected + 1};
    const auto held = static_cast<double>(at_port.end - at_port.begin);
    Suspect sending{.cause = Cause::busy_port,
                    .conduit = port,
                    .culprit = bench_.monitor.latency().workload_of(holder.message)};
    double busy = 0;
    for (const auto& share : history_.rates(port, at_port)) {
        busy += share.flits_per_cycle * ways_.conduits().cycles_per_flit(port);
    }
    if (busy >= kBusyShare) {
        return sending;
    }
    const Window whole{holder.sent, holder.delivered + 1};
    const Need need = greatest_need(holder.message, whole, held);
    if (need.cycles < kGoodShare * held) {
        if (const std::optional<Need> ahead = need_ahead(holder.message, whole, held)) {
            return ahead->suspect;
        }
    }
    return need.suspect.cause != Cause::other && need.cycles > busy * held ? need.suspect : sending;
}

std::vector<WeightedSuspect> Suspects::of_wait(Conduit port, std::size_t victim, Window window) {
    std::vector<WeightedSuspect> found;
    const auto flit_bytes = ways_.design().topology->link().flit_bytes;
    for (const auto [holder, flits] : history_.visits(port, window, kHoldersFollowed)) {
        const double sampled =
            flits / static_cast<double>(flits_for(holder->message.bytes, flit_bytes));
        found.push_back({of_port_holder(*holder, port),
                         sampled * overlap_cycles(window, {holder->sent, holder->injected + 1})});
        found.back().suspect.victim = victim;
    }
    return found;
}

}  // namespace cubenoc
