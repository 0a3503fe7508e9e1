// The causes of a critical path for people: their places, what would help, and one sentence.
#pragma once

#include "testbench/explain/suspects.hpp"

namespace cubenoc {

/// As the result names it: "shared_link".
const char* cause_name(Cause cause);

/// One cause of a path, at the place that has most of its cycles.
struct Verdict {
    Suspect suspect;
    Cycle cycles_at_place = 0;
    Cycle cycles = 0;
};

struct Remedy {
    /// "raising".
    std::string change;
    std::string key;
};

class CauseWords {
public:
    /// The bench must outlive it.
    explicit CauseWords(const Bench& bench)
        : bench_(bench), topology_(*bench.fabric.design().topology), conduits_(topology_) {}

    std::string place(const Suspect& suspect) const;
    /// Nothing where no one key clearly helps.
    std::optional<Remedy> remedy(const Suspect& suspect) const;
    /// `verdicts` are all causes of a path, the largest first. It gives that one, and the second if
    /// that is at least half as large, and is not one that every message has.
    std::string sentence(std::span<const Verdict> verdicts) const;

private:
    std::string clause(const Verdict& verdict) const;
    std::string workload_key(std::size_t workload, std::string_view key) const;
    std::string memory_key(std::size_t workload, std::string_view key) const;
    std::optional<Remedy> for_rival(const Suspect& suspect) const;
    std::optional<Remedy> for_link(const Suspect& suspect) const;
    std::optional<Remedy> for_long_link(Conduit conduit) const;
    std::optional<Remedy> for_port(const Suspect& suspect) const;

    const Bench& bench_;
    const Topology& topology_;
    Conduits conduits_;
};

}  // namespace cubenoc
