// Each use of random numbers has its own streams, so that a draw for one never shifts another: the
// list of packets stays the same whatever the routing function draws.
#pragma once

#include <cubenoc/random.hpp>

namespace cubenoc {

enum class Stream : std::uint8_t {
    kTimes = 1,
    kDestinations,
    kRouting,
    kPermutation,
    kSinkStalls,
    kReads,
    kRequestRouting,
    kPacketKinds
};

constexpr Random random_stream(std::uint64_t seed, Stream use, std::uint64_t number = 0) {
    return Random{mix(seed) + static_cast<std::uint64_t>(use), number};
}

}  // namespace cubenoc
