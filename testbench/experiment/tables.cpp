#include "testbench/experiment/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "hw/design/rates.hpp"
#include "hw/topology/faults.hpp"
#include "hw/topology/floorplan.hpp"
#include "traffic/formats/readers.hpp"

namespace cubenoc {
namespace {

/// An empty cell for what has not happened.
void cycle_cell(CsvFile& table, Cycle cycle) {
    if (cycle == kNever) {
        table->cell("");
    } else {
        table->cell(cycle);
    }
}

std::vector<std::string> with_use_columns(std::vector<std::string> columns) {
    columns.insert(columns.end(),
                   {"flits", "utilisation", "mean_buffered_flits", "peak_flits", "vc_busy_stalls",
                    "vc_arbitration_stalls", "credit_stalls", "switch_stalls"});
    return columns;
}

Cycle in_run(Cycle origin, Cycle cycle) { return cycle == kNever ? kNever : origin + cycle; }

const TableFormat kTransfersTable{"transfers.csv",
                                  {"transfer", "step", "src", "dst", "src_core", "dst_core", "op",
                                   "bytes", "start", "sent", "done"},
                                  {"id", "workload", "vnet", "repeat", "tree"}};
const TableFormat kFlitsTable{"flits.csv",
                              {"src_core", "dst_core", "message", "offset", "head", "tail", "vnet",
                               "created", "injected", "arrived", "latency", "measured"},
                              {"workload"}};

void stall_cells(CsvFile& table, const Stalls& stalls) {
    for (const std::uint64_t cycles : stalls.cycles) {
        stalls.known ? table->cell(cycles) : table->cell("");
    }
}

void use_cells(CsvFile& table, const ChannelUse& use) {
    table->cell(use.flits).cell(use.utilisation);
    table->cell(use.mean_buffered_flits).cell(use.buffers.peak_flits);
    stall_cells(table, Stalls() += use.buffers);
}

void end_with_congestion(CsvFile& table, const Topology& topology, const Congestion& congestion,
                         PortId output) {
    const std::optional<PortId> root = congestion.root_of(output);
    table->row(!root ? "" : *root == output ? "root" : "victim", root ? topology.name(*root) : "");
}

void write_transfer(CsvFile& table, const Playing& playing, TransferId id) {
    const Plan& plan = *playing.workload->plan();
    const Mapping& cores = plan.mapping();
    const Transfer& transfer = plan.schedule().transfers[id];
    const TransferTimes& times = playing.times[id];
    table->cell(id).cell(transfer.step).cell(index(transfer.src));
    const std::vector<Rank> ranks = destinations(plan.schedule(), transfer);
    Mapping receivers;
    std::ranges::transform(ranks, std::back_inserter(receivers),
                           [&](Rank rank) { return cores[index(rank)]; });
    table->cell(fmt::to_string(fmt::join(ranks, " "))).cell(index(cores[index(transfer.src)]));
    table->cell(fmt::to_string(fmt::join(receivers, " ")));
    table->cell(op_name(transfer)).cell(plan.bytes(id));
    for (const Cycle cycle : {times.start, times.sent, times.done}) {
        cycle_cell(table, cycle);
    }
    const std::vector<std::string>& ids = plan.schedule().ids;
    table->row(id < ids.size() && !ids[id].empty() ? ids[id] : std::to_string(id),
               playing.workload->name, unsigned{transfer.vnet}, playing.repeat,
               plan.tree(id) == kNoTree ? "" : std::to_string(plan.tree(id)));
}

void write_links(const std::filesystem::path& folder, const Topology& topology,
                 const ChannelMonitor& channels, const Congestion& congestion) {
    CsvFile table(folder, kLinksTable);
    for_each_port(topology, [&](PortId port) {
        if (const std::optional<PortId> peer = topology.peer(port)) {
            table->cell(index(port.router)).cell(index(peer->router)).cell(port.port);
            table->cell(port.port % topology.link().lanes).cell(topology.name(port));
            const LinkParameters link = topology.link(port);
            table->cell(link.latency_cycles);
            use_cells(table, channels.use(port));
            table->cell(link_rate(link).cycles).cell(link.cycles_per_flit > 0 ? 1 : 0);
            table->cell(length_tiles(topology, port));
            end_with_congestion(table, topology, congestion, port);
        }
    });
    table.commit();
}

void write_ports(const std::filesystem::path& folder, const Topology& topology,
                 const ChannelMonitor& channels, const Congestion& congestion,
                 std::span<const InjectedFlits> injected) {
    CsvFile table(folder, kPortsTable);
    for_each_port(topology, [&](PortId port) {
        if (port.port >= topology.link_ports(port.router)) {
            table->cell(index(port.router)).cell(port.port).cell(topology.name(port));
            use_cells(table, channels.use(port));
            const auto [in_run, in_measurement] = injected[topology.channel(port)];
            table->cell(in_run).cell(
                utilisation_of(topology, port, in_measurement, channels.measured_cycles()));
            end_with_congestion(table, topology, congestion, port);
        }
    });
    table.commit();
}

void write_routers(const std::filesystem::path& folder, const Topology& topology,
                   const ChannelMonitor& channels) {
    CsvFile table(folder, kRoutersTable);
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        const Stalls stalls = channels.stalls(router);
        table->cell(number).cell(topology.name(router)).cell(topology.cores(router));
        table->cell(is_disabled(topology, router) ? 1 : 0);
        stall_cells(table, stalls);
        table->row(stalls.known && stalls.total() > 0 ? stalls.main_cause() : "");
    }
    table.commit();
}

void write_latencies(const std::filesystem::path& folder, const LatencyMonitor& latency) {
    constexpr Cycle kMaxRows = 4096;
    const std::array histograms{&latency.packet, &latency.queueing, &latency.network,
                                &latency.flit};
    Cycle longest = 0;
    for (const Histogram* histogram : histograms) {
        longest = histogram->count() > 0 ? std::max(longest, histogram->max()) : longest;
    }
    const Cycle width = longest / kMaxRows + 1;
    std::vector<std::array<std::uint64_t, 4>> rows(longest / width + 1);
    for (std::size_t column = 0; column < histograms.size(); ++column) {
        histograms[column]->for_each(
            [&](Cycle value, std::uint64_t count) { rows[value / width][column] += count; });
    }
    CsvFile table(folder, kLatencyTable);
    for (Cycle row = 0; row < rows.size(); ++row) {
        if (const auto& counts = rows[row]; std::ranges::max(counts) > 0) {
            table->row(row * width, (row + 1) * width - 1, counts[0], counts[1], counts[2],
                       counts[3]);
        }
    }
    table.commit();
}

}  // namespace

