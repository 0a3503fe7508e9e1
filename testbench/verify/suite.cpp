#include "testbench/verify/suite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "testbench/config/state.hpp"
#include "testbench/config/tables.hpp"

namespace cubenoc {
namespace {

bool describes_a_run(const std::string& key) {
    return (key.starts_with("traffic.") || key.starts_with("workload.") ||
            key.starts_with("run.")) &&
           key != "traffic.to_self" && key != "run.force";
}

}  // namespace

Suite::Suite(const Config& config, const Design& design, unsigned most_packet_flits)
    : hardware_(config) {
    const unsigned buffer = design.router.buffer_flits;
    // A long packet lies in several routers at once.
    const unsigned longest = config.is_set("traffic.packet_flits")
                                 ? design.packet_flits
                                 : std::min(std::max(3 * buffer, 16U) + 1, most_packet_flits);
    config.resolve("traffic.packet_flits", std::to_string(longest));
    forget_settings(hardware_, describes_a_run);
    hardware_.set("traffic.packet_flits", std::to_string(longest));
    hardware_.set("router.vnets", std::to_string(design.router.vnets));

    const auto fitting = [&](std::vector<unsigned> lengths) {
        for (unsigned& flits : lengths) {
            flits = std::min(flits, longest);
        }
        return lengths;
    };
    const std::vector<unsigned> mixed = fitting({1, 1, 2, 3, buffer, buffer + 1, longest});
    const std::vector<unsigned> short_ones = fitting({1, 1, 2});
    // Enough to fill the buffers of a port a few times.
    const unsigned fill = 8 * buffer * design.router.vcs * design.router.vnets;
    const unsigned flits = std::max(fill, 1000U);

    add_burst("uniform", "uniform", mixed, 2 * flits);
    add_burst("sparse", "uniform", mixed, 80)
        .settings.emplace_back("traffic.packet_interval_cycles=100");
    for (const char* const pattern : {"transpose", "bitcomp", "tornado", "neighbor", "randperm"}) {
        add_burst(pattern, pattern, mixed, flits).optional = true;
    }
    add_burst("hotspot", "hotspot", mixed, flits / 4)
        .settings.emplace_back("traffic.hotspot_share=0.5");
    add_burst("short", "uniform", {1}, flits);
    add_burst("long", "uniform", {longest}, 2 * flits);
    add_burst("stalls", "uniform", mixed, flits, 0.6);
    add_burst("stalls_short", "uniform", short_ones, flits, 0.85);
    add_burst("stalls_long", "uniform", {longest}, flits / 4, 0.95);
    add_burst("stalls_pairs", "randperm", mixed, flits / 2, 0.9).optional = true;
    add_burst("reset", "uniform", mixed, flits / 4).tests_reset = true;

    const Topology& topology = *design.topology;
    const std::uint64_t flit_bytes = topology.link().flit_bytes;
    const std::uint64_t chunk = std::max(flits / topology.cores(), 2U) * flit_bytes;
    add_collective("allreduce", "allreduce", "ring", chunk * topology.cores());
    add_collective("alltoall", "alltoall", "direct", chunk * topology.cores());
    add_collective("gather", "gather", "direct", 2 * chunk * topology.cores());
    if (design.router.trees > 0) {
        add_collective("in_network", "allreduce", "in_network", flits * flit_bytes);
    }
    for (const std::string& memory : table_names(config, "memory")) {
        cases_.push_back(
            {"memory_" + memory,
             {"traffic.memory=" + memory, "traffic.requests=32", "traffic.read_share=0.5"},
             true});
    }
}

VerifyCase& Suite::add_burst(std::string name, const std::string& pattern,
                             const std::vector<unsigned>& lengths, unsigned flits, double stall) {
    const std::uint64_t sum = std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{0});
    return cases_.emplace_back(
        VerifyCase{std::move(name),
                   {"traffic.pattern=" + pattern,
                    fmt::format("traffic.packets={}",
                                std::max<std::uint64_t>(flits * lengths.size() / sum, 4)),
                    fmt::format("traffic.mix=[flits={}]", fmt::join(lengths, ",flits=")),
                    fmt::format("run.sink_stall={}", stall)}});
}

void Suite::add_collective(const std::string& name, const std::string& collective,
                           const std::string& algorithm, std::uint64_t bytes) {
    cases_.push_back({name,
                      {"traffic.collective=" + collective, "traffic.algorithm=" + algorithm,
                       fmt::format("traffic.bytes={}", bytes), "run.sink_stall=0.2"},
                      true});
}

Config Suite::config(const VerifyCase& test, std::uint64_t seed) const {
    Config config = hardware_;
    for (const std::string& setting : test.settings) {
        config.set(setting);
    }
    config.set("seed", std::to_string(seed));
    return config;
}

}  // namespace cubenoc
