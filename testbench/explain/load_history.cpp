#include "testbench/explain/load_history.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// A window of a sample holds so many messages on a conduit that is always busy.
constexpr double kSampledMessages = 16;
/// The time and the memory of the history grow with its visits, so long ways get a smaller sample.
constexpr std::size_t kMostVisits = 1U << 18U;

void thin_to_fit(MessageLog& log, Ways& ways) {
    constexpr std::size_t kProbes = 32;
    const std::vector<LoggedMessage>& all = log.sorted();
    std::size_t visits = 1;
    for (std::size_t probe = 0; !all.empty() && probe < kProbes; ++probe) {
        visits += ways.crossings(all[probe * all.size() / kProbes].message).size();
    }
    log.thin(std::max(kProbes, kMostVisits * kProbes / visits));
}

}  // namespace

void LoadHistory::Curve::add(Window window, double flits) {
    const double rate = flits / static_cast<double>(window.end - window.begin);
    points_.push_back({window.begin, rate});
    points_.push_back({window.end, -rate});
}

void LoadHistory::Curve::integrate() {
    std::ranges::stable_sort(points_, {}, &Point::cycle);
    for (std::size_t at = 1; at < points_.size(); ++at) {
        const Point& before = points_[at - 1];
        points_[at].flits =
            before.flits +
            before.flits_per_cycle * static_cast<double>(points_[at].cycle - before.cycle);
        points_[at].flits_per_cycle += before.flits_per_cycle;
    }
}

double LoadHistory::Curve::flits_by(Cycle cycle) const {
    const auto later = std::ranges::upper_bound(points_, cycle, {}, &Point::cycle);
    if (later == points_.begin()) {
        return 0;
    }
    const Point& last = *std::prev(later);
    return last.flits + (later == points_.end()
                             ? 0
                             : last.flits_per_cycle * static_cast<double>(cycle - last.cycle));
}

LoadHistory::LoadHistory(MessageLog& log, Ways& ways, const LatencyMonitors& workloads)
    : conduits_(ways.conduits()), workloads_(workloads) {
    thin_to_fit(log, ways);
    if (log.grain_flits() > 1) {
        least_window_cycles_ = static_cast<Cycle>(kSampledMessages * log.grain_flits());
    }
    for (const LoggedMessage& logged : log.sorted()) {
        const double flits = log.weight_flits(logged.message);
        for (const auto [conduit, share] : ways.crossings(logged.message)) {
            traffic_[conduit].visits.push_back({&logged, flits * share});
        }
        end_ = std::max(end_, logged.delivered + 1);
    }
}

Window LoadHistory::window_on(Conduit conduit, const LoggedMessage& logged) const {
    return {logged.sent,
            (conduits_.is_injection(conduit) ? logged.injected : logged.delivered) + 1};
}

const LoadHistory::Traffic& LoadHistory::traffic_on(Conduit conduit) {
    Traffic& traffic = traffic_[conduit];
    if (!traffic.ended.empty()) {
        return traffic;
    }
    auto& curves = traffic.by_workload;
    for (Cycle ended = 0; const auto [logged, flits] : traffic.visits) {
        const Window window = window_on(conduit, *logged);
        traffic.ended.push_back(ended = std::max(ended, window.end));
        const std::size_t workload = workloads_.workload_of(logged->message);
        const auto known =
            std::ranges::find(curves, workload, &std::pair<std::size_t, Curve>::first);
        (known != curves.end() ? *known : curves.emplace_back(workload, Curve()))
            .second.add(window, flits);
    }
    for (auto& entry : curves) {
        entry.second.integrate();
    }
    return traffic;
}

std::vector<LoadHistory::Share> LoadHistory::rates(Conduit conduit, Window window) {
    if (const Cycle length = window.end - window.begin; length < least_window_cycles_) {
        const Cycle more = (least_window_cycles_ - length + 1) / 2;
        window = {window.begin - std::min(window.begin, more),
                  std::max(window.end + 1, std::min(window.end + more, end_))};
    }
    std::vector<Share> shares;
    for (const auto& [workload, curve] : traffic_on(conduit).by_workload) {
        shares.push_back({workload, (curve.flits_by(window.end) - curve.flits_by(window.begin)) /
                                        static_cast<double>(window.end - window.begin)});
    }
    return shares;
}

std::vector<LoadHistory::Visit> LoadHistory::visits(Conduit conduit, Window window,
                                                    std::size_t most) {
    const Traffic& traffic = traffic_on(conduit);
    const auto sent = [](const Visit& visit) { return visit.logged->sent; };
    std::size_t at =
        std::ranges::lower_bound(traffic.visits, window.end, {}, sent) - traffic.visits.begin();
    std::vector<Visit> found;
    // One long message must not make every search go back to its start.
    const std::size_t first = at - std::min(at, 8 * most);
    for (; at > first && traffic.ended[at - 1] > window.begin && found.size() < most; --at) {
        if (const Visit& visit = traffic.visits[at - 1];
            window_on(conduit, *visit.logged).end > window.begin) {
            found.push_back(visit);
        }
    }
    return found;
}

}  // namespace cubenoc
