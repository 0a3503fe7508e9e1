#include "testbench/explain/idle_conduit.hpp"

#include <algorithm>

#include "hw/design/credit_loop.hpp"
#include "hw/topology/endpoints.hpp"
#include "testbench/monitors/message_log.hpp"

namespace cubenoc {
namespace {

LostTime lost_to_credits(const Design& design, const Passing& passing) {
    const Conduits conduits(*design.topology);
    const bool link = conduits.is_link(passing.conduit);
    const LinkParameters wires =
        link ? design.topology->link(conduits.port(passing.conduit)) : LinkParameters();
    const double loop =
        link ? credit_loop_over(design.router, wires) : credit_loop(design.router, 0);
    const double buffer = design.router.buffer_flits;
    const double all_flits = passing.own_flits + passing.rival_flits;
    double of_all = 0;
    if (link && passing.message.tree == kNoTree) {
        of_all = all_flits * sustained_cycles_per_flit(design, wires);
    } else if (conduits.is_injection(passing.conduit)) {
        // A port sends one packet at a time, and waits for credits once that has filled its VC.
        const auto packet = static_cast<double>(packet_flits_of(design, passing.message));
        of_all = all_flits * (1 + std::max(0.0, packet - buffer) * (loop / buffer - 1) / packet);
    }
    return {loop > buffer ? Cause::short_buffer : Cause::packet_gaps,
            std::max(passing.own_flits * loop / buffer, of_all) -
                all_flits * conduits.cycles_per_flit(passing.conduit)};
}

// With traffic both ways, the link turns after about each packet.
LostTime lost_to_turning(const Design& design, const Passing& passing) {
    const LinkParameters& link = design.topology->link();
    const double turns = link.duplex == Duplex::half && passing.rival_flits >= 1
                             ? (passing.own_flits + passing.rival_flits) /
                                   static_cast<double>(packet_flits_of(design, passing.message))
                             : 0;
    return {Cause::turnaround, turns * link.turnaround_cycles};
}

LostTime lost_to_the_core(const Design& design, const RunSettings& settings,
                          const Passing& passing) {
    const auto& [conduit, message, window, span_cycles, own_flits, rival_flits] = passing;
    const double chance =
        is_memory(*design.topology, message.destination) ? 0 : settings.sink_stall;
    const auto listed = static_cast<double>(
        settings.stalls.cycles_within(message.destination, message.vnet, window.begin, window.end));
    return {Cause::stalled_core,
            (own_flits + rival_flits) * chance / (1 - chance) +
                listed * span_cycles / static_cast<double>(window.end - window.begin)};
}

}  // namespace

LostTime lost_time(const Design& design, const RunSettings& settings, const Passing& passing) {
    const Conduits conduits(*design.topology);
    const LostTime own = conduits.is_link(passing.conduit) ? lost_to_turning(design, passing)
                         : conduits.is_injection(passing.conduit)
                             ? LostTime()
                             : lost_to_the_core(design, settings, passing);
    const std::array losses{LostTime(), own, lost_to_credits(design, passing)};
    return *std::ranges::max_element(losses, {}, &LostTime::cycles);
}

}  // namespace cubenoc
