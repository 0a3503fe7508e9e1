#include <cubenoc/registry.hpp>
#include <cubenoc/routing.hpp>

#include "hw/base/bits.hpp"
#include "hw/routing/properties.hpp"

namespace cubenoc {

VcMask class_vcs(const RoutingNeeds& needs, unsigned vcs, unsigned vc_class) {
    if (needs.adaptive || vcs < needs.classes) {
        return bit<VcMask>(vc_class % vcs);
    }
    return low_bits<VcMask>((vc_class + 1) * vcs / needs.classes) &
           ~low_bits<VcMask>(vc_class * vcs / needs.classes);
}

VcMask adaptive_vcs(const RoutingNeeds& needs, unsigned vcs) {
    return needs.adaptive ? low_bits<VcMask>(vcs) & ~low_bits<VcMask>(needs.classes) : 0;
}

Design make_design(Topology topology, const std::string& routing, RouterParameters router,
                   Ties ties) {
    validate(router);
    Design design{.topology = std::make_shared<const Topology>(std::move(topology)),
                  .router = router};
    design.routing = Registry<RoutingBuilder>::get(routing).build(
        *design.topology, {.vcs = router.vcs, .ties = [ties] { return ties; }});
    return design;
}

RoutingProperties properties_of(const Routing& routing) {
    const auto* const declared = dynamic_cast<const DeclaredRouting*>(&routing);
    return declared == nullptr ? RoutingProperties{} : declared->properties();
}

}  // namespace cubenoc
