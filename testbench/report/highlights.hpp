// What a drawing singles out: the few places that get a letter and a few words, and the many that
// get a symbol.
#pragma once

#include <set>

#include "testbench/report/stored_network.hpp"

namespace cubenoc::report {

/// A port of a core is saturated from this utilisation on.
inline constexpr double kSaturatedPort = 0.9;

struct Callout {
    std::string letter;
    std::string name;
    std::uint32_t router = 0;
    /// Null for a router.
    const StoredOutput* output = nullptr;
    /// Whole sentences.
    std::string why;
};

/// It points into the network.
struct Highlights {
    std::vector<Callout> callouts;
    /// Where the critical path met contention.
    std::set<const StoredOutput*> critical;
    /// The routers with a saturated port from a core, and to a core.
    std::set<std::uint32_t> injecting;
    std::set<std::uint32_t> ejecting;
    /// Of any router.
    double most_stalls = 0;
};

Highlights highlights_of(const StoredNetwork& network);

double all_stalls(const StoredRouter& router);
/// Its flits lost, on average, at least a cycle each.
bool is_stalled(const StoredRouter& router);
/// Its name, and its stalls by cause.
std::string router_text(const StoredRouter& router);

}  // namespace cubenoc::report
