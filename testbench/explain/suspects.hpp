// What held a message up. Each port and link on its way needs some time for all the flits that
// passed it meanwhile, and the one that needs most is taken as the cause.
#pragma once

#include "testbench/experiment/driver.hpp"
#include "testbench/explain/leg.hpp"
#include "testbench/explain/load_history.hpp"

namespace cubenoc {

/// A cause, with its place and with the workloads that it is about.
struct Suspect {
    Cause cause = Cause::other;
    /// The place is a conduit or else, as the cause says, one of the endpoints or the way between.
    std::optional<Conduit> conduit;
    CoreId source{};
    CoreId destination{};
    /// The workload that was held up, and the one whose flits were in the way.
    std::size_t victim = 0;
    std::size_t culprit = 0;
    /// That of the message that another workload held up.
    std::uint8_t vnet = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 in the generated comparison.
    friend auto operator<=>(const Suspect&, const Suspect&) = default;
};

struct WeightedSuspect {
    Suspect suspect;
    double weight = 0;
};

class Suspects {
public:
    /// Both must outlive it.
    Suspects(const Bench& bench, Ways& ways);

    /// Why a message took `taken_cycles` to cross in that window, and not `idle_cycles`.
    Suspect of_contention(const Message& message, Window window, double taken_cycles,
                          double idle_cycles);
    /// Why a message's port was not free in that window: what held up the messages that it was
    /// sending, and what it did between them. The weights are positive.
    std::vector<WeightedSuspect> of_wait(const Message& message, Window window);
    /// The workload that sent most flits to the memory of a request in that window.
    std::size_t heaviest_user(const Message& request, Window window);

private:
    struct Need {
        Suspect suspect;
        /// For the message's own flits, and for everything.
        double own_cycles = 0;
        double cycles = 0;
    };

    /// The message took `span_cycles` of the window, in which the rates are taken.
    Need need_on(Crossing crossing, const Message& message, Window window, double span_cycles);
    Need greatest_need(const Message& message, Window window, double span_cycles);
    /// Its `cycles` are a share of the message's time in the network.
    const Need& need_of(const LoggedMessage& logged);
    std::optional<Need> need_ahead(const Message& message, Window window, double span_cycles);
    /// The suspect, with that message as its victim.
    Suspect of_message(Suspect suspect, const Message& message) const;
    Suspect of_port_holder(const LoggedMessage& holder, Conduit port);
    std::vector<WeightedSuspect> between_messages(const Message& message, double idle_cycles,
                                                  double messages) const;
    std::size_t workload_of(const Message& message) const {
        return bench_.monitor.latency().workload_of(message);
    }

    const Bench& bench_;
    Ways& ways_;
    LoadHistory history_;
    std::unordered_map<const LoggedMessage*, Need> needs_;
};

}  // namespace cubenoc
