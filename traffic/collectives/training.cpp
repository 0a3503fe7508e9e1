#include "traffic/collectives/training.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "traffic/schedule/pools.hpp"

namespace cubenoc {
namespace {

/// Adds the transfer that ends when bucket `number` has a place among those in flight, if that
/// bucket can have to wait. The transfer takes no time.
std::optional<TransferId> add_gate(Schedule& schedule, const TrainingStep& step, std::size_t number,
                                   std::uint32_t first_step) {
    if (!step.buckets_in_flight || number < *step.buckets_in_flight) {
        return std::nullopt;
    }
    const Slice awaited = step.buckets[number - *step.buckets_in_flight].transfers;
    std::vector<TransferId> earlier(awaited.size);
    std::iota(earlier.begin(), earlier.end(), awaited.first);
    return add(schedule, {.step = first_step, .op = Op::send}, earlier);
}

}  // namespace

std::uint64_t TrainingStep::gradient_bytes() const {
    std::uint64_t bytes = 0;
    for (const GradientBucket& bucket : buckets) {
        bytes += bucket.bytes;
    }
    return bytes;
}

TrainingStep fill_buckets(std::span<const Layer> layers, std::uint64_t bucket_bytes) {
    TrainingStep step;
    for (const Layer& layer : layers) {
        step.compute_cycles += layer.forward_cycles;
    }
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
        step.compute_cycles += layer->backward_cycles;
        if (layer->gradient_bytes == 0) {
            continue;
        }
        if (step.buckets.empty() || step.buckets.back().bytes >= bucket_bytes) {
            step.buckets.emplace_back();
        }
        GradientBucket& bucket = step.buckets.back();
        bucket.ready = step.compute_cycles;
        bucket.bytes += layer->gradient_bytes;
        ++bucket.layers;
    }
    return step;
}

BuiltCollective build_training_step(CollectiveJob job, const std::string& algorithm,
                                    TrainingStep& step) {
    BuiltCollective all;
    Schedule& schedule = all.generated.schedule;
    std::uint32_t steps = 0;
    for (GradientBucket& bucket : step.buckets) {
        const std::size_t number = &bucket - step.buckets.data();
        job.request.progress(number, step.buckets.size());
        job.request.bytes = bucket.bytes;
        BuiltCollective one = build_collective(job, algorithm);
        Schedule& part = one.generated.schedule;
        if (schedule.collectives.empty()) {
            require_room_for(part, static_cast<double>(step.buckets.size()));
            schedule = {.ranks = part.ranks,
                        .ordering = part.ordering,
                        .sync = part.sync,
                        .costs = part.costs,
                        .algorithm = algorithm};
            all.mapping = one.mapping;
            all.generated.notes = one.generated.notes;
        }
        for (Transfer& transfer : part.transfers) {
            transfer.cycle += bucket.ready;
        }
        const std::optional<TransferId> gate = add_gate(schedule, step, number, steps);
        bucket.transfers = {static_cast<TransferId>(schedule.transfers.size()),
                            static_cast<std::uint32_t>(part.transfers.size())};
        append_schedule(schedule, part, steps, {}, gate);
        steps += step_count(part);
        if (const std::optional<double> formula = one.generated.formula_cycles) {
            all.generated.formula_cycles = all.generated.formula_cycles.value_or(0) + *formula;
        }
    }
    // In the last step, where no barrier waits for it.
    add(schedule, {.step = std::max(steps, 1U) - 1, .op = Op::send, .cycle = step.compute_cycles});
    return all;
}

Bound training_bound(const Plan& plan, const TrainingStep& step) {
    const std::vector<Collective>& all = plan.schedule().collectives;
    // One for each group, with the data of all buckets that are still to come.
    std::vector<Collective> rest(all.begin(), all.begin() + all.size() / step.buckets.size());
    std::uint64_t bytes = step.gradient_bytes();
    Bound bound{step.compute_cycles, "the layers' compute"};
    for (std::size_t number = 0; number < step.buckets.size(); ++number) {
        const GradientBucket& bucket = step.buckets[number];
        for (Collective& collective : rest) {
            collective.bytes = bytes;
        }
        const Bound moving =
            volume_bound(*plan.design().topology, plan.mapping(), rest, ability_of(plan.design()));
        bound.raise({bucket.ready + moving.cycles,
                     fmt::format("compute until bucket {} is full, then {}", number, moving.by)});
        bytes -= bucket.bytes;
    }
    return bound;
}

TrainingTimes training_times(const TrainingStep& step, std::span<const TransferTimes> transfers) {
    TrainingTimes times;
    Cycle counted_until = 0;
    for (const GradientBucket& bucket : step.buckets) {
        Cycle start = kNever;
        Cycle done = bucket.ready;
        for (const TransferTimes& transfer : pool_items(transfers, bucket.transfers)) {
            start = std::min(start, transfer.start);
            done = std::max(done, transfer.done);
        }
        times.bucket_start.push_back(std::min(start, done));
        times.bucket_done.push_back(done);
        const Cycle from = std::max(counted_until, bucket.ready);
        counted_until = std::max(from, done);
        times.gst_cycles += counted_until - from;
    }
    return times;
}

}  // namespace cubenoc
