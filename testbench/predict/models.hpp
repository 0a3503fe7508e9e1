// The queueing models of `cubenoc predict`. docs/predict.md gives their equations and errors.
#pragma once

#include "hw/analysis/paths.hpp"
#include "hw/design/credit_loop.hpp"

#include <functional>
#include <optional>

namespace cubenoc {

/// Mean packet latency in cycles, at a load in flits per core per cycle; nothing if some queue
/// grows without end.
using LatencyModel = std::function<std::optional<double>(double load)>;

/// A network is saturated once its mean packet latency is this many times that at zero load.
inline constexpr double kKneeFactor = 3;

/// For fixed routes. `demand` is what the cores send at load 1. Throws InvalidInput if the routes
/// have a dependency cycle, or are too many to follow.
LatencyModel channel_model(const Design& design, const Demand& demand);

/// For a torus of one radix under Duato's routing and uniform traffic, with or without packets
/// from a core to itself.
LatencyModel duato_model(const Design& design, bool to_self);
/// The utilisation of its links at load 1.
double duato_channel_load(const Design& design, bool to_self);

}  // namespace cubenoc