const TableFormat kStepsTable{"steps.csv",
                              {"step", "start", "done", "transfers", "bytes"},
                              {"workload", "repeat", "sent", "busiest_link", "busiest_link_cycles",
                               "busiest_port", "busiest_port_cycles"}};
const TableFormat kCriticalPathTable{
    "critical_path.csv",
    {"workload", "repeat", "transfer", "step", "src_core", "dst_core", "bytes", "count",
     "from_cycle", "to_cycle", "compute", "port_wait", "flight", "serialisation", "contention",
     "cause", "place"}};
const TableFormat kPortsTable{
    "ports.csv",
    with_use_columns({"router", "port", "name"}),
    {"injected_flits", "injection_utilisation", "congestion", "congestion_root"}};
const TableFormat kLinkLoadTable{
    "link_load.csv", {"from_cycle", "to_cycle", "router", "port", "flits", "utilisation"}};
const TableFormat kLinksTable{
    "links.csv",
    with_use_columns({"from", "to", "port", "lane", "name", "latency_cycles"}),
    {"cycles_per_flit", "between_dies", "length_tiles", "congestion", "congestion_root"}};
const TableFormat kRoutersTable{"routers.csv",
                                {"router", "name", "cores"},
                                {"disabled", "vc_busy_stalls", "vc_arbitration_stalls",
                                 "credit_stalls", "switch_stalls", "stall_cause"}};
