// The CSV files of a run. docs/results.md describes their columns.
#pragma once

#include <cubenoc/player.hpp>

#include "io/files.hpp"
#include "testbench/experiment/load_log.hpp"
#include "testbench/explain/congestion.hpp"
#include "testbench/explain/step_loads.hpp"
#include "testbench/monitors/monitor.hpp"
#include "testbench/workload/workloads.hpp"
#include "traffic/formats/csv.hpp"

namespace cubenoc {

struct TableFormat {
    std::string file;
    std::vector<std::string> columns;
    /// They follow the others, and the files of release 0.1.0 lack them.
    std::vector<std::string> later_columns;

    std::vector<std::string> header() const;
};

/// Those that the report reads back.
extern const TableFormat kStepsTable;
extern const TableFormat kLinksTable;
extern const TableFormat kCriticalPathTable;
extern const TableFormat kPortsTable;
extern const TableFormat kLinkLoadTable;
extern const TableFormat kRoutersTable;
extern const TableFormat kLatencyTable;
extern const TableFormat kPowerTable;

/// A table that replaces its file only on `commit`.
class CsvFile {
public:
    CsvFile(const std::filesystem::path& folder, const TableFormat& format)
        : file_(folder / format.file),
          rows_([this](std::string_view text) { file_.write(text); }, format.header()) {}

    CsvWriter* operator->() { return &rows_; }
    void commit() { file_.commit(); }

private:
    AtomicFile file_;
    CsvWriter rows_;
};

/// kNever for what has not happened.
struct StepTimes {
    /// When its first transfer was ready, and when a port took up the first.
    Cycle start = kNever;
    Cycle sent = kNever;
    Cycle done = kNever;
    std::uint64_t transfers = 0;
    std::uint64_t bytes = 0;
};

/// One time that a workload has played its schedule. All cycles are the run's.
struct Playing {
    const Workload* workload = nullptr;
    /// It counts from 0.
    std::size_t repeat = 0;
    std::vector<TransferTimes> times;
    std::vector<StepTimes> steps;
    /// By step. All playings of a workload share them.
    std::shared_ptr<const std::vector<StepLoad>> loads;
};

/// `origin` is the cycle from which the player counts.
std::vector<StepTimes> step_times(const Plan& plan, const Player& player, Cycle origin);
Playing playing_of(const Workload& workload, std::size_t repeat, Cycle origin,
                   const Player& player);
void write_steps(const std::filesystem::path& folder, std::span<const Playing> playings);
void write_transfers(const std::filesystem::path& folder, std::span<const Playing> playings);

/// links.csv, ports.csv, routers.csv and latency.csv. `injected` is by channel.
void write_monitor_tables(const std::filesystem::path& folder, const Topology& topology,
                          const Monitor& monitor, const Congestion& congestion,
                          std::span<const InjectedFlits> injected);

/// Writes flits.csv while the run goes.
class FlitTable final : public Observer {
public:
    /// The last two must outlive it.
    FlitTable(const std::filesystem::path& folder, const Workloads& workloads,
              const LatencyMonitors& latency);
    void on_flit(const Arrival& arrival) override;
    void commit() { table_.commit(); }

private:
    CsvFile table_;
    const Workloads& workloads_;
    const LatencyMonitors& latency_;
};

}  // namespace cubenoc
