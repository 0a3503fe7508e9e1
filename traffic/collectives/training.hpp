// One step of data-parallel training. Every rank computes the same layers; gradients gather in
// buckets, and each full bucket is synchronised while the backward pass goes on.
#pragma once

#include <cubenoc/player.hpp>

#include <string_view>

#include "traffic/collectives/bound.hpp"
#include "traffic/collectives/job.hpp"

namespace cubenoc {

struct Layer {
    Cycle forward_cycles = 0;
    Cycle backward_cycles = 0;
    std::uint64_t gradient_bytes = 0;
};

struct GradientBucket {
    /// When the backward pass has produced its last gradient.
    Cycle ready = 0;
    std::uint64_t bytes = 0;
    std::uint32_t layers = 0;
    /// Its part of the schedule, once that is built.
    Slice transfers;
};

struct TrainingStep {
    /// Of the forward and the backward pass.
    Cycle compute_cycles = 0;
    /// In the order in which they fill.
    std::vector<GradientBucket> buckets;
    /// With a limit of n, bucket b also waits until bucket b - n is done on all ranks.
    std::optional<std::uint32_t> buckets_in_flight;

    std::uint64_t gradient_bytes() const;
};

/// `layers` are in the model's order, so the backward pass begins with the last. A bucket closes
/// once it holds `bucket_bytes` or more; layers are not split.
TrainingStep fill_buckets(std::span<const Layer> layers, std::uint64_t bucket_bytes);

/// The job's collective for each bucket, and one transfer that ends with the computation. It fills
/// in each bucket's `transfers`.
BuiltCollective build_training_step(CollectiveJob job, const std::string& algorithm,
                                    TrainingStep& step);

/// A bucket and all behind it cannot begin before it is ready.
Bound training_bound(const Plan& plan, const TrainingStep& step);

struct TrainingTimes {
    std::vector<Cycle> bucket_start;
    std::vector<Cycle> bucket_done;
    /// The global synchronisation time: cycles in which some bucket was ready and not yet done.
    Cycle gst_cycles = 0;
};

TrainingTimes training_times(const TrainingStep& step, std::span<const TransferTimes> transfers);

}  // namespace cubenoc
