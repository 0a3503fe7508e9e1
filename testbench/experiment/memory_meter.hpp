// The round trips and the bandwidth of one workload's reads and writes.
#pragma once

#include "testbench/monitors/histogram.hpp"
#include "testbench/workload/workloads.hpp"

namespace cubenoc {

class MemoryMeter {
public:
    void record(const Completion& request, Cycle now) {
        round_trip_.add(now - request.issued);
        ++(request.read ? reads_ : writes_);
    }

    /// `reads`, `writes`, `round_trip` and, unless `cycles` is 0, `bytes_per_cycle` and
    /// `memory_utilisation`.
    void add_fields(Json& fields, const MemoryWorkload& workload, Cycle cycles) const;

private:
    Histogram round_trip_;
    std::uint64_t reads_ = 0;
    std::uint64_t writes_ = 0;
};

}  // namespace cubenoc
