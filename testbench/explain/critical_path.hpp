// The critical path of each finite workload and of the run: its cycles in five parts, which are
// measured, and by cause and place, which is inferred from the traffic of the time.
#pragma once

#include <map>

#include "testbench/explain/result_words.hpp"
#include "testbench/explain/suspects.hpp"

namespace cubenoc {

/// The cycles of a leg, or of a whole path. Both ways of dividing them have the same sum.
struct Account {
    std::array<Cycle, kPartNames.size()> parts{};
    std::map<Suspect, Cycle> causes;

    Account& operator+=(const Account& more);
};

class CriticalPaths {
public:
    /// The bench must outlive it.
    explicit CriticalPaths(const Bench& bench) : bench_(bench), ways_(bench.fabric.design()) {}

    /// Of the legs of the workload at `place` in the list.
    Account account(std::size_t place, const Leg& leg);
    Account account(std::size_t place, std::span<const Leg> chain);
    /// The field `critical_path` of a result.
    Json json(const Account& account) const;
    /// The cause and the place that have most of its cycles; empty for an account without any.
    std::pair<std::string, std::string> main_cause(const Account& account) const;

private:
    void add_delays(std::size_t place, const Leg& leg, Account& account);
    void add_wait(const Message& message, Window window, Cycle cycles, Account& account);
    void add_memory_wait(std::size_t place, const Leg& leg, Cycle cycles, Account& account);
    void add_flight(const Suspect& way, const Leg& leg, const IdleTimes& idle, Cycle cycles,
                    Account& account) const;
    Suspect serialiser(const Suspect& way, const IdleTimes& idle) const;
    void add_crossing(std::size_t place, const Leg& leg, Account& account);
    /// It is built on first use, since a path without waits needs none.
    Suspects& suspects() { return suspects_ ? *suspects_ : suspects_.emplace(bench_, ways_); }

    const Bench& bench_;
    Ways ways_;
    std::optional<Suspects> suspects_;
};

}  // namespace cubenoc