const TableFormat kPowerTable{
    "power.csv",
    {"router", "name", "total_pj", "dynamic_pj", "clock_pj", "static_pj", "power_mw", "area_um2"}};
const TableFormat kLatencyTable{
    "latency.csv", {"from_cycles", "to_cycles", "packet", "queueing", "network", "flit"}};

std::vector<std::string> TableFormat::header() const {
    std::vector<std::string> all = columns;
    all.insert(all.end(), later_columns.begin(), later_columns.end());
    return all;
}

std::vector<StepTimes> step_times(const Plan& plan, const Player& player, Cycle origin) {
    std::vector<StepTimes> steps;
    for (const Cycle done : player.step_done()) {
        steps.push_back({.done = in_run(origin, done)});
    }
    const std::vector<Transfer>& transfers = plan.schedule().transfers;
    const std::vector<TransferTimes>& times = player.times();
    for (TransferId id = 0; id < transfers.size(); ++id) {
        StepTimes& step = steps[transfers[id].step];
        step.start = std::min(step.start, in_run(origin, times[id].start));
        step.sent = std::min(step.sent, in_run(origin, times[id].sent));
        ++step.transfers;
        step.bytes += is_message(transfers[id]) ? plan.bytes(id) : 0;
    }
    return steps;
}

Playing playing_of(const Workload& workload, std::size_t repeat, Cycle origin,
                   const Player& player) {
    Playing playing{&workload, repeat, player.times(),
                    step_times(*workload.plan(), player, origin)};
    for (TransferTimes& own : playing.times) {
        own = {in_run(origin, own.start), in_run(origin, own.sent), in_run(origin, own.done)};
    }
    return playing;
}

void write_steps(const std::filesystem::path& folder, std::span<const Playing> playings) {
    CsvFile table(folder, kStepsTable);
    for (const Playing& playing : playings) {
        for (std::size_t number = 0; number < playing.steps.size(); ++number) {
            const StepTimes& step = playing.steps[number];
            table->cell(number);
            cycle_cell(table, step.start);
            cycle_cell(table, step.done);
            table->cell(step.transfers).cell(step.bytes);
            table->cell(playing.workload->name).cell(playing.repeat);
            cycle_cell(table, step.sent);
            const auto& [link, port] = (*playing.loads)[number];
            table->row(link.name, link.cycles, port.name, port.cycles);
        }
    }
    table.commit();
}

void write_transfers(const std::filesystem::path& folder, std::span<const Playing> playings) {
    CsvFile table(folder, kTransfersTable);
    for (const Playing& playing : playings) {
        for (TransferId id = 0; id < playing.times.size(); ++id) {
            write_transfer(table, playing, id);
        }
    }
    table.commit();
}

void write_monitor_tables(const std::filesystem::path& folder, const Topology& topology,
                          const Monitor& monitor, const Congestion& congestion,
                          std::span<const InjectedFlits> injected) {
    write_links(folder, topology, monitor.channels(), congestion);
    write_ports(folder, topology, monitor.channels(), congestion, injected);
    write_routers(folder, topology, monitor.channels());
    monitor.latency().with_total([&](const LatencyMonitor& all) { write_latencies(folder, all); });
}

FlitTable::FlitTable(const std::filesystem::path& folder, const Workloads& workloads,
                     const LatencyMonitors& latency)
    : table_(folder, kFlitsTable), workloads_(workloads), latency_(latency) {}

void FlitTable::on_flit(const Arrival& arrival) {
    const Header& header = arrival.header;
    const std::size_t workload = latency_.workload_of(arrival.message);
    table_->row(index(header.source), index(arrival.core), header.message, header.offset,
                header.head ? 1 : 0, header.tail ? 1 : 0, unsigned{header.vnet},
                arrival.message.created, arrival.injected, arrival.cycle,
                arrival.cycle - arrival.injected,
                latency_[workload].measured.holds(arrival.message.created) ? 1 : 0,
                workloads_.list[workload].name);
}

}  // namespace cubenoc
