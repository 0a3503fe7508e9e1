// The stages of route computation. A head spends them at the front of its input VC, so the next
// packet there cannot start before this one has left.
#pragma once

#include "hw/router/input_vc.hpp"

namespace cubenoc {

class RouteStage {
public:
    /// `vcs` is the number of VCs of a port.
    RouteStage(Arena& arena, unsigned ports, unsigned vcs, unsigned cycles)
        : waited_(cycles == 0 ? nullptr
                              : arena.array<std::uint16_t>(std::size_t{ports} * vcs).data()),
          vcs_(static_cast<std::uint16_t>(vcs)),
          cycles_(static_cast<std::uint16_t>(cycles)) {}

    /// Call it once a cycle for a head without an output VC. Returns whether it has its route.
    bool step(PortVc input) {
        if (cycles_ == 0 || waited(input) == cycles_) [[likely]] {
            return true;
        }
        ++waited(input);
        return false;
    }

    /// The head has its output VC, so the next head there begins anew.
    void finish(PortVc input) {
        if (cycles_ != 0) [[unlikely]] {
            waited(input) = 0;
        }
    }

private:
    std::uint16_t& waited(PortVc input) { return waited_[input.port * vcs_ + input.vc]; }

    std::uint16_t* waited_;
    std::uint16_t vcs_;
    std::uint16_t cycles_;
};

}  // namespace cubenoc
