#include "testbench/experiment/memory_meter.hpp"

#include <nlohmann/json.hpp>

namespace cubenoc {

void MemoryMeter::add_fields(Json& fields, const MemoryWorkload& workload, Cycle cycles) const {
    const double rate = static_cast<double>((reads_ + writes_) * workload.traffic.bytes) /
                        static_cast<double>(cycles);
    const double bandwidth =
        workload.controller.bytes_per_cycle * static_cast<double>(workload.memory.routers.size());
    fields["reads"] = reads_;
    fields["writes"] = writes_;
    fields["round_trip"] = statistics(round_trip_);
    fields["bytes_per_cycle"] = cycles > 0 ? Json(rate) : Json();
    fields["memory_utilisation"] = cycles > 0 && bandwidth > 0 ? Json(rate / bandwidth) : Json();
}

}  // namespace cubenoc
