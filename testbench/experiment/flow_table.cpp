#include "testbench/experiment/flow_table.hpp"

#include "hw/base/arithmetic.hpp"
#include "testbench/experiment/tables.hpp"

namespace cubenoc {
namespace {

const TableFormat kFlowsTable{"flows.csv",
                              {"workload", "src", "dst", "flits", "throughput", "packets",
                               "latency_mean", "latency_p50", "latency_p99", "latency_max"}};

void end_with_latency(CsvFile& table, const std::map<Cycle, std::uint64_t>& packets) {
    std::uint64_t count = 0;
    double sum = 0;
    for (const auto& [cycles, samples] : packets) {
        count += samples;
        sum += static_cast<double>(cycles) * static_cast<double>(samples);
    }
    table->cell(count).cell(sum / static_cast<double>(count));
    for (const unsigned percent : {50, 99, 100}) {
        auto bin = packets.begin();
        for (std::uint64_t up_to = bin->second; up_to < ceil_div(count * percent, 100);) {
            up_to += (++bin)->second;
        }
        table->cell(bin->first);
    }
    table->end_row();
}

}  // namespace

void FlowTable::on_flit(const Arrival& arrival) {
    const Message& message = arrival.message;
    const std::size_t workload = latency_.workload_of(message);
    const LatencyMonitor& monitor = latency_[workload];
    const bool counts = monitor.measured.holds(arrival.cycle);
    const bool timed = arrival.header.tail && monitor.measured.holds(message.created);
    if (counts || timed) {
        Pair& pair = pairs_[{workload, message.source, message.destination}];
        pair.flits += counts ? 1 : 0;
        if (timed) {
            ++pair.packets[arrival.cycle - message.created];
        }
    }
}

void FlowTable::write(const std::filesystem::path& folder,
                      const std::vector<Driver*>& drivers) const {
    CsvFile table(folder, kFlowsTable);
    for (const auto& [key, pair] : pairs_) {
        const auto& [workload, source, destination] = key;
        const Driver& driver = *drivers[workload];
        table->cell(driver.workload().name).cell(index(source)).cell(index(destination));
        table->cell(pair.flits);
        if (const Cycle cycles = driver.measured_cycles(); cycles > 0) {
            table->cell(static_cast<double>(pair.flits) / static_cast<double>(cycles));
        } else {
            table->cell("");
        }
        if (pair.packets.empty() || !driver.carried(source, destination)) {
            table->row("", "", "", "", "");
        } else {
            end_with_latency(table, pair.packets);
        }
    }
    table.commit();
}

}  // namespace cubenoc
