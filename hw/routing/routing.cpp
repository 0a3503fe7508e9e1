#include <cubenoc/registry.hpp>
#include <cubenoc/routing.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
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

Course course_on(const Cube& cube, const RoutingOptions& options) {
    Course course{options.dimension_order(),
                  cube.wraps ? options.direction() : Direction::shortest};
    std::vector<unsigned> rising(cube.radix.size());
    std::iota(rising.begin(), rising.end(), 0);
    if (course.order == rising) {
        course.order.clear();
    }
    if (!course.order.empty() && !std::ranges::is_permutation(course.order, rising)) {
        refuse("router.dimension_order is [{}]; it must list each of the dimensions {} once",
               fmt::join(course.order, ","), fmt::join(rising, ", "));
    }
    return course;
}

const IntermediateDraw* own_draw_of(const Routing& routing) {
    const auto* const declared = dynamic_cast<const DeclaredRouting*>(&routing);
    return declared == nullptr ? nullptr : declared->own_draw();
}

RoutingProperties properties_of(const Routing& routing) {
    const auto* const declared = dynamic_cast<const DeclaredRouting*>(&routing);
    return declared == nullptr ? RoutingProperties{} : declared->properties();
}

}  // namespace cubenoc
