#include "hw/vector/vector_context.hpp"

#include "hw/design/pipeline.hpp"

namespace cubenoc {

VectorContext::VectorContext(const Design& of, std::span<const InterfaceSite> sites)
    : design(of),
      vcs(unicast_vcs(of.router)),
      allocations_merged(merges_allocations(of.router)),
      stays(of.topology->link().lanes > 1),
      recent_cycles(kCellLimit / vcs),
      classes(vc_classes(of)),
      wires(of, sites),
      queues(arena, wires.port_of_site(sites.size()), vcs, of.router.buffer_flits),
      wakefulness(strips(), wires.phases()) {}

}  // namespace cubenoc
