// Holds a stream of flits to a rate. A flit passes in the cycle in which its time is complete, so
// even a lone flit waits. The time that is left of that cycle counts for the next flit.
#pragma once

#include "hw/design/rates.hpp"

namespace cubenoc {

class Pacer {
public:
    explicit Pacer(Rate rate) : rate_(rate) {}

    /// A cycle in which a flit waits. Returns whether it passes. Other cycles change nothing.
    bool step() {
        progress_ += rate_.flits;
        if (progress_ < rate_.cycles) [[unlikely]] {
            return false;
        }
        progress_ -= rate_.cycles;
        return true;
    }

private:
    Rate rate_;
    /// A flit needs `rate_.cycles` of it.
    std::uint32_t progress_ = 0;
};

}  // namespace cubenoc
