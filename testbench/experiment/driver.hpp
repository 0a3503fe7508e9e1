// What feeds one workload to the fabric and reports on it.
#pragma once

#include "testbench/experiment/experiment.hpp"
#include "testbench/experiment/memory_controllers.hpp"
#include "testbench/monitors/monitor.hpp"
#include "testbench/workload/workloads.hpp"

namespace cubenoc {

/// What the drivers work on. All of it outlives them.
struct Bench {
    Fabric& fabric;
    Monitor& monitor;
    MemoryControllers& memories;
    const RunOptions& options;
    const Workloads& workloads;
    const RunSettings& settings;
};

class Driver {
public:
    /// `place` is that of its workload in the list.
    Driver(const Bench& bench, std::size_t place) : bench_(bench), place_(place) {}
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    virtual ~Driver() = default;

    /// As Observer::on_cycle. The first call starts the workload.
    virtual Cycle on_cycle(Cycle now) = 0;
    /// Makes the last checks, once the fabric has come to rest.
    virtual void check_the_end() = 0;
    /// `throughput`, `collective` and the other fields of its kind.
    virtual void add_fields(Json& fields) const = 0;
    /// Those over which its rates are taken; 0 if it has not come to an end.
    virtual Cycle measured_cycles() const = 0;
    /// After the last checks: whether the latency from one core to another was bounded.
    virtual bool carried(CoreId /*source*/, CoreId /*destination*/) const { return true; }

    std::size_t place() const { return place_; }
    const Workload& workload() const { return bench_.workloads.list[place_]; }
    LatencyMonitor& latency() const { return bench_.monitor.latency()[place_]; }
    /// kNever for what has not happened.
    Cycle start() const { return start_; }
    Cycle done() const { return done_; }

protected:
    const Bench& bench() const { return bench_; }
    void note_start(Cycle now) { start_ = now; }
    void note_done(Cycle now) { done_ = now; }

private:
    const Bench& bench_;
    std::size_t place_;
    Cycle start_ = kNever;
    Cycle done_ = kNever;
};

}  // namespace cubenoc
