#include "testbench/design/notes.hpp"

#include <algorithm>

#include "hw/design/credit_loop.hpp"
#include "hw/routing/properties.hpp"
#include "hw/routing/vnets.hpp"
#include "io/words.hpp"

namespace cubenoc {
namespace {

bool leaves_parallel_links_idle(const RoutedVnets& function) {
    const Design& design = function.design;
    const std::optional<Cube>& cube = design.topology->graph().cube;
    const RoutingProperties routing = properties_of(*design.routing);
    return cube && cube->wraps && std::ranges::count(cube->radix, 2) > 0 &&
           routing.dimension_order && routing.oblivious && routing.ties == Ties::parity &&
           routing.course.direction == Direction::shortest && design.router.route_hops == 0;
}

unsigned longest_credit_loop(const Design& design) {
    const Topology& topology = *design.topology;
    unsigned longest = credit_loop(design.router, 0);
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        for (PortId port{router}; port.port < topology.link_ports(router); ++port.port) {
            if (topology.peer(port)) {
                longest = std::max(longest, credit_loop_over(design.router, topology.link(port)));
            }
        }
    }
    return longest;
}

}  // namespace

std::vector<std::string> design_notes(const Design& design) {
    std::vector<std::string> notes;
    if (std::ranges::any_of(by_routing(design), leaves_parallel_links_idle)) {
        notes.emplace_back(
            "A dimension of radix 2 has two parallel links, and router.ties=parity leaves one of "
            "them idle. router.ties=both uses both.");
    }
    const unsigned flits = design.router.buffer_flits;
    if (const unsigned loop = longest_credit_loop(design); flits < loop) {
        notes.push_back(fmt::format(
            "Buffers of {} do not cover the longest credit loop, of {} cycles, so one VC gets "
            "at most {:.0f}% of that link's rate. router.buffer_flits={} covers it.",
            counted(flits, "flit"), loop, 100.0 * flits / loop, loop));
    }
    return notes;
}

}  // namespace cubenoc
