#include "testbench/monitors/channels.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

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
    std::uint32_t peak_flits = 0;
    Stalls stalls;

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
        peak_flits = std::max(peak_flits, use.buffers.peak_flits);
        stalls += use.buffers;
    }
};

}  // namespace

Stalls& Stalls::operator+=(const PortCounters& counters) {
    const std::array more{counters.vc_busy_stalls, counters.vc_arbitration_stalls,
                          counters.credit_stalls, counters.switch_stalls};
    std::ranges::transform(cycles, more, cycles.begin(), std::plus());
    known = known && counters.stalls_known;
    return *this;
}

std::uint64_t Stalls::total() const { return std::reduce(cycles.begin(), cycles.end()); }

const char* Stalls::main_cause() const {
    return kCauses[std::ranges::max_element(cycles) - cycles.begin()];
}

Json Stalls::json() const {
    Json fields;
    for (std::size_t cause = 0; known && cause < kCauses.size(); ++cause) {
        fields[kCauses[cause]] = cycles[cause];
    }
    return fields;
}

std::vector<PortCounters> ChannelMonitor::snapshot() const {
    const Topology& topology = *fabric_.design().topology;
    std::vector<PortCounters> all;
    all.reserve(topology.channels());
    for_each_port(topology, [&](PortId port) { all.push_back(fabric_.counters(port)); });
    return all;
}

void ChannelMonitor::begin_measurement(Cycle least_cycles) {
    at_begin_ = snapshot();
    begin_ = fabric_.now();
    waits_ = WaitSamples(fabric_, least_cycles);
}

void ChannelMonitor::end_measurement() {
    at_end_ = snapshot();
    end_ = fabric_.now();
    waits_.stop();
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

double utilisation_of(const Topology& topology, PortId port, std::uint64_t flits, Cycle cycles) {
    // A count includes the flits that still wait in the queues of a link between dies.
    return std::min(1.0, static_cast<double>(flits) * rate_at(topology, port).cycles_per_flit() /
                             static_cast<double>(cycles));
}

double ChannelMonitor::utilisation(PortId output) const {
    return utilisation_of(*fabric_.design().topology, output, measured(output).flits_out,
                          measured_cycles());
}

ChannelUse ChannelMonitor::use(PortId output) const {
    const auto cycles = static_cast<double>(measured_cycles());
    ChannelUse use;
    use.flits = fabric_.counters(output).flits_out;
    use.utilisation = utilisation(output);
    use.buffers = measured(fabric_.design().topology->peer(output).value_or(output));
    use.mean_buffered_flits = static_cast<double>(use.buffers.buffered_flit_cycles) / cycles;
    return use;
}

Stalls ChannelMonitor::stalls(RouterId router) const {
    Stalls all;
    for (PortId port{router}; port.port < fabric_.design().topology->ports(router); ++port.port) {
        all += measured(port);
    }
    return all;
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
                         {"peak_flits", totals.peak_flits}};
    result["stalls"] = totals.stalls.json();
}

}  // namespace cubenoc
