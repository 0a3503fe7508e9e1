// The files that need to hear of every flit or message while the run goes.
#pragma once

#include "testbench/experiment/flow_table.hpp"
#include "testbench/experiment/hop_table.hpp"
#include "testbench/experiment/load_log.hpp"
#include "testbench/experiment/tables.hpp"
#include "traffic/formats/recorder.hpp"

namespace cubenoc {

/// Those that the options ask for, attached to the fabric for its lifetime.
class Logs {
public:
    /// The bench must outlive it. If the run is `bridged`, its packets are those of AXI bridges.
    Logs(const Bench& bench, bool bridged);
    ~Logs();
    Logs(const Logs&) = delete;
    Logs& operator=(const Logs&) = delete;

    /// The run had so many `cycles`. It is `complete` if its finite workloads ended then.
    void commit(const std::vector<Driver*>& drivers, Cycle cycles, bool complete);
    /// Only with a folder for the files.
    const LoadLog& loads() const { return loads_.value(); }

private:
    void attach(Observer& log);
    void write_stalls() const;

    const Bench& bench_;
    std::optional<LoadLog> loads_;
    std::optional<FlitTable> flits_;
    std::optional<HopTable> hops_;
    std::optional<FlowTable> flows_;
    std::optional<AtomicFile> trace_;
    std::optional<Recorder> recorder_;
    std::vector<Observer*> attached_;
};

/// replay.toml, which runs trace.csv on the same hardware, without the workloads that it records.
void write_trace_replay(const std::filesystem::path& folder, const Config& config,
                        const Design& design);

}  // namespace cubenoc
