#include "testbench/explain/suspects.hpp"

#include <algorithm>

#include "testbench/explain/idle_conduit.hpp"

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
/// A conduit that loses this share of its need is limited by that loss, whoever shares it.
constexpr double kLossShare = 0.4;
/// The most rivals that are followed from one conduit, and messages that are seen in one wait.
constexpr std::size_t kRivalsFollowed = 3;
constexpr std::size_t kHoldersSeen = 4096;
/// So many of those are followed in all waits of a path together, and at least one in each.
constexpr double kHoldersFollowed = 512;

double overlap_cycles(Window one, Window other) {
    const Cycle begin = std::max(one.begin, other.begin);
    return static_cast<double>(std::max(begin, std::min(one.end, other.end)) - begin);
}

std::size_t heaviest(const std::vector<LoadHistory::Share>& shares, std::size_t otherwise) {
    const auto most = std::ranges::max_element(shares, {}, &LoadHistory::Share::flits_per_cycle);
    return most != shares.end() && most->flits_per_cycle > 0 ? most->workload : otherwise;
}

}  // namespace

Suspects::Suspects(const Bench& bench, Ways& ways)
    : bench_(bench),
      ways_(ways),
      history_(bench.monitor.messages(), ways, bench.monitor.latency()) {}

Suspects::Need Suspects::need_on(Crossing crossing, const Message& message, Window window,
                                 double span_cycles) {
    const Conduits& conduits = ways_.conduits();
    const Conduit conduit = crossing.conduit;
    const std::size_t victim = workload_of(message);
    Passing passing{conduit, message, window, span_cycles,
                    crossing.share * static_cast<double>(flits_of(ways_.design(), message))};
    std::vector<LoadHistory::Share> rivals = history_.rates(conduit, window);
    for (auto& [workload, rate] : rivals) {
        rate = std::max(0.0, rate - (workload == victim ? passing.own_flits / span_cycles : 0));
        passing.rival_flits += rate * span_cycles;
    }
    const double per_flit = conduits.cycles_per_flit(conduit);
    const double shared_cycles = passing.rival_flits * per_flit;
    const LostTime lost = lost_time(ways_.design(), bench_.settings, passing);
    Need need{{.conduit = conduit, .victim = victim, .culprit = victim},
              passing.own_flits * per_flit};
    need.cycles = need.own_cycles + shared_cycles + lost.cycles;

    const bool link = conduits.is_link(conduit);
    const bool injection = conduits.is_injection(conduit);
    Cause& cause = need.suspect.cause;
    if (lost.cycles > std::min(shared_cycles, kLossShare * need.cycles)) {
        cause = lost.cause;
    } else if (shared_cycles > kNoise * need.cycles) {
        cause = link ? Cause::shared_link : injection ? Cause::busy_port : Cause::shared_port;
        need.suspect.culprit = heaviest(rivals, victim);
    } else if (injection) {
        cause = Cause::busy_port;
    } else if (per_flit > 1) {
        cause = link ? Cause::slow_link : Cause::slow_port;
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

const Suspects::Need& Suspects::need_of(const LoggedMessage& logged) {
    const auto [entry, fresh] = needs_.try_emplace(&logged);
    if (fresh) {
        const auto taken = static_cast<double>(logged.delivered + 1 - logged.sent);
        entry->second = greatest_need(logged.message, {logged.sent, logged.delivered + 1}, taken);
        entry->second.cycles = std::min(1.0, entry->second.cycles / taken);
    }
    return entry->second;
}

// A packet that waits for a busy link elsewhere keeps its VCs on the links that it shares with this
// message.
std::optional<Suspects::Need> Suspects::need_ahead(const Message& message, Window window,
                                                   double span_cycles) {
    const std::vector<Crossing> own = ways_.crossings(message);
    Need greatest{.cycles = kGoodShare};
    for (const Crossing crossing : own) {
        for (const auto& visit : history_.visits(crossing.conduit, window, kRivalsFollowed)) {
            const Need& need = need_of(*visit.logged);
            if (need.cycles > greatest.cycles && need.suspect.cause != Cause::other &&
                need.suspect.cause != Cause::busy_port &&
                std::ranges::find(own, need.suspect.conduit, &Crossing::conduit) == own.end()) {
                greatest = need;
            }
        }
    }
    if (!greatest.suspect.conduit) {
        return std::nullopt;
    }
    greatest.suspect.cause = Cause::back_pressure;
    greatest.suspect.victim = workload_of(message);
    greatest.cycles *= span_cycles;
    return greatest;
}

Suspect Suspects::of_contention(const Message& message, Window window, double taken_cycles,
                                double idle_cycles) {
    const Need need = greatest_need(message, window, taken_cycles);
    const double share = (need.cycles - need.own_cycles) / (taken_cycles - idle_cycles);
    if (const std::optional<Need> ahead =
            share < kGoodShare ? need_ahead(message, window, taken_cycles) : std::nullopt;
        ahead && ahead->cycles > need.cycles) {
        return of_message(ahead->suspect, message);
    }
    if (share >= kPoorShare) {
        return of_message(need.suspect, message);
    }
    const Design& design = ways_.design();
    const bool gaps = message.tree == kNoTree &&
                      flits_of(design, message) > packet_flits_of(design, message) &&
                      design.router.vcs <= 2 * design.routing->needs().classes;
    return {.cause = gaps ? Cause::packet_gaps : Cause::other,
            .source = message.source,
            .destination = message.destination,
            .victim = workload_of(message),
            .culprit = workload_of(message)};
}

Suspect Suspects::of_message(Suspect suspect, const Message& message) const {
    suspect.victim = workload_of(message);
    suspect.vnet = suspect.culprit != suspect.victim ? message.vnet : 0;
    return suspect;
}

Suspect Suspects::of_port_holder(const LoggedMessage& holder, Conduit port) {
    const Window at_port{holder.sent, holder.injected + 1};
    const auto held = static_cast<double>(at_port.end - at_port.begin);
    const std::vector<LoadHistory::Share> senders = history_.rates(port, at_port);
    Suspect sending{.cause = Cause::busy_port,
                    .conduit = port,
                    .culprit = heaviest(senders, workload_of(holder.message))};
    double busy = 0;
    for (const auto& share : senders) {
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

// A port prepares each message, and may wait for the throttle.
std::vector<WeightedSuspect> Suspects::between_messages(const Message& message, double idle_cycles,
                                                        double messages) const {
    const std::size_t victim = workload_of(message);
    const auto* const played = std::get_if<PlayedWorkload>(&bench_.workloads.list[victim].traffic);
    if (played == nullptr) {
        return {};
    }
    const double starting =
        std::min(idle_cycles, messages * played->finite.plan.schedule().costs.start_cycles);
    const CoreId core = message.source;
    return {{{Cause::message_start, std::nullopt, core, core, victim, victim}, starting},
            {{Cause::throttle, std::nullopt, core, core, victim, victim},
             played->throttle ? idle_cycles - starting : 0}};
}

std::vector<WeightedSuspect> Suspects::of_wait(const Message& message, Window window) {
    const Design& design = ways_.design();
    const Conduit port = ways_.conduits().injection(
        design.topology->core_port(message.source, message.injection_port.value_or(0)));
    const double share_of_run =
        static_cast<double>(window.end - window.begin) / static_cast<double>(bench_.fabric.now());
    std::vector<LoadHistory::Visit> holders = history_.visits(port, window, kHoldersSeen);
    if (holders.size() == kHoldersSeen) {
        window.begin = std::max(window.begin, holders.back().logged->sent);
    }
    // These are the message itself, and those in the queue behind it.
    std::erase_if(holders, [&](const LoadHistory::Visit& visit) {
        return visit.logged->message.stream == message.stream &&
               visit.logged->message.vnet == message.vnet && visit.logged->injected >= window.end;
    });
    const auto stride = 1 + static_cast<std::size_t>(static_cast<double>(holders.size()) /
                                                     (1 + kHoldersFollowed * share_of_run));
    std::vector<WeightedSuspect> found;
    auto idle_cycles = static_cast<double>(window.end - window.begin);
    double messages = 0;
    for (std::size_t at = 0; at < holders.size(); ++at) {
        const LoggedMessage& holder = *holders[at].logged;
        if (at % stride == 0) {
            found.push_back({of_message(of_port_holder(holder, port), message)});
        }
        const double stands_for =
            holders[at].flits / static_cast<double>(flits_of(design, holder.message));
        const double cycles =
            stands_for * overlap_cycles(window, {holder.sent, holder.injected + 1});
        found.back().weight += cycles;
        idle_cycles -= cycles;
        messages += stands_for;
    }
    std::ranges::copy(between_messages(message, idle_cycles, messages), std::back_inserter(found));
    std::erase_if(found, [](const WeightedSuspect& share) { return share.weight <= 0; });
    if (found.empty()) {
        const std::size_t victim = workload_of(message);
        found.push_back(
            {{.cause = Cause::busy_port, .conduit = port, .victim = victim, .culprit = victim}, 1});
    }
    return found;
}

std::size_t Suspects::heaviest_user(const Message& request, Window window) {
    const PortId port = ways_.design().topology->core_port(request.destination);
    return heaviest(history_.rates(ways_.conduits().output(port), window), workload_of(request));
}

}  // namespace cubenoc
