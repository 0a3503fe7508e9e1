#include "hw/vector/cell_wires.hpp"

#include <algorithm>
#include <map>

#include "hw/base/arithmetic.hpp"
#include "hw/design/pipeline.hpp"

namespace cubenoc {
namespace {

/// A Tap for any phase.
struct Bundle {
    /// The peer of the block's cell 0, were that fed.
    std::ptrdiff_t first_peer;
    unsigned flit_cycles;
    unsigned credit_cycles;

    friend auto operator<=>(const Bundle&, const Bundle&) = default;
};

/// With the cells that each feeds.
using Bundles = std::map<Bundle, std::uint64_t>;

Bundle bundle_into(const Design& design, PortId port, PortId peer) {
    const Topology& topology = *design.topology;
    return {std::ptrdiff_t{cell_of(peer)} - cell_of(port) % kBlockCells,
            body_stages(design.router) + topology.latency_cycles(peer),
            traversal_cycles(design.router) + topology.latency_cycles(port) +
                design.router.credit_cycles};
}

}  // namespace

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
    std::vector<Bundles> bundles(core_cells_.size());
    unsigned longest = std::max(core_delays_.ejected_flit, core_delays_.ejected_credit);
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        for (PortId port{RouterId{router}, 0}; port.port < topology.link_ports(port.router);
             ++port.port) {
            if (const std::optional<PortId> peer = topology.peer(port)) {
                const std::uint32_t cell = cell_of(port);
                const Bundle bundle = bundle_into(design, port, *peer);
                bundles[cell / kBlockCells][bundle] |= bit<std::uint64_t>(cell % kBlockCells);
                peers_[cell] = cell_of(*peer);
                longest = std::max({longest, bundle.flit_cycles, bundle.credit_cycles});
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
    taps_.resize(phases_);
    for (const Bundles& of_block : bundles) {
        for (unsigned phase = 0; phase < phases_; ++phase) {
            for (const auto& [bundle, cells] : of_block) {
                taps_[phase].push_back(
                    {cells, sent_[earlier(phase, bundle.flit_cycles)].flits + bundle.first_peer,
                     sent_[earlier(phase, bundle.credit_cycles)].credits + bundle.first_peer});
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
