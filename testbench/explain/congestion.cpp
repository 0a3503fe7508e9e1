#include "testbench/explain/congestion.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cubenoc {
namespace {

/// An input is stalled if its VCs together lose this share of the cycles.
constexpr double kStalledShare = 0.2;
/// Of two links that are this close in utilisation, the one further ahead holds the other up.
constexpr double kNearlyAsBusy = 0.97;
/// A tree counts if it has this share of the stalls of the worst.
constexpr double kShareOfWorstTree = 0.1;
constexpr std::size_t kListedTrees = 8;

}  // namespace

Congestion::Congestion(const Topology& topology, const ChannelMonitor& channels)
    : topology_(topology), channels_(channels) {
    find_stalled_inputs();
    if (stalls_known_) {
        gather_trees();
    }
}

// The VCs of a link that flows freely lose the switch to each other all the time. So such stalls
// count only where they have filled the buffers.
void Congestion::find_stalled_inputs() {
    const auto least =
        static_cast<Cycle>(kStalledShare * static_cast<double>(channels_.measured_cycles())) + 1;
    for_each_port(topology_, [&](PortId input) {
        const PortCounters counters = channels_.measured(input);
        const std::uint64_t stalls = (Stalls() += counters).total();
        stalls_known_ = stalls_known_ && counters.stalls_known;
        if (stalls < least) {
            return;
        }
        const std::optional<PortId> feeder = topology_.peer(input);
        if (stalls - counters.switch_stalls >= least ||
            (feeder && channels_.waits().cycles_without_credit(*feeder) >= least)) {
            stalled_[topology_.channel(input)] = {stalls, awaited_output(input)};
        }
    });
}

// A flit that only loses the switch is in no sample, and most likely wants the busiest output.
std::uint32_t Congestion::awaited_output(PortId input) const {
    const auto claim = [&](unsigned output) {
        return std::pair(channels_.waits().cycles(input, output),
                         channels_.utilisation({input.router, output}));
    };
    unsigned best = 0;
    auto best_claim = claim(0);
    for (unsigned output = 1; output < topology_.ports(input.router); ++output) {
        if (const auto own = claim(output); own > best_claim) {
            best = output;
            best_claim = own;
        }
    }
    return topology_.channel({input.router, best});
}

std::optional<std::uint32_t> Congestion::ahead_of(std::uint32_t output) const {
    const std::optional<PortId> far_end = topology_.peer(topology_.port_of(output));
    const auto stalled = far_end ? stalled_.find(topology_.channel(*far_end)) : stalled_.end();
    return stalled == stalled_.end() ? std::nullopt : std::optional(stalled->second.awaited_output);
}

// The root is the busiest output on the chain of waits that starts here.
std::uint32_t Congestion::find_root(std::uint32_t output) {
    std::vector<std::uint32_t> chain;
    std::optional<std::uint32_t> next = output;
    // Each is its own root at first, so that a circle of waits ends the chain.
    for (; next && root_of_.try_emplace(*next, *next).second; next = ahead_of(*next)) {
        chain.push_back(*next);
    }
    const auto busy = [&](std::uint32_t one) {
        return channels_.utilisation(topology_.port_of(one));
    };
    for (auto link = chain.rbegin(); link != chain.rend(); next = *link++) {
        if (next && busy(root_of_[*next]) >= kNearlyAsBusy * busy(*link)) {
            root_of_[*link] = root_of_[*next];
        }
    }
    return root_of_[output];
}

void Congestion::gather_trees() {
    std::map<std::uint32_t, Tree> by_root;
    for (const auto& [input, stalled] : stalled_) {
        const std::uint32_t root = find_root(stalled.awaited_output);
        by_root.try_emplace(root, Tree{root}).first->second.stall_cycles += stalled.stall_cycles;
        if (const std::optional<PortId> feeder = topology_.peer(topology_.port_of(input))) {
            find_root(topology_.channel(*feeder));
        }
    }
    std::uint64_t worst = 0;
    for (const auto& entry : by_root) {
        worst = std::max(worst, entry.second.stall_cycles);
    }
    std::erase_if(by_root, [&](const auto& entry) {
        return static_cast<double>(entry.second.stall_cycles) <
               kShareOfWorstTree * static_cast<double>(worst);
    });
    std::erase_if(root_of_, [&](const auto& entry) { return !by_root.contains(entry.second); });
    for (const auto& [output, root] : root_of_) {
        by_root[root].victims += output != root ? 1 : 0;
    }
    for (const auto& entry : by_root) {
        trees_.push_back(entry.second);
    }
    std::ranges::stable_sort(trees_, std::greater(), &Tree::stall_cycles);
}

std::optional<PortId> Congestion::root_of(PortId output) const {
    const auto found = root_of_.find(topology_.channel(output));
    return found == root_of_.end() ? std::nullopt : std::optional(topology_.port_of(found->second));
}

Json Congestion::json() const {
    if (!stalls_known_) {
        return nullptr;
    }
    Json trees = Json::array();
    for (const Tree& tree : std::span(trees_).first(std::min(trees_.size(), kListedTrees))) {
        const PortId root = topology_.port_of(tree.root);
        const Stalls stalls = channels_.stalls(root.router);
        trees.push_back({{"root", topology_.name(root)},
                         {"utilisation", channels_.utilisation(root)},
                         {"victims", tree.victims},
                         {"stall_cycles", tree.stall_cycles},
                         {"router", topology_.name(root.router)},
                         {"cause", stalls.main_cause()},
                         {"stalls", stalls.json()}});
    }
    return trees;
}

}  // namespace cubenoc
