// The tables of a configuration that users name: [workload.NAME], [memory.NAME] and [vnet.N].
#pragma once

#include <cubenoc/config.hpp>

#include <functional>

namespace cubenoc {

/// The names of a section's tables in which a key is set, in alphabetical order.
std::vector<std::string> table_names(const Config& config, std::string_view section);

/// Calls `read`, in which each key traffic.X stands for workload.NAME.X, also in the refusals and
/// warnings that arise. An empty name leaves the keys as they are.
void within_workload(const Config& config, const std::string& name,
                     const std::function<void()>& read);

}  // namespace cubenoc
