#include "testbench/energy/network_costs.hpp"

#include <fmt/format.h>

#include <numeric>

#include "hw/design/credit_loop.hpp"
#include "hw/design/port_vcs.hpp"
#include "hw/interface/parameters.hpp"
#include "hw/topology/floorplan.hpp"

namespace cubenoc {
namespace {

PartShape bypass_shape(PartShape shape, unsigned cores) {
    shape["vcs"] = 1;
    shape["depth"] = kBypassBufferFlits;
    shape["cores"] = cores;
    return shape;
}

double buffering_pj(const Technology& technology, const PartShape& shape) {
    return technology.cost("buffers.write_pj", shape) + technology.cost("buffers.read_pj", shape);
}

}  // namespace

void ByPart::add(const ByPart& more, double times) {
    for (std::size_t part = 0; part < values.size(); ++part) {
        values[part] += times * more.values[part];
    }
}

double ByPart::sum(std::size_t parts) const {
    return std::accumulate(values.begin(), values.begin() + parts, 0.0);
}

void StandingByPart::add(const StandingByPart& more, double times) {
    area_um2.add(more.area_um2, times);
    leakage_mw.add(more.leakage_mw, times);
    clock_pj.add(more.clock_pj, times);
}

NetworkCosts::NetworkCosts(const Design& design, HeaderLayout layout, Technology technology)
    : design_(design), layout_(std::move(layout)), technology_(std::move(technology)) {}

StandingByPart NetworkCosts::standing(std::string_view formulas, CostPart part,
                                      const PartShape& shape) const {
    StandingByPart costs;
    costs.area_um2[part] = technology_.cost(fmt::format("{}.area_um2", formulas), shape);
    costs.leakage_mw[part] = technology_.cost(fmt::format("{}.leakage_mw", formulas), shape);
    costs.clock_pj[part] = technology_.cost(fmt::format("{}.clock_pj", formulas), shape);
    return costs;
}

NetworkCosts::Shaped& NetworkCosts::shape_of(RouterId router) {
    const Topology& topology = *design_.topology;
    const auto [found, is_new] =
        shapes_.try_emplace({topology.ports(router), topology.link_ports(router)});
    Shaped& shaped = found->second;
    if (is_new) {
        const PartShape& shape = shaped.shape = part_shape(design_, layout_, router);
        for (std::size_t part = 0;
             part < (design_.router.trees > 0 ? kRouterParts : kRouterParts - 1); ++part) {
            shaped.router.add(standing(kCostParts.at(part), static_cast<CostPart>(part), shape));
        }
        shaped.flit_pj[CostPart::buffers] = buffering_pj(technology_, shape);
        shaped.flit_pj[CostPart::crossbar] = technology_.cost("crossbar.flit_pj", shape);
        shaped.flit_pj[CostPart::allocation] = technology_.cost("allocation.flit_pj", shape);
        shaped.interface_pj = technology_.cost("interface.flit_pj", bypass_shape(shape, 1));
        shaped.addition_pj = technology_.cost("trees.add_pj", shape);
    }
    return shaped;
}

const PortCosts& NetworkCosts::port(PortId port) {
    const Topology& topology = *design_.topology;
    Shaped& shaped = shape_of(port.router);
    const bool is_link = topology.peer(port).has_value();
    const unsigned first_core_port = topology.link_ports(port.router);
    const unsigned sharing_cores =
        topology.node().shared && port.port == first_core_port ? topology.cores(port.router) : 0;
    std::array<unsigned, 4> kind{0, 0, port.port >= first_core_port ? 1U : 0U, sharing_cores};
    if (is_link) {
        const LinkParameters link = topology.link(port);
        kind = {link.latency_cycles, link.cycles_per_flit, length_tiles(topology, port), 0};
    }
    const auto [found, is_new] = shaped.ports.try_emplace(kind);
    if (is_new) {
        found->second.flit_pj = shaped.flit_pj;
        if (is_link) {
            add_link(found->second, shaped.shape, port);
        } else if (port.port >= first_core_port) {
            add_interfaces(found->second, shaped.shape, sharing_cores);
        }
    }
    return found->second;
}

void NetworkCosts::add_interfaces(PortCosts& costs, const PartShape& shape,
                                  unsigned sharing_cores) const {
    PartShape own = shape;
    own["cores"] = std::max(1U, sharing_cores);
    // A slot is one more VC to an interface.
    own["vcs"] = static_cast<double>(port_vcs(design_.router)) / design_.router.vnets;
    costs.standing = standing("interface", CostPart::interfaces, own);
    costs.standing.add(
        standing("interface", CostPart::interfaces, bypass_shape(shape, sharing_cores)),
        sharing_cores);
    costs.flit_pj[CostPart::interfaces] = technology_.cost("interface.flit_pj", own);
}

/// They cost what the buffers of one port would, with that depth.
void NetworkCosts::add_queues(PortCosts& costs, PartShape shape, unsigned depth,
                              bool passed) const {
    shape["ports"] = shape["vnets"] = 1;
    shape["vcs"] = port_vcs(design_.router);
    shape["depth"] = depth;
    costs.standing.add(standing("buffers", CostPart::links, shape));
    if (passed) {
        costs.flit_pj[CostPart::links] += buffering_pj(technology_, shape);
    }
}

void NetworkCosts::add_link(PortCosts& costs, const PartShape& shape, PortId port) const {
    const LinkParameters link = design_.topology->link(port);
    const bool half_duplex = link.duplex == Duplex::half;
    costs.standing.add(standing("link", CostPart::links, shape), link.latency_cycles);
    costs.flit_pj[CostPart::links] = link.latency_cycles * technology_.cost("link.flit_pj", shape);
    if (has_queues(link, design_.router)) {
        add_queues(costs, shape, design_.router.buffer_flits, true);
        add_queues(costs, shape, far_queue_flits(link), true);
    } else if (half_duplex) {
        add_queues(costs, shape, design_.router.buffer_flits, false);
    }
    const double bits = shape.at("flit_bits");
    costs.between_dies = link.cycles_per_flit > 0;
    if (costs.between_dies && technology_.formulas.contains("die_link.bit_pj")) {
        costs.flit_pj[CostPart::die_links] = bits * technology_.cost("die_link.bit_pj", shape);
        return;
    }
    costs.wire_mm = length_tiles(*design_.topology, port) * technology_.tile_mm;
    costs.flit_pj[CostPart::wires] =
        bits * costs.wire_mm * technology_.cost("wire.bit_mm_pj", shape);
    costs.standing.area_um2[CostPart::wires] =
        (half_duplex ? 0.5 : 1) * bits * costs.wire_mm * technology_.cost("wire.bit_mm_um2", shape);
}

std::vector<std::string> NetworkCosts::extrapolations() const {
    std::vector<std::string> all;
    for (const auto& [variable, range] : technology_.fitted) {
        for (const auto& shaped : shapes_) {
            if (const double value = shaped.second.shape.at(variable);
                value < range[0] || value > range[1]) {
                all.push_back(fmt::format("{} is {}, and the fit had {}", variable, value,
                                          range[0] == range[1]
                                              ? fmt::to_string(range[0])
                                              : fmt::format("{} to {}", range[0], range[1])));
                break;
            }
        }
    }
    return all;
}

}  // namespace cubenoc
