// Whether the packets that wait at the sources grew in number throughout a measurement.
#pragma once

#include "traffic/synthetic/pacer.hpp"

namespace cubenoc {

class Backlog {
public:
    /// The pacer must outlive it.
    explicit Backlog(const Pacer& pacer);

    /// Call it at the start of the measurement and at the end of each part of it, before the
    /// sources' turn in that cycle.
    void sample(Cycle now);

    /// Between the first sample and the last.
    std::uint64_t created() const { return all_.created - all_.first_created; }
    std::uint64_t created(std::uint32_t source) const {
        return sources_[source].created - sources_[source].first_created;
    }
    /// The backlog of all sources, or of any one, rose from each sample to the next, and by more
    /// than the chance variation of the packets created explains.
    bool grew() const;
    /// At the last sample, more packets waited at this source than chance explains.
    bool lags(std::uint32_t source) const;
    /// Some source still holds a packet that it created before the last sample.
    bool outlasts() const;

private:
    struct Series {
        std::uint64_t first_created = 0;
        std::uint64_t created = 0;
        std::uint64_t first_waiting = 0;
        std::uint64_t waiting = 0;
        bool rising = true;

        void add(std::uint64_t now_created, std::uint64_t now_waiting, bool first);
        bool beyond_chance(std::uint64_t packets, double dispersion) const;
        bool grew(double dispersion) const;
    };

    const Pacer& pacer_;
    double dispersion_ = 1;
    bool sampled_ = false;
    std::vector<Series> sources_;
    Series all_;
};

}  // namespace cubenoc
