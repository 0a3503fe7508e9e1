// Which workloads a configuration has, and what their keys ask of the hardware.
#pragma once

#include <cubenoc/config.hpp>

#include <optional>

namespace cubenoc {

inline constexpr std::size_t kMaxWorkloads = 64;

/// The names for `within_workload`, in alphabetical order. The empty name stands for [traffic],
/// which is a workload if no other is named, or if its keys say which kind it is.
std::vector<std::string> workload_tables(const Config& config);

/// For the commands that work on a single workload.
void require_no_named_workload(const Config& config, std::string_view who);

/// `traffic.vnet`, if it is set.
std::optional<std::uint8_t> vnet_from(const Config& config);

/// `router.vnets`, resolved. Unless it is set, it rises to what the cores' ports need, and to what
/// workloads and [vnet.N] name.
unsigned vnets_from(const Config& config);

/// A workload's `packet_flits`, whose default is that of [traffic].
unsigned packet_flits_from(const Config& config, const std::string& table);

}  // namespace cubenoc
