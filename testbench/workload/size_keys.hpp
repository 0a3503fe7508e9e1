// The keys that make the messages of an all-to-all unequal: traffic.skew and traffic.sizes.
#pragma once

#include <cubenoc/config.hpp>

#include "traffic/collectives/groups.hpp"
#include "traffic/collectives/sizes.hpp"

namespace cubenoc {

/// `traffic.collective`, whose default is alltoall beside either key.
CollectiveKind collective_from(const Config& config);

/// Refuses unequal sizes for any other collective than an alltoall.
MessageSizes sizes_from(const Config& config, CollectiveKind kind, const Groups& groups);

}  // namespace cubenoc
