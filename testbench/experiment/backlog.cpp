#include "testbench/experiment/backlog.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cubenoc {
namespace {

/// A bound on the variance of the number of packets over their mean number. On and off periods
/// bunch the packets, and raise it above a Poisson source's 1.
double dispersion_of(const InjectionParameters& injection) {
    const double off_share = injection.off_cycles / (injection.on_cycles + injection.off_cycles);
    return 1 + 2 * injection.chance() * injection.on_cycles * off_share * off_share;
}

}  // namespace

void Backlog::Series::add(std::uint64_t now_created, std::uint64_t now_waiting, bool first) {
    if (first) {
        first_created = now_created;
        first_waiting = now_waiting;
    } else {
        rising = rising && now_waiting > waiting;
    }
    created = now_created;
    waiting = now_waiting;
}

bool Backlog::Series::beyond_chance(std::uint64_t packets, double dispersion) const {
    constexpr double kDeviations = 3;
    return static_cast<double>(packets) >
           kDeviations * std::sqrt(dispersion * static_cast<double>(created - first_created));
}

bool Backlog::Series::grew(double dispersion) const {
    return rising && beyond_chance(waiting - first_waiting, dispersion);
}

Backlog::Backlog(const Pacer& pacer) : pacer_(pacer), sources_(pacer.sources().size()) {
    for (const Source& source : pacer.sources()) {
        dispersion_ = std::max(dispersion_, dispersion_of(source.injection));
    }
}

void Backlog::sample(Cycle now) {
    // Before its start a workload has no backlog, and that says nothing about its growth.
    const bool first = !std::exchange(sampled_, true) || !pacer_.started();
    std::uint64_t all_created = 0;
    std::uint64_t all_waiting = 0;
    for (std::uint32_t source = 0; source < sources_.size(); ++source) {
        const std::uint64_t created = pacer_.created_before(source, now);
        // The packet that is leaving does not wait; an empty network would seem to fall behind.
        const std::uint64_t waiting =
            std::max<std::uint64_t>(created - pacer_.released(source), 1) - 1;
        sources_[source].add(created, waiting, first);
        all_created += created;
        all_waiting += waiting;
    }
    all_.add(all_created, all_waiting, first);
}

bool Backlog::grew() const {
    return all_.grew(dispersion_) ||
           std::ranges::any_of(sources_, [&](const Series& one) { return one.grew(dispersion_); });
}

bool Backlog::lags(std::uint32_t source) const {
    return sources_[source].beyond_chance(sources_[source].waiting, dispersion_);
}

bool Backlog::outlasts() const {
    for (std::uint32_t source = 0; source < sources_.size(); ++source) {
        if (pacer_.released(source) < sources_[source].created) {
            return true;
        }
    }
    return false;
}

}  // namespace cubenoc
