#include "rtl/checks/reset_test.hpp"

#include <fmt/format.h>

#include "rtl/export/random_message.hpp"

namespace cubenoc {
namespace {

/// An arbiter's old state shows only if its first choice is contested, which takes some tries.
constexpr unsigned kRounds = 24;
/// Of a round, from the first arrival on.
constexpr std::uint32_t kLeastCycles = 60;
/// Of each core. They outlast the cycles.
constexpr std::uint32_t kMessages = 64;

/// Calls `after_cycle` with the number of each cycle.
void run_heavy_traffic(Fabric& fabric, std::uint64_t seed, bool to_self,
                       const std::function<void(Cycle)>& after_cycle) {
    const Design& design = fabric.design();
    Random random(seed);
    for (std::uint32_t core = 0; core < design.topology->cores(); ++core) {
        for (std::uint32_t id = 0; id < kMessages; ++id) {
            Message message = draw_message(design, CoreId{core}, design.packet_flits, random);
            message.id = id;
            if (to_self || message.destination != message.source) {
                fabric.send(message);
            }
        }
    }
    fabric.stall_sinks([seed](CoreId core, unsigned vnet, Cycle now) {
        return mix(mix(seed + now) + kMaxVcs * index(core) + vnet) % 2 == 0;
    });
    const Cycle busy_cycles = kLeastCycles + random.below(kLeastCycles);
    for (Cycle cycle = 0, end = busy_cycles; cycle < end; ++cycle) {
        fabric.step();
        after_cycle(cycle);
        end += fabric.flits().delivered == 0 && cycle < kSilentCycles ? 1 : 0;
    }
    fabric.stall_sinks(nullptr);
}

using Signatures = std::vector<FlitTracker::Signature>;

Signatures signatures_of(const NetworkWatch& watch) {
    Signatures all;
    for (const FlitTracker& tracker : watch.trackers()) {
        all.push_back(tracker.signature());
    }
    return all;
}

/// A valid/ready sender may follow its receiver within a cycle, so one whose room differs comes
/// first.
void require_same(const NetworkWatch& watch, const Signatures& before, Cycle cycle) {
    constexpr std::size_t kMostNamed = 3;
    std::deque<std::string> names;
    for (std::size_t number = 0; number < before.size(); ++number) {
        const FlitTracker& tracker = watch.trackers()[number];
        const FlitTracker::Signature& now = tracker.signature();
        const bool other_room = now.full != before[number].full;
        if (now.outputs != before[number].outputs ||
            (other_room && now.refusals != before[number].refusals)) {
            names.insert(other_room ? names.begin() : names.end(), tracker.instance().name);
        }
    }
    if (names.empty()) {
        return;
    }
    names.resize(std::min(names.size(), kMostNamed));
    throw ProtocolError(
        fmt::format("cycle {}, {}: the outputs differ from those after the reset before, under the "
                    "same traffic. A register lacks a reset",
                    cycle, fmt::join(names, " and ")));
}

}  // namespace

void test_reset(Fabric& fabric, const NetworkWatch& watch, std::uint64_t seed, bool to_self,
                const std::function<void()>& after_reset) {
    std::string when;
    const auto run_and_reset = [&](std::uint64_t traffic, const std::function<void(Cycle)>& each) {
        try {
            run_heavy_traffic(fabric, traffic, to_self, each);
        } catch (const ProtocolError& error) {
            throw ProtocolError(when + error.what());
        }
        fabric.reset();
        after_reset();
        when = "after a reset in the midst of traffic, in ";
    };
    Random random(seed);
    for (unsigned round = 0; round < kRounds; ++round) {
        const std::uint64_t traffic = random.next();
        std::vector<Signatures> first;
        run_and_reset(traffic, [&](Cycle) { first.push_back(signatures_of(watch)); });
        run_and_reset(traffic, [&](Cycle cycle) {
            require_same(watch, first[std::min(cycle, first.size() - 1)], cycle);
        });
    }
}

}  // namespace cubenoc
