#include "testbench/monitors/channels.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "hw/design/rates.hpp"

namespace cubenoc {
namespace {

struct ChannelTotals {
    std::uint64_t hops = 0;
    std::uint64_t links = 0;
    double utilisation = 0;
    std::optional<PortId> busiest;
    ChannelUse busiest_use;
    std::uint64_t ports = 0;
    double buffered_flits = 0;
    PortCounters buffers;

    void add_link(PortId port, const ChannelUse& use) {
        hops += use.flits;
        ++links;
        utilisation += use.utilisation;
        if (use.utilisation > busiest_use.utilisation) {
            busiest = port;
            busiest_use = use;
        }
    }

    void add_buffers(const ChannelUse& use) {
        ++ports;
        buffered_flits += use.mean_buffered_flits;
        buffers.peak_flits = std::max(buffers.peak_flits, use.buffers.peak_flits);
        buffers.vc_busy_stalls += use.buffers.vc_busy_stalls;
        buffers.vc_arbitration_stalls += use.buffers.vc_arbitration_stalls;
        buffers.credit_stalls += use.buffers.credit_stalls;
        buffers.switch_stalls += use.buffers.switch_stalls;
        buffers.stalls_known = buffers.stalls_known && use.buffers.stalls_known;
    }
};

}  // namespace

std::vector<PortCounters> ChannelMonitor::snapshot() const {
    const Topology& topology = *fabric_.design().topology;
    std::vector<PortCounters> all;
    all.reserve(topology.channels());
    for_each_port(topology, [&](PortId port) { all.push_back(fabric_.counters(port)); });
    return all;
}

void ChannelMonitor::begin_measurement() {
    at_begin_ = snapshot();
    begin_ = fabric_.now();
}

void ChannelMonitor::end_measurement() {
    at_end_ = snapshot();
    end_ = fabric_.now();
}

PortCounters ChannelMonitor::measured(PortId port) const {
    const std::uint32_t channel = fabric_.design().topology->channel(port);
    PortCounters counts = fabric_.counters(port);
    if (!at_end_.empty()) {
        const std::uint32_t peak_flits = counts.peak_flits;
        counts = at_end_[channel];
        counts.peak_flits = peak_flits;
    }
    if (!at_begin_.empty()) {
        const PortCounters& before = at_begin_[channel];
        counts.flits_out -= before.flits_out;
        counts.buffered_flit_cycles -= before.buffered_flit_cycles;
        counts.vc_busy_stalls -= before.vc_busy_stalls;
        counts.vc_arbitration_stalls -= before.vc_arbitration_stalls;
        counts.credit_stalls -= before.credit_stalls;
        counts.switch_stalls -= before.switch_stalls;
    }
    return counts;
}

Cycle ChannelMonitor::measured_cycles() const {
    const Cycle end = end_ != kNever ? end_ : std::min(run_cycles_, fabric_.now());
    return std::max(end, begin_ + 1) - begin_;
}

ChannelUse ChannelMonitor::use(PortId output) const {
    const auto cycles = static_cast<double>(measured_cycles());
    ChannelUse use;
    use.flits = fabric_.counters(output).flits_out;
    // The count includes the flits that still wait in the queues of a link between dies.
    use.utilisation =
        std::min(1.0, static_cast<double>(measured(output).flits_out) *
                          rate_at(*fabric_.design().topology, output).cycles_per_flit() / cycles);
    use.buffers = measured(fabric_.design().topology->peer(output).value_or(output));
    use.mean_buffered_flits = static_cast<double>(use.buffers.buffered_flit_cycles) / cycles;
    return use;
}

void ChannelMonitor::add_fields(Json& result) const {
    const Topology& topology = *fabric_.design().topology;
    ChannelTotals totals;
    for_each_port(topology, [&](PortId port) {
        const bool link = topology.peer(port).has_value();
        if (link || port.port >= topology.link_ports(port.router)) {
            const ChannelUse channel = use(port);
            totals.add_buffers(channel);
            if (link) {
                totals.add_link(port, channel);
            }
        }
    });
    result["flits"]["hops"] = totals.hops;
    result["links"] = {{"busiest", nullptr}, {"mean_utilisation", nullptr}};
    if (totals.links > 0) {
        result["links"]["mean_utilisation"] =
            totals.utilisation / static_cast<double>(totals.links);
    }
    if (totals.busiest) {
        result["links"]["busiest"] = {{"name", topology.name(*totals.busiest)},
                                      {"flits", totals.busiest_use.flits},
                                      {"utilisation", totals.busiest_use.utilisation}};
    }
    result["buffers"] = {{"mean_flits", totals.buffered_flits / static_cast<double>(totals.ports)},
                         {"peak_flits", totals.buffers.peak_flits}};
    result["stalls"] = nullptr;
    if (totals.buffers.stalls_known) {
        result["stalls"] = {{"vc_busy", totals.buffers.vc_busy_stalls},
                            {"vc_arbitration", totals.buffers.vc_arbitration_stalls},
                            {"credit", totals.buffers.credit_stalls},
                            {"switch", totals.buffers.switch_stalls}};
    }
}

}  // namespace cubenoc
