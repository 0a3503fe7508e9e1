// The FIFOs and the arbiter in front of a half-duplex link's registers.
#pragma once

#include <cubenoc/parameters.hpp>

#include <array>
#include <optional>
#include <queue>

namespace cubenoc {

/// Side 0 is end A.
template <class Flit>
class DuplexArbiter {
public:
    struct Admitted {
        unsigned side;
        Flit flit;
    };

    explicit DuplexArbiter(const LinkParameters& link)
        : turnaround_cycles_(link.turnaround_cycles), burst_flits_(link.burst_flits) {}

    /// The flit is on that side's pins in this cycle.
    void offer(unsigned side, Flit flit) { fifos_[side].push(std::move(flit)); }
    /// Then a step changes nothing: the link turns only while a flit waits for it.
    bool empty() const { return fifos_[0].empty() && fifos_[1].empty(); }

    std::optional<Admitted> step() {
        if (turning_cycles_ > 0) {
            --turning_cycles_;
            return std::nullopt;
        }
        const bool other_waits = !fifos_[1 - owner_].empty();
        if (other_waits && (fifos_[owner_].empty() || burst_ == burst_flits_)) {
            owner_ = 1 - owner_;
            burst_ = 0;
            if (turnaround_cycles_ > 0) {
                turning_cycles_ = turnaround_cycles_ - 1;
                return std::nullopt;
            }
        }
        if (fifos_[owner_].empty()) {
            return std::nullopt;
        }
        burst_ += burst_ < burst_flits_ ? 1 : 0;
        Admitted admitted{owner_, std::move(fifos_[owner_].front())};
        fifos_[owner_].pop();
        return admitted;
    }

private:
    unsigned turnaround_cycles_;
    unsigned burst_flits_;
    unsigned owner_ = 0;
    unsigned burst_ = 0;
    unsigned turning_cycles_ = 0;
    std::array<std::queue<Flit>, 2> fifos_;
};

}  // namespace cubenoc
