#include "testbench/workload/chakra_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/typed.hpp"
#include "io/words.hpp"

namespace cubenoc {
namespace {

using chakra::NodeType;

std::size_t count_of(const chakra::Program& program, NodeType type) {
    return std::ranges::count(program.set.nodes, type, &chakra::Node::type);
}

/// Counts collectives by their kind.
class KindTally {
public:
    void add(CollectiveKind kind, double bytes) {
        ++kinds_[kind].count;
        kinds_[kind].largest = std::max(kinds_[kind].largest, bytes);
    }

    /// "5 allreduce of up to 30 MiB, 1 barrier".
    std::string words() const {
        std::vector<std::string> parts;
        for (const auto& [kind, entry] : kinds_) {
            parts.push_back(fmt::format("{} {}", entry.count, name(kind)));
            if (kind != CollectiveKind::barrier) {
                parts.back() +=
                    (entry.count == 1 ? " of " : " of up to ") + rough_size_words(entry.largest);
            }
        }
        return fmt::to_string(fmt::join(parts, ", "));
    }

private:
    struct Entry {
        std::size_t count = 0;
        double largest = 0;
    };
    std::map<CollectiveKind, Entry> kinds_;
};

std::string collectives_note(const chakra::Program& program, const chakra::Rates& rates,
                             const chakra::Translation& translation) {
    KindTally tally;
    for (const chakra::Call& call : program.calls) {
        tally.add(call.kind, call_bytes(call, rates));
    }
    std::vector<std::string> algorithms;
    for (const auto& [algorithm, calls] : translation.algorithms) {
        algorithms.push_back(translation.algorithms.size() == 1
                                 ? algorithm
                                 : fmt::format("{} ({})", algorithm, calls));
    }
    std::set<std::uint32_t> groups;
    for (const chakra::Call& call : program.calls) {
        groups.insert(call.group);
    }
    return fmt::format("Collectives: {}, in {}, built by {}.", tally.words(),
                       counted(groups.size(), "group"), fmt::join(algorithms, ", "));
}

std::string sends_note(const chakra::Program& program, const chakra::Rates& rates) {
    double bytes = 0;
    for (const chakra::Node& node : program.set.nodes) {
        bytes += node.type == NodeType::send ? send_bytes(node, rates) : 0;
    }
    return fmt::format("Sends: {} in all.", rough_size_words(bytes));
}

std::string compute_note(const chakra::Program& program, const chakra::Rates& rates) {
    std::map<std::pair<Rank, bool>, double> busy;
    for (const chakra::Node& node : program.set.nodes) {
        if (node.type == NodeType::compute) {
            busy[{node.rank, node.is_cpu_op}] += busy_cycles(node, rates);
        }
    }
    const auto [unit, cycles] =
        *std::ranges::max_element(busy, {}, [](const auto& entry) { return entry.second; });
    return fmt::format("Compute: {:.0f} cycles on the {} of rank {}, which has the most{}.", cycles,
                       unit.second ? "host" : "device", unit.first,
                       std::ranges::any_of(program.set.nodes, chakra::is_timed_by_ops)
                           ? fmt::format(", at traffic.ops_per_cycle={}", rates.ops_per_cycle)
                           : "");
}

std::string host_calls_words(const chakra::Program& program) {
    return fmt::format(
        "Communication nodes on the host have no size ({}); they count as the host's compute, as "
        "the device's nodes move the data.",
        counted(program.set.host_calls, "node"));
}

}  // namespace

std::string rough_size_words(double bytes) {
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < typed::kSizeUnits.size(); bytes /= 1024) {
        ++unit;
    }
    return fmt::format("{:.4g} {}", bytes, typed::kSizeUnits.at(unit));
}

std::string file_range_words(const chakra::FileSet& files, std::uint32_t first,
                             std::uint32_t last) {
    return files.file_name(first) + (first == last ? "" : " to " + files.file_name(last));
}

std::string chakra_description(const chakra::FileSet& files, const chakra::Program& program) {
    return fmt::format("the Chakra set {} on {}, with {}, {} and {}", files.name,
                       counted(program.set.ranks(), "rank"),
                       counted(program.calls.size(), "collective"),
                       counted(count_of(program, NodeType::send), "send"),
                       counted(count_of(program, NodeType::compute), "compute node"));
}

std::vector<std::string> chakra_notes(const chakra::Program& program, const chakra::Rates& rates,
                                      const chakra::Translation& translation) {
    std::vector<std::string> notes;
    if (!program.calls.empty()) {
        notes.push_back(collectives_note(program, rates, translation));
    }
    if (count_of(program, NodeType::send) > 0) {
        notes.push_back(sends_note(program, rates));
    }
    if (count_of(program, NodeType::compute) > 0) {
        notes.push_back(compute_note(program, rates));
    }
    if (rates.scale != 1) {
        notes.push_back(fmt::format("Sizes and compute are {} times the trace's.", rates.scale));
    }
    if (program.lone_nodes > 0) {
        notes.push_back(fmt::format("Collectives in groups of one rank take no time ({}).",
                                    counted(program.lone_nodes, "node")));
    }
    if (program.set.host_calls > 0) {
        notes.push_back(host_calls_words(program));
    }
    if (program.set.skipped_dependencies > 0) {
        notes.push_back(fmt::format(
            "Control dependencies that name no node, or that form a cycle, are left out ({}).",
            program.set.skipped_dependencies));
    }
    return notes;
}

std::vector<std::string> chakra_warnings(const chakra::Program& program) {
    std::vector<std::string> warnings;
    const auto warn = [&](std::size_t count, std::string_view noun, std::string_view what) {
        if (count > 0) {
            warnings.push_back(fmt::format("{}: the set has {} {}", program.set.files.front(),
                                           counted(count, noun), what));
        }
    };
    warn(program.empty_nodes, "collective node", "with a comm_size of 0; these take no time");
    warn(program.uneven_calls, "all-to-all",
         "whose members have different sizes; all members send as much as the largest");
    warn(count_of(program, NodeType::memory_load) + count_of(program, NodeType::memory_store),
         "memory node", "to load or store; these take their duration_micros and send nothing");
    return warnings;
}

std::string lone_rank_words(const chakra::FileSet& files, const chakra::Program& program,
                            std::uint32_t ranks) {
    KindTally tally;
    for (const chakra::Node& node : program.set.nodes) {
        if (node.type == NodeType::collective) {
            tally.add(kind_of(node).value_or(CollectiveKind{}),
                      static_cast<double>(node.comm_size.value_or(0)));
        }
    }
    return fmt::format(
        "The file holds {}: {} and {}{}. {}Put the other ranks' files beside it. If all ranks do "
        "the same, as in data-parallel training, copy or link this file as {}; traffic.scale "
        "then shortens the run",
        counted(program.set.nodes.size(), "node"),
        counted(count_of(program, NodeType::compute), "compute node"),
        counted(count_of(program, NodeType::collective), "collective"),
        tally.words().empty() ? "" : " (" + tally.words() + ")",
        program.set.host_calls > 0 ? host_calls_words(program) + " " : "",
        file_range_words(files, 1, ranks - 1));
}

}  // namespace cubenoc
