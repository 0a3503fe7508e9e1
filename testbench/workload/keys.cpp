// The keys of finite workloads, and which kind of traffic the keys ask for.
#include <cubenoc/algorithm.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "testbench/config/key.hpp"
#include "testbench/config/state.hpp"
#include "testbench/workload/layers_file.hpp"
#include "testbench/workload/needs.hpp"
#include "testbench/workload/workload.hpp"
#include "traffic/chakra/file_set.hpp"

namespace cubenoc {
namespace {

/// In the order of TrafficKind.
constexpr std::array<std::string_view, 6> kKindNames{"collective", "synthetic", "burst",
                                                     "file",       "flows",     "memory"};

/// The kinds of traffic that each key can belong to. The first key that is set decides. An
/// algorithm also builds the collectives of a Chakra set.
const std::vector<Implication> kKindKeys{
    {"traffic.file", {"file"}},
    {"traffic.flows", {"flows"}},
    {"traffic.memory", {"memory"}},
    {"traffic.packets", {"burst"}},
    {"traffic.load", {"synthetic", "memory"}},
    {"traffic.pattern", {"synthetic", "burst"}},
    {"traffic.mix", {"synthetic", "burst"}},
    {"traffic.collective", {"collective"}},
    {"traffic.algorithm", {"collective"}, "traffic.file", chakra::is_trace_file},
    {"traffic.layers", {"collective"}},
    {"traffic.skew", {"collective"}},
    {"traffic.sizes", {"collective"}}};

const Keys kWorkloadKeys{
    "to collectives that cubenoc builds (traffic.kind=collective)",
    {
        {.name = "traffic.kind",
         .type = KeyType::kChoice,
         .fallback = "auto",
         .words = {"auto", "collective", "synthetic", "burst", "file", "flows", "memory"},
         .help = "What is injected. auto: file, flows or memory if the key of that name is set, "
                 "burst if traffic.packets, "
                 "synthetic if traffic.pattern, traffic.load or traffic.mix, else collective.",
         .applies = "to commands that take a workload",
         .implied_by = kKindKeys},
        {.name = "traffic.vnet",
         .high = kMaxVnets - 1,
         .help = "The virtual network of all its messages; a memory's replies take the next. If it "
                 "is not set, a file keeps its own, synthetic traffic or a burst that is alone "
                 "uses all in turn, and any other workload uses 0.",
         .applies = "to commands that build the network"},
        {.name = "traffic.collective",
         .type = KeyType::kChoice,
         .fallback = "allreduce",
         .words = collective_names(),
         .help = "What the ranks compute. Beside traffic.skew or traffic.sizes, the default is "
                 "alltoall."},
        {.name = "traffic.algorithm",
         .type = KeyType::kChoice,
         .fallback = "auto",
         .words = {"auto"},
         .registered = &Registry<Algorithm>::names,
         .help = "How they compute it. auto picks by estimated time, but never ps, gossip or "
                 "min_steps."},
        {.name = "traffic.bytes",
         .type = KeyType::kSize,
         .fallback = "64KiB",
         .high = kMaxBytes,
         .unit = "bytes",
         .help = "The larger of one rank's input and output buffers; a multiple of 4. With "
                 "traffic.skew, a rank's input.",
         .applies = "to a memory's requests and to collectives of one size, and so not to a "
                    "barrier, traffic.sizes, a training step, a "
                    "trace, a burst or synthetic traffic"},
        {.name = "traffic.root",
         .fallback = "0",
         .high = kMaxCores - 1,
         .help = "The root rank of a broadcast, scatter, gather or reduce, within each group.",
         .applies = "to a broadcast, scatter, gather or reduce"},
        {.name = "traffic.trees",
         .fallback = "auto",
         .low = 1,
         .high = kMaxTreesOfAGroup,
         .words = {"auto"},
         .help = "in_network divides a group's data among at most so many trees. auto: as many as "
                 "gain time and find slots.",
         .applies = "with traffic.algorithm=in_network"},
        {.name = "traffic.servers",
         .fallback = "auto",
         .low = 1,
         .high = kMaxCores - 1,
         .words = {"auto"},
         .help = "ps: this many of a group's first ranks only serve. auto: a quarter of them.",
         .applies = "with traffic.algorithm=ps"},
        {.name = "traffic.ranks",
         .fallback = "auto",
         .low = 1,
         .high = kMaxCores,
         .words = {"auto"},
         .help = "Ranks in all. auto: as many as traffic.mapping lists, else one on every core.",
         .applies =
             "to collectives, traffic.flows, traffic.memory and any traffic.file but a NoC trace"},
        {.name = "traffic.groups",
         .fallback = "1",
         .low = 1,
         .high = kMaxCores,
         .help = "Equal groups of ranks, each of which runs the collective at the same time."},
        {.name = "traffic.group_stride",
         .fallback = "1",
         .low = 1,
         .high = kMaxCores,
         .unit = "ranks",
         .help = "From one member of a group to the next. For rows and columns, use traffic.over.",
         .applies = "to collectives with traffic.groups above 1"},
        {.name = "traffic.mapping",
         .list = true,
         .fallback = "auto",
         .high = kMaxCores - 1,
         .words = {"auto", "linear", "snake", "random"},
         .help = "The core of each rank. auto: snake for ring, what a schedule file records, else "
                 "linear.",
         .applies =
             "to collectives, traffic.flows, traffic.memory and any traffic.file but a NoC trace"},
        {.name = "traffic.sync",
         .type = KeyType::kChoice,
         .fallback = "auto",
         .words = {"auto", "dataflow", "barrier"},
         .help =
             "dataflow: a transfer starts when its dependencies are met. barrier: a step starts "
             "when the last has ended everywhere. auto: barrier for gossip and min_steps, what a "
             "schedule file records, else dataflow.",
         .applies = "to collectives and to any traffic.file but a NoC trace"},
        {.name = "traffic.effort",
         .type = KeyType::kReal,
         .fallback = "1",
         .high = 1000,
         .help = "A factor on the work that a search for trees or for the fewest steps may do.",
         .applies = "where packed_trees, in_network, phases, gossip or min_steps has to search"},
        {.name = "traffic.source_routes",
         .type = KeyType::kBoolean,
         .fallback = "auto",
         .words = {"auto"},
         .help = "Whether phases may give its messages paths of their own. auto: yes for one group "
                 "and one workload, unless you set the routing, or traffic.algorithm=auto picks "
                 "for a router of your own.",
         .applies = "where phases is built for a collective on a two-way network, but not in a "
                    "Chakra set"},
        {.name = "traffic.reduce_bytes_per_cycle",
         .fallback = "0",
         .high = 1U << 30U,
         .unit = "bytes/cycle",
         .help = "How fast a rank adds a message to its buffer, one message at a time; 0 is free.",
         .applies = "to workloads that add data, such as an all-reduce"},
        {.name = "traffic.start_cycles",
         .fallback = "0",
         .high = 1U << 30U,
         .unit = "cycles",
         .help = "What a port spends on each message before its first flit.",
         .applies = "to collectives, bursts and traffic.file"},
        {.name = "traffic.file",
         .type = KeyType::kPath,
         .help = "A schedule (.json), an MSCCL algorithm (.xml), a trace (.csv), a Tenstorrent "
                 "NoC trace (.json), or any one file of a Chakra set (NAME.RANK.et or .et.gz).",
         .applies = "with traffic.kind=file"},
        {.name = "traffic.layers",
         .type = KeyType::kPath,
         .help = "A CSV file of a model's layers. The run is then one training step."},
        {.name = "traffic.bucket_bytes",
         .type = KeyType::kSize,
         .fallback = "256KiB",
         .high = kMaxBytes,
         .unit = "bytes",
         .help =
             "A training step synchronises gradients once this many have gathered; with 0, each "
             "layer's alone.",
         .applies = "to a training step (traffic.layers)"},
        {.name = "traffic.buckets_in_flight",
         .fallback = "none",
         .low = 1,
         .high = kMaxLayers,
         .words = {"none"},
         .help = "The most gradient buckets that are synchronised at once. none sets no limit.",
         .applies = "to a training step (traffic.layers)"},
    }};

std::string inferred_kind(const Config& config) {
    const Implication* first = nullptr;
    for (const Implication& hint : kKindKeys) {
        if (!config.is_set(hint.key) || config.state().waives(hint)) {
            continue;
        }
        first = first == nullptr ? &hint : first;
        if (std::ranges::count(hint.values, first->values.front()) == 0) {
            config.refuse(hint.key,
                          fmt::format("that asks for traffic of the kind {}, but {} asks for {}. "
                                      "Leave one out, or set traffic.kind",
                                      hint.values.front(), first->key, first->values.front()));
        }
    }
    return first == nullptr ? "collective" : first->values.front();
}

}  // namespace

TrafficKind traffic_kind(const Config& config) {
    std::string kind = config.text("traffic.kind");
    if (kind == "auto") {
        kind = inferred_kind(config);
        config.resolve("traffic.kind", kind);
    }
    return static_cast<TrafficKind>(std::ranges::find(kKindNames, kind) - kKindNames.begin());
}

TrafficSetting lone_setting(const Config& config) {
    return {.seed = config.integer("seed"), .vnet = vnet_from(config)};
}

}  // namespace cubenoc
