// Gives each edge of a packing a port at each of its ends.
#pragma once

#include <cubenoc/schedule.hpp>

namespace cubenoc::trees {

/// Each transfer stands for one edge, and a port has `room` for so many of them. The edges to one
/// peer stay on one port while that has room, so that a busy link does not hold up the data for
/// another.
void name_ports(std::span<Transfer> edges, unsigned ports, std::size_t room);

}  // namespace cubenoc::trees
