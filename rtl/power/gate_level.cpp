#include "rtl/power/gate_level.hpp"

#include <cubenoc/random.hpp>

#include <fmt/core.h>

#include <numeric>

#include "hw/base/bits.hpp"
#include "io/files.hpp"
#include "rtl/power/gate_simulator.hpp"
#include "rtl/power/toggle_energy.hpp"
#include "rtl/synth/synthesis.hpp"

namespace cubenoc {
namespace {

constexpr std::string_view kAdderText =
    R"(module cubenoc_adder_stage #(parameter int PAYLOAD_BITS = 32) (
    input  logic                      clk_i,
    input  logic [1:0]                operation_i,
    input  logic [2*PAYLOAD_BITS-1:0] payloads_i,
    output logic [PAYLOAD_BITS-1:0]   result_o
);
  logic [PAYLOAD_BITS-1:0] result;
  cubenoc_tree_adder #(.N(2), .PAYLOAD_BITS(PAYLOAD_BITS)) u_adder (
      .operation_i, .present_i(2'b11), .payloads_i, .result_o(result));
  always_ff @(posedge clk_i) result_o <= result;
endmodule
)";

}  // namespace

/// Each copy has a lane. The pins of a bundle keep their last values while it is not valid, as the
/// registers that drive them do.
class GateLevel::Replay {
public:
    Replay(const GateLevel& module, std::size_t copies)
        : module_(module), simulator_(module.netlist_), copies_(copies) {}

    void set(std::string_view pin, unsigned lane, std::size_t lsb, std::span<const std::byte> value,
             std::size_t bits) {
        const std::vector<Net>& nets = module_.netlist_.inputs.find(pin)->second;
        for (std::size_t at = 0; at < bits; ++at) {
            simulator_.set(nets.at(lsb + at), lane,
                           (value[at / 8] >> at % 8 & std::byte{1}) != std::byte{0});
        }
    }
    void set(std::string_view pin, unsigned lane, std::size_t slice, unsigned bits,
             std::uint32_t value) {
        set(pin, lane, slice * bits, std::as_bytes(std::span(&value, 1)), bits);
    }

    void set_flit(const std::string& bundle, unsigned lane, unsigned slice, const FlitPins& flit,
                  const HeaderLayout& layout) {
        set(bundle + "_valid_i", lane, slice, 1, flit.valid ? 1 : 0);
        if (flit.valid) {
            std::vector<std::uint32_t> header(ceil_div(layout.bits(), 32));
            layout.pack(flit.header, header);
            set(bundle + "_header_i", lane, std::size_t{slice} * layout.bits(),
                std::as_bytes(std::span(header)), layout.bits());
            set(bundle + "_payload_i", lane, 8 * flit.payload.size() * slice, flit.payload,
                8 * flit.payload.size());
        }
    }

    void set_port(unsigned lane, unsigned port, const PortPins& pins,
                  const RecordedCopies& copies) {
        const unsigned bits = vc_bits(copies.design.router);
        set_flit("flit", lane, port, pins.flit, copies.layout);
        set("credit_valid_i", lane, port, 1, pins.credit.valid ? 1 : 0);
        if (pins.flit.valid) {
            set("flit_vc_i", lane, port, bits, pins.flit.vc);
        }
        if (pins.credit.valid) {
            set("credit_vc_i", lane, port, bits, pins.credit.vc);
        }
    }

    /// Returns 1 for a flit, and else 0.
    unsigned expect_flit(unsigned lane, unsigned port, const FlitPins& flit) const {
        const auto& outputs = module_.netlist_.outputs;
        const std::vector<Net>& payload = outputs.at("flit_payload_o");
        const std::size_t bits = flit.valid ? 8 * flit.payload.size() : 0;
        bool same = simulator_.get(outputs.at("flit_valid_o").at(port), lane) == flit.valid;
        for (std::size_t at = 0; at < bits; ++at) {
            same = same && simulator_.get(payload.at(port * bits + at), lane) ==
                               ((flit.payload[at / 8] >> at % 8 & std::byte{1}) != std::byte{0});
        }
        if (!same) {
            throw ProtocolError(fmt::format(
                "in cycle {}, the netlist in the cells of {} does not give the model's flit at "
                "port {}; the library's functions may be wrong",
                now_, module_.liberty_.name, port));
        }
        return flit.valid ? 1 : 0;
    }

