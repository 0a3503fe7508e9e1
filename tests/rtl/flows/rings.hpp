// The small networks and short workloads on which the tool flows are tested.
#pragma once

#include "tests/e2e/program.hpp"

namespace cubenoc::test {

/// Its router has three ports, and builds in a moment.
inline const std::string kRing =
    " topology.k=4 topology.n=1 router.vcs=2 router.buffer_flits=2 link.flit_bytes=4 ";
inline const std::string kOverload =
    " traffic.load=1 run.sink_stall=0.3 run.warmup_cycles=0 run.measure_cycles=1000 ";

inline constexpr const char* kLiberty = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";

inline std::string outcome(const Json& result) {
    return result["cycles"].dump() + " cycles, " + result["digest"].dump();
}

}  // namespace cubenoc::test
