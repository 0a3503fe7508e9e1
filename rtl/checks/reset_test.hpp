// Shows a register that lacks a reset. The network runs heavy traffic, is reset in the midst of it,
// and must then do with the same traffic exactly what it did before.
#pragma once

#include "rtl/checks/network_watch.hpp"

namespace cubenoc {

/// The fabric is empty and at cycle 0 before, and afterwards unless this throws ProtocolError.
/// `after_reset` is called after each reset.
void test_reset(Fabric& fabric, const NetworkWatch& watch, std::uint64_t seed, bool to_self,
                const std::function<void()>& after_reset);

}  // namespace cubenoc
