#include "testbench/design/notes.hpp"

#include <algorithm>

#include "hw/design/credit_loop.hpp"
#include "hw/routing/properties.hpp"
#include "io/words.hpp"

namespace cubenoc {
namespace {

bool leaves_parallel_links_idle(const Design& design) {
    const std::optional<Cube>& cube = design.topology->graph().cube;
    const RoutingProperties routing = properties_of(*design.routing);
    return cube && cube->wraps && std::ranges::count(cube->radix, 2) > 0 &&
           routing.dimension_order && routing.oblivious && routing.ties == Ties::parity &&
           design.router.route_hops == 0;
}

unsigned longest_credit_loop(const Design& design) {
    unsigned longest = credit_loop(design.router, 0);
    for (const GraphRouter& router : design.topology->graph().routers) {
        for (const Edge& edge : router.edges) {
            if (edge.connected) {
                longest = std::max(longest, credit_loop(design.router, edge.latency_cycles));
            }
        }
    }
    return longest;
}

}  // namespace

std::vector<std::string> design_notes(const Design& design) {
    std::vector<std::string> notes;
    if (leaves_parallel_links_idle(design)) {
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
