// The CSV files of a run. docs/results.md describes their columns.
#pragma once

#include <cubenoc/player.hpp>

#include "io/files.hpp"
#include "testbench/monitors/monitor.hpp"
#include "traffic/formats/csv.hpp"

namespace cubenoc {

struct TableFormat {
    std::string file;
    std::vector<std::string> columns;
};

/// Those that the report reads back.
extern const TableFormat kStepsTable;
extern const TableFormat kLinksTable;
extern const TableFormat kRoutersTable;
extern const TableFormat kLatencyTable;

/// A table that replaces its file only on `commit`.
class CsvFile {
public:
    CsvFile(const std::filesystem::path& folder, const TableFormat& format)
        : file_(folder / format.file),
          rows_([this](std::string_view text) { file_.write(text); }, format.columns) {}

    CsvWriter* operator->() { return &rows_; }
    void commit() { file_.commit(); }

private:
    AtomicFile file_;
    CsvWriter rows_;
};

/// kNever for what has not happened.
struct StepTimes {
    Cycle start = kNever;
    Cycle done = kNever;
    std::uint64_t transfers = 0;
    std::uint64_t bytes = 0;
};

std::vector<StepTimes> step_times(const Plan& plan, const Player& player);
std::string_view op_name(const Transfer& transfer);

void write_steps(const std::filesystem::path& folder, const std::vector<StepTimes>& steps);
void write_transfers(const std::filesystem::path& folder, const Plan& plan,
                     const std::vector<TransferTimes>& times);
void write_no_transfers(const std::filesystem::path& folder);

/// links.csv, ports.csv, routers.csv and latency.csv.
void write_monitor_tables(const std::filesystem::path& folder, const Topology& topology,
                          const Monitor& monitor);

/// Writes flits.csv while the run goes.
class FlitTable final : public Observer {
public:
    FlitTable(const std::filesystem::path& folder, Window measured);
    void on_flit(const Arrival& arrival) override;
    void commit() { table_.commit(); }

private:
    CsvFile table_;
    Window measured_;
};

}  // namespace cubenoc
