// Runs the workloads of an experiment together: starts each in its turn, watches the time-out and
// Ctrl-C, and puts the result together.
#pragma once

#include "testbench/experiment/finite_driver.hpp"
#include "testbench/experiment/measurement.hpp"
#include "testbench/explain/explanation.hpp"

namespace cubenoc {

/// Attached to the fabric for its lifetime.
class Dispatcher final : public Observer {
public:
    /// The bench must outlive it.
    explicit Dispatcher(const Bench& bench);
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    ~Dispatcher() override;

    Cycle on_cycle(Cycle now) override;

    /// Makes the last checks, once the fabric has come to rest, and gives the run's result.
    Json finish();
    /// steps.csv, transfers.csv and, if they are asked for, critical_path.csv and timeline.json.
    void write_files(const std::filesystem::path& folder, bool critical_path);

    /// In the order of the workloads.
    const std::vector<Driver*>& drivers() const { return drivers_; }

private:
    Cycle drive(Driver& driver, Cycle now) const;
    /// When the last finite workload ended; kNever before that, and 0 if there is none.
    Cycle finite_end() const;
    double share_done(Cycle now) const;
    void poll(Cycle now);
    Cycle watch_the_time(Cycle now);
    Cycle run_cycles() const;
    Json fields_of(const Driver& driver) const;

    const Bench& bench_;
    Measurement measurement_;
    /// These two have each workload behind those that it waits for.
    std::vector<std::unique_ptr<FiniteDriver>> finite_;
    std::vector<Driver*> open_;
    std::vector<Driver*> drivers_;
    std::optional<Explanation> explanation_;
    /// Simulated cycles between two calls of the caller's hooks.
    std::uint32_t poll_period_;
    std::uint32_t until_poll_ = 1;
};

}  // namespace cubenoc
