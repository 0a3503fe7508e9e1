#include "rtl/checks/network_watch.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// In a network that has stopped, every flit has waited at least so long.
constexpr Cycle kStandstillCycles = 128;
/// While other flits move, one may lose so many arbitrations in a row.
constexpr Cycle kStarvedCycles = 100000;
constexpr Cycle kSearchCycles = 1024;
constexpr std::size_t kMostNotes = 3;

}  // namespace

NetworkWatch::NetworkWatch(Design design, WatchOptions options)
    : design_(std::move(design)), options_(options) {}

void NetworkWatch::attach(Fabric& fabric) {
    fabric_ = &fabric;
    journeys_.emplace(design_, options_.route_check, options_.own_format);
    fabric.attach(*this);
}

FlitTracker& NetworkWatch::track(InstancePorts instance) {
    FlitTracker& tracker = trackers_.emplace_back(design_, std::move(instance));
    if (journeys_) {
        tracker.follow_heads(*journeys_);
    }
    return tracker;
}

void NetworkWatch::note(std::string sentence) {
    if (notes_.size() < kMostNotes) {
        notes_.push_back(std::move(sentence));
    }
}

std::optional<Hang> NetworkWatch::standstill() const {
    const auto moves = [&](const FlitTracker& tracker) {
        return tracker.last_departure() + kStandstillCycles > fabric_->now();
    };
    return std::ranges::any_of(trackers_, moves)
               ? std::nullopt
               : diagnose(*fabric_, trackers_, *journeys_, {kStandstillCycles, true});
}

CoveragePoints NetworkWatch::reached_points() const {
    CoveragePoints points;
    for (const FlitTracker& tracker : trackers_) {
        add_points(points, tracker.instance(), tracker.coverage());
    }
    return points;
}

std::pair<std::size_t, std::string> NetworkWatch::longest_wait() const {
    const auto worst = std::ranges::max_element(
        trackers_, {}, [](const FlitTracker& tracker) { return tracker.longest_wait().packets; });
    if (worst == trackers_.end()) {
        return {};
    }
    const FlitTracker::Wait wait = worst->longest_wait();
    return {wait.packets, worst->instance().name + ", " + worst->vc_name(wait.output)};
}

void NetworkWatch::on_flit(const Arrival& arrival) {
    if (arrival.header.head && arrival.message.tree == kNoTree) {
        journeys_->end(arrival.header);
    }
}

Cycle NetworkWatch::on_cycle(Cycle now) {
    if (now >= kStarvedCycles && now % kSearchCycles == 0) {
        if ((hang_ = diagnose(*fabric_, trackers_, *journeys_, {kStarvedCycles, false}))) {
            throw ProtocolError(hang_->message);
        }
    }
    return kNever;
}

}  // namespace cubenoc