    void reset() {
        simulator_.settle(0);
        simulator_.clock();
        for (unsigned lane = 0; lane < copies_; ++lane) {
            set("rst_ni", lane, 0, 1, 1);
        }
    }

    /// In each cycle, `drive(lane, cycle)` sets a copy's inputs, and `check(lane, cycle)` returns
    /// its events.
    template <class Drive, class Check>
    GateActivity run(Cycle first_cycle, Cycle cycles, const Drive& drive, const Check& check) {
        GateActivity activity{.cycles = copies_ * (cycles - first_cycle)};
        for (now_ = 0; now_ < cycles; ++now_) {
            for (unsigned lane = 0; lane < copies_; ++lane) {
                drive(lane, now_);
            }
            simulator_.settle(now_ < first_cycle ? 0 : low_bits<Lanes>(copies_));
            for (unsigned lane = 0; lane < copies_; ++lane) {
                const unsigned events = check(lane, now_);
                activity.events += now_ < first_cycle ? 0 : events;
            }
            simulator_.clock();
        }
        const std::vector<double> toggles(simulator_.toggles().begin(), simulator_.toggles().end());
        const std::vector<GateEnergy> gates =
            weigh_toggles(module_.netlist_, module_.liberty_.cells.volts(), toggles);
        for (std::size_t gate = 0; gate < gates.size(); ++gate) {
            activity.energy_pj.at(static_cast<std::size_t>(module_.blocks_[gate])) +=
                gates[gate].total_pj();
        }
        return activity;
    }

private:
    const GateLevel& module_;
    GateSimulator simulator_;
    unsigned copies_;
    Cycle now_ = 0;
};

double GateActivity::total_pj() const {
    return std::accumulate(energy_pj.begin(), energy_pj.end(), 0.0);
}

GateLevel::GateLevel(const SvModule& module, const SourceTree& sources, const LibertyFile& liberty)
    : liberty_(liberty),
      netlist_(read_netlist(
          read_file(netlist_as_json(map_to_cells(module, sources, liberty.text, liberty.name))),
          liberty.cells)),
      blocks_(router_blocks(netlist_)) {
    std::vector<double> toggles(netlist_.nets);
    toggles[netlist_.inputs.at("clk_i").front()] = 2;
    for (const GateEnergy& gate : weigh_toggles(netlist_, liberty.cells.volts(), toggles)) {
        clock_pj_.push_back(gate.total_pj());
    }
}

StandingCosts GateLevel::standing(std::initializer_list<RouterBlock> blocks) const {
    StandingCosts costs;
    for (std::size_t gate = 0; gate < blocks_.size(); ++gate) {
        if (std::empty(blocks) || std::ranges::count(blocks, blocks_[gate]) > 0) {
            costs.area_um2 += netlist_.gates[gate].cell->area_um2;
            costs.leakage_mw += netlist_.gates[gate].cell->leakage_mw;
            costs.clock_pj += clock_pj_[gate];
        }
    }
    return costs;
}

