// What is seen only when the watched instances of a network are taken together: the ways of
// packets, the cause of a hang, and the coverage.
#pragma once

#include <cubenoc/fabric.hpp>

#include "rtl/checks/diagnosis.hpp"

namespace cubenoc {

/// A user's RTL may move no flit for so long, as while it starts or within a deep pipeline.
inline constexpr Cycle kSilentCycles = 4096;

struct WatchOptions {
    RouteCheck route_check = RouteCheck::none;
    bool own_format = false;
    /// A router also fails for credits that it has never used.
    bool needs_all_credits = false;
};

class NetworkWatch final : public Observer {
public:
    explicit NetworkWatch(Design design, WatchOptions options = {});

    const Design& design() const { return design_; }
    const WatchOptions& options() const { return options_; }

    /// From now on it follows the heads, and looks for flits that are stuck while others move. The
    /// watch must live as long as the fabric is stepped. Call it before `track`.
    void attach(Fabric& fabric);
    /// The tracker lives as long as the watch.
    FlitTracker& track(InstancePorts instance);

    /// For a sentence about something that fails no run. Only the first few are kept.
    void note(std::string sentence);
    const std::vector<std::string>& notes() const { return notes_; }

    /// The one for which it has thrown ProtocolError.
    const std::optional<Hang>& hang() const { return hang_; }
    /// The cause, if no watched instance has sent a flit for a while.
    std::optional<Hang> standstill() const;
    const std::deque<FlitTracker>& trackers() const { return trackers_; }
    CoveragePoints reached_points() const;
    /// That of all trackers, and the name of its output VC.
    std::pair<std::size_t, std::string> longest_wait() const;

    void on_flit(const Arrival& arrival) override;
    Cycle on_cycle(Cycle now) override;

private:
    Design design_;
    WatchOptions options_;
    const Fabric* fabric_ = nullptr;
    std::optional<Journeys> journeys_;
    std::deque<FlitTracker> trackers_;
    std::vector<std::string> notes_;
    std::optional<Hang> hang_;
};

}  // namespace cubenoc
