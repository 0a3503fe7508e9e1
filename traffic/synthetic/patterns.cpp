// The stock patterns. Where BookSim defines one, the destinations are the same.
#include <cubenoc/pattern.hpp>
#include <cubenoc/registry.hpp>

#include <bit>
#include <cmath>
#include <numeric>

#include "hw/base/require.hpp"
#include "traffic/synthetic/streams.hpp"

namespace cubenoc {
namespace {

/// `partner` permutes the cores' intact numbers. Where it leads to a disabled core it is applied
/// again, so that the working cores still form a permutation.
template <class Partner>
Destinations permutation(const Topology& topology, const Partner& partner) {
    return Destinations::fixed(topology.cores(), [&](std::uint32_t core) {
        std::uint32_t number = partner(topology.intact_number(CoreId{core}));
        while (number < topology.intact_cores() && !topology.core_with_intact_number(number)) {
            number = partner(number);
        }
        return index(topology.core_with_intact_number(number).value_or(CoreId{number}));
    });
}

/// For a pattern that needs a certain number of cores.
[[noreturn]] void refuse_cores(const Topology& topology, std::string_view pattern,
                               std::string_view needed) {
    refuse("traffic.pattern is {}, which needs {} of cores; the {} has {}{}", pattern, needed,
           topology.graph().description, topology.intact_cores(),
           topology.intact_cores() == topology.cores() ? "" : ", if the disabled ones count");
}

unsigned address_bits(const Topology& topology, std::string_view pattern) {
    if (!std::has_single_bit(topology.intact_cores())) {
        refuse_cores(topology, pattern, "a power of two");
    }
    return static_cast<unsigned>(std::countr_zero(topology.intact_cores()));
}

Destinations uniform(const Topology& topology, const PatternOptions& /*options*/) {
    return Destinations::uniform(topology.cores());
}

/// On an even number of address bits, this swaps their halves.
Destinations transpose(const Topology& topology, const PatternOptions& /*options*/) {
    const auto side = static_cast<std::uint32_t>(std::sqrt(topology.intact_cores()));
    if (side * side != topology.intact_cores()) {
        refuse_cores(topology, "transpose", "a square number");
    }
    return permutation(topology,
                       [&](std::uint32_t core) { return core % side * side + core / side; });
}

/// Mirrors every coordinate, which on a power of two inverts every bit.
Destinations bitcomp(const Topology& topology, const PatternOptions& /*options*/) {
    return permutation(topology,
                       [&](std::uint32_t core) { return topology.intact_cores() - 1 - core; });
}

Destinations bitrev(const Topology& topology, const PatternOptions& /*options*/) {
    const unsigned bits = address_bits(topology, "bitrev");
    return permutation(topology, [&](std::uint32_t core) {
        std::uint32_t reversed = 0;
        for (unsigned position = 0; position < bits; ++position) {
            reversed = reversed << 1U | (core >> position & 1U);
        }
        return reversed;
    });
}

Destinations shuffle(const Topology& topology, const PatternOptions& /*options*/) {
    const unsigned bits = address_bits(topology, "shuffle");
    return permutation(topology, [&](std::uint32_t core) {
        return (core << 1U | core << 1U >> bits) & (topology.intact_cores() - 1);
    });
}

/// Adds `distance(radix)` to every coordinate of the host, and keeps the core's index there.
Destinations shifted(const Topology& topology, unsigned (*distance)(unsigned)) {
    const unsigned node_cores = topology.node().cores;
    return permutation(topology, [&](std::uint32_t core) {
        std::uint32_t destination = core % node_cores;
        std::uint32_t stride = node_cores;
        for (const unsigned radix : topology.graph().host_radix) {
            destination += (core / stride + distance(radix)) % radix * stride;
            stride *= radix;
        }
        return destination;
    });
}

Destinations tornado(const Topology& topology, const PatternOptions& /*options*/) {
    return shifted(topology, [](unsigned radix) { return (radix + 1) / 2 - 1; });
}

Destinations neighbor(const Topology& topology, const PatternOptions& /*options*/) {
    return shifted(topology, [](unsigned /*radix*/) { return 1U; });
}

Destinations randperm(const Topology& topology, const PatternOptions& options) {
    std::vector<std::uint32_t> order(topology.cores());
    std::iota(order.begin(), order.end(), 0);
    random_stream(options.seed, Stream::kPermutation).shuffle(order);
    return Destinations::fixed(topology.cores(), [&](std::uint32_t core) { return order[core]; });
}

Destinations hotspot(const Topology& topology, const PatternOptions& options) {
    const std::vector<CoreId> spots = options.hotspots();
    const double share = options.hotspot_share();
    std::vector<Destinations::Target> targets;
    targets.reserve(spots.size());
    for (const CoreId spot : spots) {
        targets.push_back({spot, share / static_cast<double>(spots.size())});
    }
    return {topology.cores(), 1 - share, [&](CoreId /*source*/) { return targets; }};
}

const Registration<Pattern> kUniformPattern{"uniform", {uniform}};
const Registration<Pattern> kTransposePattern{"transpose", {transpose}};
const Registration<Pattern> kBitcompPattern{"bitcomp", {bitcomp}};
const Registration<Pattern> kBitrevPattern{"bitrev", {bitrev}};
const Registration<Pattern> kShufflePattern{"shuffle", {shuffle}};
const Registration<Pattern> kTornadoPattern{"tornado", {tornado}};
const Registration<Pattern> kNeighborPattern{"neighbor", {neighbor}};
const Registration<Pattern> kRandpermPattern{"randperm", {randperm}};
const Registration<Pattern> kHotspotPattern{"hotspot", {hotspot}};

}  // namespace
}  // namespace cubenoc