GateActivity GateLevel::run_routers(const RecordedCopies& copies) const {
    Replay replay(*this, copies.routers.size());
    for (unsigned lane = 0; lane < copies.routers.size(); ++lane) {
        const RouterStraps straps =
            router_straps(copies.design, copies.layout, copies.routers[lane]);
        replay.set("address_i", lane, 0, copies.layout.sizes().address_bits, straps.address);
        replay.set("table_i", lane, 0, std::as_bytes(std::span(straps.table)), straps.table_bits);
    }
    replay.reset();
    const unsigned ports = copies.design.topology->ports(copies.routers.front());
    return replay.run(
        copies.first_cycle, copies.record.cycles(),
        [&](unsigned lane, Cycle now) {
            for (unsigned port = 0; port < ports; ++port) {
                replay.set_port(lane, port, copies.record.in(now, {copies.routers[lane], port}),
                                copies);
            }
        },
        [&](unsigned lane, Cycle now) {
            unsigned flits = 0;
            for (unsigned port = 0; port < ports; ++port) {
                flits += replay.expect_flit(
                    lane, port, copies.record.out(now, {copies.routers[lane], port}).flit);
            }
            return flits;
        });
}

GateActivity GateLevel::run_interfaces(const RecordedCopies& copies) const {
    const auto port = [&](unsigned lane) {
        return PortId{copies.routers[lane],
                      copies.design.topology->link_ports(copies.routers[lane])};
    };
    const unsigned vnets = copies.design.router.vnets;
    const unsigned queues = netlist_.inputs.at("offer_valid_i").size();
    Replay replay(*this, copies.routers.size());
    replay.reset();
    return replay.run(
        copies.first_cycle, copies.record.cycles(),
        [&](unsigned lane, Cycle now) {
            replay.set_port(lane, 0, copies.record.out(now, port(lane)), copies);
            const FlitPins& offer = copies.record.in(now + 1, port(lane)).flit;
            const unsigned offering =
                index(offer.header.source) % (queues / vnets) * vnets + offer.header.vnet;
            for (unsigned queue = 0; queue < queues; ++queue) {
                replay.set_flit("offer", lane, queue, queue == offering ? offer : FlitPins(),
                                copies.layout);
            }
        },
        [&](unsigned lane, Cycle now) {
            return replay.expect_flit(lane, 0, copies.record.in(now, port(lane)).flit);
        });
}

GateActivity GateLevel::run_links(const RecordedCopies& copies) const {
    const auto end = [&](unsigned lane, unsigned side) {
        const PortId near{copies.routers[lane], 0};
        return side == 0 ? near : copies.design.topology->peer(near).value();
    };
    Replay replay(*this, copies.routers.size());
    replay.reset();
    return replay.run(
        copies.first_cycle, copies.record.cycles(),
        [&](unsigned lane, Cycle now) {
            for (const unsigned side : {0, 1}) {
                replay.set_port(lane, side, copies.record.out(now, end(lane, side)), copies);
            }
        },
        [&](unsigned lane, Cycle now) {
            return replay.expect_flit(lane, 0, copies.record.in(now, end(lane, 0)).flit) +
                   replay.expect_flit(lane, 1, copies.record.in(now, end(lane, 1)).flit);
        });
}

GateActivity GateLevel::run_adder() const {
    constexpr Cycle kCycles = 64;
    const std::size_t words = netlist_.inputs.at("payloads_i").size() / 32;
    Replay replay(*this, kMaxCopies);
    Random random(1);
    return replay.run(
        2, kCycles,
        [&](unsigned lane, Cycle /*now*/) {
            replay.set("operation_i", lane, 0, 2, static_cast<std::uint32_t>(TreeOperation::sum));
            for (std::size_t word = 0; word < words; ++word) {
                replay.set("payloads_i", lane, word, 32, static_cast<std::uint32_t>(random.next()));
            }
        },
        [](unsigned /*lane*/, Cycle /*now*/) { return 1U; });
}

std::pair<SvModule, SourceTree> adder_sources(unsigned payload_bits) {
    SourceTree sources = library_sources();
    sources.add_unit("sv/cubenoc_adder_stage.sv", kAdderText);
    return {{"cubenoc_adder_stage", {number_parameter("PAYLOAD_BITS", payload_bits)}}, sources};
}

}  // namespace cubenoc
