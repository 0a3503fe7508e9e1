#include "rtl/power/toggle_energy.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

/// By net.
struct Waveforms {
    std::vector<double> loads_pf;
    std::vector<double> slews_ns;

    explicit Waveforms(const Netlist& netlist) : loads_pf(netlist.nets), slews_ns(netlist.nets) {
        for (const Gate& gate : netlist.gates) {
            for (std::size_t pin = 0; pin < gate.nets.size(); ++pin) {
                loads_pf[gate.nets[pin]] += gate.cell->pins[pin].capacitance_pf;
            }
        }
        // As in timing analysis, a net has the slowest transition of any arc that drives it.
        for (const Gate& gate : netlist.gates) {
            for (std::size_t pin = 0; pin < gate.nets.size(); ++pin) {
                const Net net = gate.nets[pin];
                for (const CellArc& arc : gate.cell->pins[pin].slew_ns) {
                    slews_ns[net] = std::max(slews_ns[net], mean(arc, gate, net));
                }
            }
        }
    }

    double mean(const CellArc& arc, const Gate& gate, Net net) const {
        return arc.mean(slews_ns[arc.related_pin.empty() ? net : gate.net_at(arc.related_pin)],
                        loads_pf[net]);
    }
};

/// A pin may have several tables for one cause, each for some state of the other pins. Those count
/// alike.
double toggle_pj(const Gate& gate, std::size_t pin, const Waveforms& waveforms,
                 std::span<const double> toggles) {
    const std::vector<CellArc>& arcs = gate.cell->pins[pin].internal_pj;
    double weighted = 0;
    double weights = 0;
    for (const CellArc& arc : arcs) {
        const double causes = arc.related_pin.empty() ? 1 : toggles[gate.net_at(arc.related_pin)];
        const double weight = (causes + 1e-12) / static_cast<double>(std::ranges::count(
                                                     arcs, arc.related_pin, &CellArc::related_pin));
        weighted += weight * waveforms.mean(arc, gate, gate.nets[pin]);
        weights += weight;
    }
    return arcs.empty() ? 0 : weighted / weights;
}

}  // namespace

std::vector<GateEnergy> weigh_toggles(const Netlist& netlist, double volts,
                                      std::span<const double> toggles) {
    const Waveforms waveforms(netlist);
    std::vector<GateEnergy> energies;
    for (const Gate& gate : netlist.gates) {
        GateEnergy& energy = energies.emplace_back();
        for (std::size_t pin = 0; pin < gate.nets.size(); ++pin) {
            if (const double count = toggles[gate.nets[pin]]; count > 0) {
                energy.switching_pj +=
                    count * gate.cell->pins[pin].capacitance_pf * volts * volts / 2;
                energy.internal_pj += count * toggle_pj(gate, pin, waveforms, toggles);
            }
        }
    }
    return energies;
}

}  // namespace cubenoc
