// traffic.pattern=mirror: core c sends to the core that is as far from the last as c is from the
// first.
#include <cubenoc/pattern.hpp>
#include <cubenoc/registry.hpp>

namespace {

cubenoc::Destinations mirror(const cubenoc::Topology& topology,
                             const cubenoc::PatternOptions& /*options*/) {
    const std::uint32_t cores = topology.cores();
    return cubenoc::Destinations::fixed(cores,
                                        [=](std::uint32_t core) { return cores - 1 - core; });
}

const cubenoc::Registration<cubenoc::Pattern> kMirror{"mirror", {mirror}};

}  // namespace
