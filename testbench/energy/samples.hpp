// Measures the parts of one small network at gate level.
#pragma once

#include <cubenoc/config.hpp>

#include "rtl/power/gate_level.hpp"
#include "testbench/config/json.hpp"
#include "testbench/synth/rtl_keys.hpp"

namespace cubenoc {

/// A network of at most 64 equal routers, and its router in a library's cells.
class SampleNetwork {
public:
    /// The library outlives it. Throws InvalidInput for another network.
    SampleNetwork(const Config& config, const LibertyFile& liberty);

    PartShape shape() const { return part_shape(rtl_.design, rtl_.layout, routers_.front()); }
    std::size_t routers() const { return routers_.size(); }
    const GateLevel& router() const { return router_; }
    GateLevel interface() const;
    GateLevel link() const;

    /// Simulates the configuration's synthetic traffic at that load, and returns the run's result.
    Json record(double load);
    /// Of the last record.
    RecordedCopies copies() const;

private:
    const Config& config_;
    const LibertyFile& liberty_;
    RtlDesign rtl_;
    std::vector<RouterId> routers_;
    GateLevel router_;
    PinRecord record_;
};

}  // namespace cubenoc
