#include "testbench/explain/critical_path.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "hw/design/rates.hpp"
#include "hw/topology/endpoints.hpp"
#include "testbench/explain/cause_words.hpp"

namespace cubenoc {
namespace {

constexpr std::size_t kListedCauses = 16;

Cycle& part_of(Account& account, Part part) {
    return account.parts[static_cast<std::size_t>(part)];
}

void charge(Account& account, const Suspect& suspect, Cycle cycles) {
    if (cycles > 0) {
        account.causes[suspect] += cycles;
    }
}

/// Divides `cycles` in proportion to the weights, without losing one to rounding.
void charge_shares(Account& account, const std::vector<WeightedSuspect>& shares, Cycle cycles) {
    double total = 0;
    for (const WeightedSuspect& share : shares) {
        total += share.weight;
    }
    double so_far = 0;
    Cycle charged = 0;
    for (const auto& [suspect, weight] : shares) {
        so_far += weight;
        const auto due =
            static_cast<Cycle>(std::llround(static_cast<double>(cycles) * (so_far / total)));
        charge(account, suspect, due - std::exchange(charged, due));
    }
}

/// A slow port injects a flit only when it has taken all of it. For the first flit that time is
/// flight, and no wait for the port.
Leg with_first_flit_in_flight(const Topology& topology, Leg leg) {
    const Rate rate = share_port(topology, leg.message.source, leg.message.destination)
                          ? Rate()
                          : rate_at(topology, topology.core_port(leg.message.source));
    const Cycle taking = std::min(leg.wait_cycles, leg.count * (rate.cycles_for(1) - 1));
    leg.wait_cycles -= taking;
    leg.crossing_cycles += taking;
    return leg;
}

/// The largest first.
template <class Key>
std::vector<std::pair<Key, Cycle>> by_cycles(const std::map<Key, Cycle>& cycles) {
    std::vector<std::pair<Key, Cycle>> sorted(cycles.begin(), cycles.end());
    std::ranges::stable_sort(sorted, std::greater(), &std::pair<Key, Cycle>::second);
    return sorted;
}

/// Each cause over all its places, the largest first.
std::vector<Verdict> verdicts_of(const Account& account) {
    std::vector<Verdict> verdicts;
    for (const auto& [suspect, cycles] : account.causes) {
        if (verdicts.empty() || verdicts.back().suspect.cause != suspect.cause) {
            verdicts.emplace_back();
        }
        Verdict& verdict = verdicts.back();
        verdict.cycles += cycles;
        if (cycles > verdict.cycles_at_place) {
            verdict.suspect = suspect;
            verdict.cycles_at_place = cycles;
        }
    }
    std::ranges::stable_sort(verdicts, std::greater(), &Verdict::cycles);
    return verdicts;
}

}  // namespace

Account& Account::operator+=(const Account& more) {
    std::ranges::transform(parts, more.parts, parts.begin(), std::plus());
    for (const auto& [suspect, cycles] : more.causes) {
        causes[suspect] += cycles;
    }
    return *this;
}

void CriticalPaths::add_delays(std::size_t place, const Leg& leg, Account& account) {
    for (std::size_t number = 0; number < kDelayCauses; ++number) {
        const auto cause = static_cast<Cause>(number);
        const CoreId at = cause == Cause::start_time ? CoreId{}
                          : cause < Cause::reduction ? leg.message.source
                                                     : leg.message.destination;
        part_of(account, Part::compute) += leg.delays[number];
        if (cause == Cause::memory_bandwidth) {
            add_memory_wait(place, leg, leg.delays[number], account);
        } else {
            charge(account, {cause, std::nullopt, at, at, place, place}, leg.delays[number]);
        }
    }
}

void CriticalPaths::add_memory_wait(std::size_t place, const Leg& leg, Cycle cycles,
                                    Account& account) {
    if (const CoreId memory = leg.message.destination; cycles > 0) {
        charge(account,
               {Cause::memory_bandwidth, std::nullopt, memory, memory, place,
                suspects().heaviest_user(leg.message, leg.whole)},
               cycles);
    }
}

void CriticalPaths::add_wait(const Message& message, Window window, Cycle cycles,
                             Account& account) {
    if (cycles > 0) {
        charge_shares(account, suspects().of_wait(message, window), cycles);
    }
}

void CriticalPaths::add_flight(const Suspect& way, const Leg& leg, const IdleTimes& idle,
                               Cycle cycles, Account& account) const {
    const Topology& topology = *ways_.design().topology;
    part_of(account, Part::flight) += cycles;
    for (const PortId port : idle.links) {
        // A link counts as long where it takes more time than the router behind it.
        if (const Cycle on_link = crossing_cycles(topology.link(port));
            on_link > ways_.design().router.stages) {
            const Cycle part = std::min(cycles, on_link * leg.count);
            charge(account,
                   {.cause = Cause::long_link,
                    .conduit = ways_.conduits().output(port),
                    .victim = way.victim,
                    .culprit = way.victim},
                   part);
            cycles -= part;
        }
    }
    charge(account, way, cycles);
}

// The slowest conduit, or else the source.
Suspect CriticalPaths::serialiser(const Suspect& way, const IdleTimes& idle) const {
    const Topology& topology = *ways_.design().topology;
    const Conduits& conduits = ways_.conduits();
    Suspect slowest{Cause::serialisation, std::nullopt, way.source,
                    way.source,           way.victim,   way.victim};
    if (share_port(topology, way.source, way.destination)) {
        return slowest;
    }
    double most = 1;
    const auto consider = [&](Conduit conduit, Cause cause) {
        if (const double cycles = conduits.cycles_per_flit(conduit); cycles > most) {
            most = cycles;
            slowest = {
                .cause = cause, .conduit = conduit, .victim = way.victim, .culprit = way.victim};
        }
    };
    consider(conduits.injection(topology.core_port(way.source)), Cause::slow_port);
    for (const PortId port : idle.links) {
        consider(conduits.output(port), Cause::slow_link);
    }
    consider(conduits.output(topology.core_port(way.destination)), Cause::slow_port);
    return slowest;
}

void CriticalPaths::add_crossing(std::size_t place, const Leg& leg, Account& account) {
    const Message& message = leg.message;
    const Suspect way{Cause::flight,       std::nullopt, message.source,
                      message.destination, place,        place};
    const IdleTimes idle = ways_.idle_times(message);
    // A router of the user's own may be faster than the model's.
    const Cycle flight = std::min(leg.crossing_cycles, leg.count * idle.flight_cycles);
    const Cycle serialisation =
        std::min(leg.crossing_cycles - flight, leg.count * idle.serialisation_cycles);
    const Cycle contention = leg.crossing_cycles - flight - serialisation;
    add_flight(way, leg, idle, flight, account);
    part_of(account, Part::serialisation) += serialisation;
    charge(account, serialiser(way, idle), serialisation);
    part_of(account, Part::contention) += contention;

    const auto count = static_cast<double>(leg.count);
    const auto refused = static_cast<Cycle>(static_cast<double>(contention) *
                                            (static_cast<double>(leg.refused) / count));
    if (leg.refused_for_replies) {
        const Message reply{.source = message.destination,
                            .vnet = static_cast<std::uint8_t>(message.vnet + 1),
                            .stream = message.stream};
        add_wait(reply, leg.crossing, refused, account);
    } else {
        add_memory_wait(place, leg, refused, account);
    }
    if (contention > refused) {
        charge(account,
               suspects().of_contention(message, {leg.crossing.begin, leg.crossing.end + 1},
                                        static_cast<double>(leg.crossing_cycles) / count + 1,
                                        static_cast<double>(flight + serialisation) / count + 1),
               contention - refused);
    }
}

Account CriticalPaths::account(std::size_t place, const Leg& leg) {
    Account own;
    add_delays(place, leg, own);
    if (leg.crosses) {
        const Leg counted = with_first_flit_in_flight(*ways_.design().topology, leg);
        part_of(own, Part::port_wait) = counted.wait_cycles;
        add_wait(leg.message, leg.waiting, counted.wait_cycles, own);
        add_crossing(place, counted, own);
    }
    return own;
}

Account CriticalPaths::account(std::size_t place, std::span<const Leg> chain) {
    Account all;
    for (const Leg& leg : chain) {
        all += account(place, leg);
    }
    return all;
}

std::pair<std::string, std::string> CriticalPaths::main_cause(const Account& account) const {
    if (account.causes.empty()) {
        return {};
    }
    const Suspect suspect = verdicts_of(account).front().suspect;
    return {cause_name(suspect.cause), CauseWords(bench_).place(suspect)};
}

Json CriticalPaths::json(const Account& account) const {
    const CauseWords words(bench_);
    const auto name_of = [&](std::size_t workload) { return bench_.workloads.list[workload].name; };
    Json fields{{"cycles", Json::object()},
                {"cause", nullptr},
                {"place", nullptr},
                {"workload", nullptr},
                {"key", nullptr},
                {"sentence", nullptr},
                {"by_cause", Json::object()},
                {"causes", Json::array()},
                {"links", Json::array()},
                {"routes_guessed", ways_.guessed()}};
    for (std::size_t part = 0; part < kPartNames.size(); ++part) {
        fields["cycles"][kPartNames[part]] = account.parts[part];
    }
    for (unsigned cause = 0; cause < static_cast<unsigned>(Cause::count); ++cause) {
        fields["by_cause"][cause_name(static_cast<Cause>(cause))] = 0;
    }
    if (account.causes.empty()) {
        return fields;
    }
    const std::vector<Verdict> verdicts = verdicts_of(account);
    const Verdict& verdict = verdicts.front();
    fields["cause"] = cause_name(verdict.suspect.cause);
    fields["place"] = words.place(verdict.suspect);
    fields["workload"] = name_of(verdict.suspect.culprit);
    if (const std::optional<Remedy> remedy = words.remedy(verdict.suspect)) {
        fields["key"] = remedy->key;
    }
    fields["sentence"] = words.sentence(verdicts);
    for (const Verdict& one : verdicts) {
        fields["by_cause"][cause_name(one.suspect.cause)] = one.cycles;
    }

    std::map<std::pair<Conduit, std::size_t>, Cycle> contended;
    for (const auto& [suspect, cycles] : by_cycles(account.causes)) {
        if (fields["causes"].size() < kListedCauses) {
            fields["causes"].push_back({{"cause", cause_name(suspect.cause)},
                                        {"place", words.place(suspect)},
                                        {"cycles", cycles},
                                        {"workload", name_of(suspect.culprit)}});
        }
        if (suspect.conduit && suspect.cause >= Cause::shared_link) {
            contended[{*suspect.conduit, suspect.culprit}] += cycles;
        }
    }
    for (const auto& [where, cycles] : by_cycles(contended)) {
        if (fields["links"].size() < kListedCauses) {
            fields["links"].push_back({{"name", ways_.conduits().name(where.first)},
                                       {"cycles", cycles},
                                       {"workload", name_of(where.second)}});
        }
    }
    return fields;
}

}  // namespace cubenoc
