#include "testbench/experiment/load_log.hpp"

#include <algorithm>
#include <bit>

#include "hw/design/rates.hpp"
#include "hw/design/tree_table.hpp"
#include "hw/topology/endpoints.hpp"
#include "testbench/experiment/tables.hpp"

namespace cubenoc {
namespace {

constexpr std::size_t kMostWindows = 64;
/// A large network has fewer windows, so that the table has about so many rows at most.
constexpr std::size_t kMostRows = 1U << 18U;

}  // namespace

LoadLog::LoadLog(const Fabric& fabric, Window measured)
    : fabric_(fabric),
      topology_(*fabric.design().topology),
      measured_(measured),
      injected_(topology_.channels()),
      most_windows_(std::clamp<std::size_t>(std::bit_floor(kMostRows / topology_.channels()), 2,
                                            kMostWindows)) {}

void LoadLog::on_injected(const Message& message, MessageSlot /*slot*/, Cycle now) {
    const Design& design = fabric_.design();
    const bool on_tree = message.tree != kNoTree;
    if (on_tree ? message.operation == TreeOperation::multicast &&
                      !stands_for_its_flits(design, message)
                : share_port(topology_, message.source, message.destination)) {
        return;
    }
    const unsigned port =
        on_tree ? trees_of(design)[message.tree].port : message.injection_port.value_or(0);
    InjectedFlits& count = injected_[topology_.channel(topology_.core_port(message.source, port))];
    const std::uint64_t flits = flits_of(design, message);
    count.in_run += flits;
    count.in_measurement += measured_.holds(now) ? flits : 0;
}

LoadLog::Counts LoadLog::flits_out() const {
    Counts flits;
    flits.reserve(topology_.channels());
    for_each_port(topology_,
                  [&](PortId port) { flits.push_back(fabric_.counters(port).flits_out); });
    return flits;
}

// No flit moves in the cycles that the fabric skips, so the counts are still those of their start.
Cycle LoadLog::on_cycle(Cycle now) {
    std::optional<Counts> flits;
    while (now >= (at_ends_.size() + 1) * window_cycles_) {
        at_ends_.push_back(flits ? *flits : flits.emplace(flits_out()));
        if (at_ends_.size() == most_windows_) {
            for (std::size_t window = 0; window < most_windows_ / 2; ++window) {
                at_ends_[window] = std::move(at_ends_[2 * window + 1]);
            }
            at_ends_.resize(most_windows_ / 2);
            window_cycles_ *= 2;
        }
    }
    return kNever;
}

void LoadLog::write(const std::filesystem::path& folder, Cycle end) const {
    CsvFile table(folder, kLinkLoadTable);
    const Counts at_last = flits_out();
    const std::size_t windows =
        std::min<std::size_t>(ceil_div(end, window_cycles_), at_ends_.size() + 1);
    for (std::size_t window = 0; window < windows; ++window) {
        const bool last = window + 1 == windows;
        const Cycle from = window * window_cycles_;
        const Cycle to = last ? end : from + window_cycles_;
        for_each_port(topology_, [&](PortId port) {
            const std::uint32_t channel = topology_.channel(port);
            const std::uint64_t flits = (last ? at_last : at_ends_[window])[channel] -
                                        (window == 0 ? 0 : at_ends_[window - 1][channel]);
            if (flits > 0) {
                table->row(from, to, index(port.router), port.port, flits,
                           utilisation_of(topology_, port, flits, to - from));
            }
        });
    }
    table.commit();
}

}  // namespace cubenoc
