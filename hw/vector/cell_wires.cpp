#include "hw/vector/cell_wires.hpp"

#include <algorithm>

#include "hw/base/arithmetic.hpp"
#include "hw/design/pipeline.hpp"

namespace cubenoc {

CoreDelays::CoreDelays(const RouterParameters& router)
    : injected_flit(kInjectionCycles + kInputCycles),
      injected_credit(traversal_cycles(router) + kInputCycles),
      ejected_flit(traversal_cycles(router) + output_cycles(router) + kEjectionCycles),
      ejected_credit(kEjectionCreditCycles + router.credit_cycles) {}

CellWires::CellWires(const Design& design, std::span<const InterfaceSite> sites)
    : core_delays_(design.router),
      core_cells_(ceil_div(design.topology->routers(), kBlockRouters)),
      peers_(core_cells_.size() * kBlockCells) {
    const Topology& topology = *design.topology;
    const RouterParameters& router = design.router;
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        if (number % kBlockRouters == 0) {
            first_tap_.push_back(taps_.size());
        }
        for (PortId port{RouterId{number}, 0}; port.port < topology.link_ports(port.router);
             ++port.port) {
            if (const std::optional<PortId> peer = topology.peer(port)) {
                const std::uint32_t cell = cell_of(port);
                peers_[cell] = cell_of(*peer);
                add_tap(cell,
                        {.first_peer = static_cast<std::int32_t>(peers_[cell] - cell % kBlockCells),
                         .flit_cycles = static_cast<std::uint16_t>(body_stages(router) +
                                                                   topology.latency_cycles(*peer)),
                         .credit_cycles = static_cast<std::uint16_t>(traversal_cycles(router) +
                                                                     topology.latency_cycles(port) +
                                                                     router.credit_cycles)});
            }
        }
    }
    first_tap_.push_back(taps_.size());
    for (std::uint32_t site = 0; site < sites.size(); ++site) {
        const std::uint32_t cell = cell_of(sites[site].port.value());
        core_cells_[cell / kBlockCells] |= bit<std::uint64_t>(cell % kBlockCells);
        peers_[cell] = port_of_site(site);
    }
    unsigned longest = std::max(core_delays_.ejected_flit, core_delays_.ejected_credit);
    for (const Tap& tap : taps_) {
        longest = std::max<unsigned>({longest, tap.flit_cycles, tap.credit_cycles});
    }
    // The interfaces can be a cycle ahead of the routers.
    phases_ = longest + 2;
    sent_ = make_rows();
    due_ = make_rows();
}

void CellWires::add_tap(std::uint32_t cell, Tap tap) {
    auto same = std::find_if(taps_.begin() + first_tap_.back(), taps_.end(), [&](const Tap& other) {
        return other.first_peer == tap.first_peer && other.flit_cycles == tap.flit_cycles &&
               other.credit_cycles == tap.credit_cycles;
    });
    if (same == taps_.end()) {
        same = taps_.insert(same, tap);
    }
    same->cells |= bit<std::uint64_t>(cell % kBlockCells);
}

// A tap reads up to a block's width past either end of a row.
std::vector<CellWires::Row> CellWires::make_rows() {
    const auto padded_row = [this] { return rows_.emplace_back(blocks() + 2)[1].data(); };
    std::vector<Row> rows(2 * std::size_t{phases_});
    for (unsigned phase = 0; phase < phases_; ++phase) {
        rows[phase] = rows[phases_ + phase] = {padded_row(), padded_row()};
    }
    return rows;
}

}  // namespace cubenoc
