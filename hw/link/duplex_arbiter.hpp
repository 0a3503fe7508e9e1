// The FIFOs and the arbiter in front of a half-duplex link's registers.
#pragma once

#include <cubenoc/parameters.hpp>

#include <array>
#include <optional>
#include <queue>
#include <vector>

#include "hw/design/vnet_classes.hpp"

namespace cubenoc {

/// Side 0 is end A. Each level of priority has its own FIFOs, and only the highest level that has
/// a flit at either side counts in a cycle.
template <class Flit>
class DuplexArbiter {
public:
    struct Admitted {
        unsigned side;
        Flit flit;
    };

    explicit DuplexArbiter(const LinkParameters& link, const RouterParameters& router = {})
        : turnaround_cycles_(link.turnaround_cycles),
          burst_flits_(link.burst_flits),
          vcs_(router.vcs),
          vnets_(router.vnets),
          classes_(router),
          levels_(classes_.levels) {}

    /// The flit is on that side's pins in this cycle.
    void offer(unsigned side, unsigned vc, Flit flit) {
        // A link that was built without its routers' parameters cannot tell their VCs apart.
        const unsigned level =
            classes_.levels == 1 || vc >= vcs_ * vnets_ ? 0 : classes_.level.at(vc / vcs_);
        levels_[level][side].push(std::move(flit));
        ++waiting_flits_;
    }
    /// Then a step changes nothing: the link turns only while a flit waits for it.
    bool empty() const { return waiting_flits_ == 0; }

    std::optional<Admitted> step() {
        if (turning_cycles_ > 0) {
            --turning_cycles_;
            return std::nullopt;
        }
        Fifos& fifos = highest_waiting();
        const bool other_waits = !fifos[1 - owner_].empty();
        if (other_waits && (fifos[owner_].empty() || burst_ == burst_flits_)) {
            owner_ = 1 - owner_;
            burst_ = 0;
            if (turnaround_cycles_ > 0) {
                turning_cycles_ = turnaround_cycles_ - 1;
                return std::nullopt;
            }
        }
        if (fifos[owner_].empty()) {
            return std::nullopt;
        }
        burst_ += burst_ < burst_flits_ ? 1 : 0;
        Admitted admitted{owner_, std::move(fifos[owner_].front())};
        fifos[owner_].pop();
        --waiting_flits_;
        return admitted;
    }

private:
    /// By side.
    using Fifos = std::array<std::queue<Flit>, 2>;

    Fifos& highest_waiting() {
        std::size_t level = levels_.size() - 1;
        while (level > 0 && levels_[level][0].empty() && levels_[level][1].empty()) {
            --level;
        }
        return levels_[level];
    }

    unsigned turnaround_cycles_;
    unsigned burst_flits_;
    /// Of one virtual network.
    unsigned vcs_;
    unsigned vnets_;
    VnetClasses classes_;
    unsigned owner_ = 0;
    unsigned burst_ = 0;
    unsigned turning_cycles_ = 0;
    unsigned waiting_flits_ = 0;
    std::vector<Fifos> levels_;
};

}  // namespace cubenoc
