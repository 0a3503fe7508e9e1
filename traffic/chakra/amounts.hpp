// From a trace's sizes and times to bytes and cycles.
#pragma once

#include "traffic/chakra/program.hpp"

namespace cubenoc::chakra {

struct Rates {
    /// A factor on all sizes and times.
    double scale = 1;
    double clock_period_ns = 1;
    double ops_per_cycle = 1;
};

/// Whether the node's time follows from Rates::ops_per_cycle.
bool is_timed_by_ops(const Node& node);

// Each of these rounds up, and may pass what a Schedule can hold.

/// 0 for a node that communicates or is only metadata.
double busy_cycles(const Node& node, const Rates& rates);
double send_bytes(const Node& send, const Rates& rates);
/// As in Collective::bytes.
double call_bytes(const Call& call, const Rates& rates);

/// The buffers of all members of all calls.
double buffer_bytes(const Program& program, const Rates& rates);

/// Throws InvalidInput for a node that is too long, or too large for messages of these flits.
void require_amounts_fit(const Program& program, const Rates& rates, unsigned flit_bytes);

}  // namespace cubenoc::chakra
