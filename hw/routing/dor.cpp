#include "hw/routing/dor.hpp"

#include <cubenoc/registry.hpp>

#include "hw/routing/tables.hpp"
#include "hw/topology/faults.hpp"

namespace cubenoc {
namespace {

std::unique_ptr<Routing> build_dor(const Topology& topology, const RoutingOptions& options) {
    return topology.graph().cube && has_holes(topology.graph())
               ? detour_table(topology, options)
               : build_routing<DimensionOrder>(topology, options);
}

const Registration<RoutingBuilder> kDor{"dor", {build_dor}};

}  // namespace
}  // namespace cubenoc
