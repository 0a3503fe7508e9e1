// The routers, links and cores' ports of a stored run, with their loads.
#pragma once

#include <array>

#include "testbench/monitors/channels.hpp"
#include "testbench/report/stored.hpp"

namespace cubenoc::report {

/// Its part in a congestion tree.
enum class Congestion { kNone, kRoot, kVictim };

/// An output of a router: a link, or the port of a core.
struct StoredOutput {
    std::uint32_t from = 0;
    unsigned port = 0;
    std::string name;
    double flits = 0;
    double utilisation = 0;
    Congestion congestion = Congestion::kNone;
    /// Its utilisation in each of the network's windows; empty if it never sent.
    std::vector<float> load;
};

struct StoredLink : StoredOutput {
    std::uint32_t to = 0;
    double latency_cycles = 1;
    double mean_buffered_flits = 0;
    /// 0 within a die.
    unsigned cycles_per_flit = 0;
};

struct StoredPort : StoredOutput {
    /// What comes in from the core. Older folders lack it.
    std::optional<double> injection_utilisation;
    double injected_flits = 0;
};

/// Each has a column in routers.csv, whose name ends in `_stalls`.
inline constexpr auto kRouterStalls = Stalls::kCauses;

struct StoredRouter {
    std::string name;
    bool has_cores = false;
    bool disabled = false;
    /// In cycles, for each of kRouterStalls; 0 if unknown.
    std::array<double, kRouterStalls.size()> stalls{};
    /// All that left it.
    double flits = 0;
};

struct StoredWindow {
    double from_cycle = 0;
    /// The first cycle after it.
    double to_cycle = 0;
};

/// A link or a port that result.json singles out.
struct Mention {
    enum Role { kBound, kBusiest, kRoot, kCritical };

    Role role = kBusiest;
    std::string name;
    /// The victims of a root, or the cycles that the critical path lost.
    double count = 0;
    /// The workload whose bound it is, or which caused the contention.
    std::string workload;
};

struct StoredNetwork {
    /// As `topology.kind`.
    std::string kind;
    std::vector<StoredRouter> routers;
    /// Both have the busiest first.
    std::vector<StoredLink> links;
    std::vector<StoredPort> ports;
    /// Of a cube; else empty.
    std::vector<unsigned> radix;
    /// Of a dragonfly; else 0.
    std::size_t group_routers = 0;
    /// The utilisations cover the measurement of synthetic traffic, and not the whole run.
    bool measured = false;
    std::vector<StoredWindow> windows;
    /// In the order of their roles, and within a role the worst first.
    std::vector<Mention> mentions;
};

StoredNetwork read_network(const std::filesystem::path& folder, const Json& result);
/// By router, in mW; empty if the folder has no such table.
std::vector<double> read_power(const std::filesystem::path& folder, std::size_t routers);

/// The name that a graph file gave the router, or else its number.
std::string short_name(const StoredNetwork& network, std::uint32_t router);

}  // namespace cubenoc::report
