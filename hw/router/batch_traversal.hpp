// A switch traversal of several cycles that is not pipelined. The flits that win the switch while a
// batch crosses it wait, and then cross together. Each output port lets one of them out in a cycle.
#pragma once

#include <algorithm>
#include <vector>

#include "hw/design/pipeline.hpp"

namespace cubenoc {

class BatchTraversal {
public:
    BatchTraversal(const RouterParameters& router, unsigned ports)
        : batch_cycles_(1 + batch_wait_cycles(router)), port_free_(ports) {}

    /// For a flit that wins the switch in cycle `now`: how much later it leaves than from a
    /// pipeline.
    unsigned wait_cycles(Cycle now, unsigned out_port) {
        if (batch_end_ < now + batch_cycles_) {
            batch_end_ = std::max(batch_end_, now) + batch_cycles_;
        }
        const Cycle leaves = std::max(batch_end_ - batch_cycles_, port_free_[out_port]);
        port_free_[out_port] = leaves + 1;
        return static_cast<unsigned>(leaves - now);
    }

private:
    unsigned batch_cycles_;
    /// Of the latest batch that has begun, or is waiting to.
    Cycle batch_end_ = 0;
    std::vector<Cycle> port_free_;
};

}  // namespace cubenoc
