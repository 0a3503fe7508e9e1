// A finite workload: it runs to its end, as often as it is repeated, and has its data verified.
#pragma once

#include "testbench/experiment/driver.hpp"
#include "testbench/experiment/tables.hpp"
#include "testbench/explain/leg.hpp"

namespace cubenoc {

class FiniteDriver : public Driver {
public:
    using Driver::Driver;

    Cycle on_cycle(Cycle now) final;
    void check_the_end() final;
    void add_fields(Json& fields) const final;
    Cycle measured_cycles() const final { return done() == kNever ? 0 : done() - start(); }

    double share_done() const;
    /// The times of its transfers and steps, for the files. It gives them up.
    virtual std::vector<Playing> take_playings() { return {}; }
    /// Its critical path, over the times that it has run to its end.
    const std::vector<Leg>& chain() const { return chain_.legs(); }

protected:
    /// Of one time that the workload runs.
    struct Progress {
        std::uint64_t done = 0;
        std::uint64_t total = 0;
        /// What is counted: "transfers".
        std::string_view unit;
    };

    /// The times that it has run to its end.
    std::uint32_t repeats_done() const { return static_cast<std::uint32_t>(ends_.size()); }
    /// Of the present time that it runs. By default, that of `progress`.
    virtual double share_of_repeat() const;

private:
    /// These two return what Observer::on_cycle does. `begin` starts one time that it runs.
    virtual Cycle begin(Cycle now) = 0;
    virtual Cycle go_on(Cycle now) = 0;
    virtual Progress progress() const = 0;
    /// The critical path of the time that has just ended.
    virtual std::vector<Leg> last_chain() = 0;
    /// Empty if all data so far was right.
    virtual const std::string& wrong_data() const = 0;
    virtual void add_own_fields(Json& fields) const = 0;

    /// When each time ended.
    std::vector<Cycle> ends_;
    Chain chain_;
};

/// For a PlayedWorkload, and for a MemoryWorkload that is finite.
std::unique_ptr<FiniteDriver> schedule_driver(const Bench& bench, std::size_t place);
std::unique_ptr<FiniteDriver> request_driver(const Bench& bench, std::size_t place);

}  // namespace cubenoc
