// The time that a conduit loses although flits are waiting for it.
#pragma once

#include "testbench/experiment/experiment.hpp"
#include "testbench/explain/leg.hpp"
#include "testbench/explain/ways.hpp"

namespace cubenoc {

/// What passed one conduit while a message did.
struct Passing {
    Conduit conduit{};
    const Message& message;
    /// The message took `span_cycles` of the window.
    Window window;
    double span_cycles = 0;
    double own_flits = 0;
    double rival_flits = 0;
};

struct LostTime {
    Cause cause = Cause::other;
    double cycles = 0;
};

/// The largest of the losses to a credit loop, to turning a half-duplex link round, and to a core
/// that refuses flits. Each is an estimate from the design.
LostTime lost_time(const Design& design, const RunSettings& settings, const Passing& passing);

}  // namespace cubenoc
