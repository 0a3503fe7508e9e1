// A quick estimate of a schedule's time. Whole messages queue for ports and links in step order.
// Buffers never fill, so where messages compete it is too hopeful.
#pragma once

#include <cubenoc/routing.hpp>
#include <cubenoc/schedule.hpp>

namespace cubenoc {

struct Estimate {
    double cycles = 0;
    /// Times that a flit crosses a router, which is what a simulation would cost.
    double crossings = 0;
    /// The same if every message were one flit.
    double least_crossings = 0;
    /// The share of the flits that meet another source's, on a link or at their destination, in
    /// the same step.
    double contended = 0;
    /// For which the busiest port, link or adder is in use.
    double busiest_cycles = 0;
};

/// For a schedule ordered by steps whose transfers carry chunks to the same places.
Estimate estimate(const Schedule& schedule, const Design& design, const Mapping& mapping);

}  // namespace cubenoc
