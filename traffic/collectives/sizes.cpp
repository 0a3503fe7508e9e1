#include "traffic/collectives/sizes.hpp"

#include <algorithm>
#include <cmath>

namespace cubenoc {
namespace {

/// Rounding the running sum, and not each share, makes the shares add up to `bytes`.
std::vector<std::uint64_t> zipf_shares(std::uint32_t members, std::uint64_t bytes, double skew) {
    std::vector<double> running(members + 1);
    for (std::uint32_t member = 0; member < members; ++member) {
        running[member + 1] = running[member] + std::pow(member + 1.0, -skew);
    }
    const std::uint64_t elements = bytes / kElementBytes;
    const auto first_element = [&](std::uint32_t member) {
        return std::llround(static_cast<double>(elements) * (running[member] / running.back()));
    };
    std::vector<std::uint64_t> shares(members);
    for (std::uint32_t member = 0; member < members; ++member) {
        shares[member] = (first_element(member + 1) - first_element(member)) * kElementBytes;
    }
    return shares;
}

}  // namespace

std::vector<std::uint64_t> MessageSizes::table(std::uint32_t members, std::uint64_t bytes) const {
    std::vector<std::uint64_t> sizes(equal() ? 0 : std::size_t{members} * members);
    for (const PairBytes& pair : listed) {
        sizes[std::size_t{pair.src} * members + pair.dst] = pair.bytes;
    }
    if (skew > 0) {
        const std::vector<std::uint64_t> shares = zipf_shares(members, bytes, skew);
        for (auto row = sizes.begin(); row != sizes.end(); row += members) {
            std::ranges::copy(shares, row);
        }
    }
    return sizes;
}

std::uint32_t most_partners(const Collective& alltoall, std::uint32_t members) {
    std::vector<std::uint32_t> sends(members);
    std::vector<std::uint32_t> receives(members);
    std::uint32_t most = 0;
    each_sized_pair(alltoall.sizes, members, [&](auto src, auto dst, auto /*bytes*/) {
        most = std::max({most, ++sends[src], ++receives[dst]});
    });
    return most;
}

}  // namespace cubenoc
