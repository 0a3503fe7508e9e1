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
    /// Why a port was not free in that window: what held up the messages that it was sending. The
    /// weights are cycles, and fall short of the window's if the port was not sending throughout.
    std::vector<WeightedSuspect> of_wait(Conduit port, std::size_t victim, Window window);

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
    std::optional<Need> need_ahead(const Message& message, Window window, double span_cycles);
    Suspect of_port_holder(const LoggedMessage& holder, Conduit port);

    const Bench& bench_;
    Ways& ways_;
    LoadHistory history_;
};

}  // namespace cubenoc
