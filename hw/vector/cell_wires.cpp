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
      neighbours_(core_cells_.size()),
      peers_(core_cells_.size() * kBlockCells) {
    const Topology& topology = *design.topology;
    std::vector<Bundles> bundles(core_cells_.size());
    unsigned longest = std::max(core_delays_.ejected_flit, core_delays_.ejected_credit);
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        for (PortId port{RouterId{router}, 0}; port.port < topology.link_ports(port.router);
             ++port.port) {
            if (const std::optional<PortId> peer = topology.peer(port)) {
                const std::uint32_t cell = cell_of(port);
                const unsigned flit_cycles =
                    body_stages(design.router) + topology.latency_cycles(*peer);
                const unsigned credit_cycles = traversal_cycles(design.router) +
                                               topology.latency_cycles(port) +
                                               design.router.credit_cycles;
                const Bundle bundle{std::ptrdiff_t{cell_of(*peer)} - cell % kBlockCells,
                                    flit_cycles, credit_cycles};
                bundles[cell / kBlockCells][bundle] |= bit<std::uint64_t>(cell % kBlockCells);
                join(cell, cell_of(*peer));
                longest = std::max({longest, flit_cycles, credit_cycles});
            }
        }
    }
    for (std::uint32_t site = 0; site < sites.size(); ++site) {
        const std::uint32_t cell = cell_of(sites[site].port.value());
        core_cells_[cell / kBlockCells] |= bit<std::uint64_t>(cell % kBlockCells);
        peers_[cell] = port_of_site(site);
    }
    // The interfaces can be a cycle ahead of the routers.
    phases_ = longest + 2;
    sent_ = make_rows();
    due_ = make_rows();
    make_taps(bundles);
}

void CellWires::join(std::uint32_t cell, std::uint32_t peer) {
    peers_[cell] = peer;
    if (peer / kBlockCells != cell / kBlockCells) {
        std::vector<Neighbour>& known = neighbours_[cell / kBlockCells];
        auto same = std::ranges::find(known, peer / kBlockCells, &Neighbour::block);
        if (same == known.end()) {
            same = known.insert(same, {.block = peer / kBlockCells});
        }
        same->cells |= bit<std::uint64_t>(cell % kBlockCells);
    }
}

void CellWires::make_taps(const std::vector<Bundles>& bundles) {
    taps_.resize(phases_);
    for (const Bundles& of_block : bundles) {
        for (unsigned phase = 0; phase < phases_; ++phase) {
            for (const auto& [bundle, cells] : of_block) {
                const auto [first_peer, flit_cycles, credit_cycles] = bundle;
                taps_[phase].push_back({cells,
                                        sent_[earlier(phase, flit_cycles)].flits + first_peer,
                                        sent_[earlier(phase, credit_cycles)].credits + first_peer});
            }
        }
        first_tap_.push_back(taps_.front().size());
    }
}

// A tap reads up to a block's width past either end of a row.
std::vector<CellWires::Row> CellWires::make_rows() {
    const auto padded_row = [this] { return rows_.emplace_back(blocks() + 2)[1].data(); };
    std::vector<Row> rows(phases_);
    std::ranges::generate(rows, [&] { return Row{padded_row(), padded_row()}; });
    return rows;
}

}  // namespace cubenoc
