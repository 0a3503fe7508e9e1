#include "testbench/experiment/finite_driver.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "testbench/experiment/tables.hpp"
#include "testbench/experiment/timeline.hpp"

namespace cubenoc {

FiniteDriver::FiniteDriver(const Bench& bench, const PlayedWorkload& played)
    : Driver(bench),
      workload_(played.workload),
      throttle_(played.throttle),
      player_(workload_.plan, bench.fabric, player_options(played.seed)) {
    // Behind the player, so that a transfer that completes in the last allowed cycle counts.
    bench.fabric.attach_owner(*this);
}

PlayerOptions FiniteDriver::player_options(std::uint64_t seed) {
    PlayerOptions options{.seed = seed};
    if (throttle_) {
        options.gate = [this](Cycle now) {
            return throttle_->admits(now, bench().fabric.mobility());
        };
    }
    return options;
}

double FiniteDriver::share_done(Cycle /*now*/) const {
    const std::size_t transfers = std::max<std::size_t>(player_.times().size(), 1);
    return player_.transfers_done() / static_cast<double>(transfers);
}

void FiniteDriver::check_the_end() const {
    Monitor& monitor = bench().monitor;
    monitor.require_drained();
    if (!player_.finished()) {
        monitor.fail({Status::kDeadlock,
                      fmt::format("the network is empty, but only {} of {} transfers are complete",
                                  player_.transfers_done(), player_.times().size())});
    } else if (!player_.wrong_data().empty()) {
        monitor.fail({Status::kWrongData, player_.wrong_data()});
    }
}

Json FiniteDriver::finish() {
    Monitor& monitor = bench().monitor;
    if (!monitor.failure()) {
        check_the_end();
    }
    const Cycle cycles = player_.finished() ? player_.cycles() : elapsed_cycles();
    monitor.channels().set_run_cycles(cycles);
    Json result = monitor.result(cycles);
    add_workload_fields(result, workload_);
    Json step_done = Json::array();
    for (const Cycle done : player_.step_done()) {
        step_done.push_back(done == kNever ? Json() : Json(done));
    }
    result["collective"]["step_done"] = std::move(step_done);
    result["collective"]["verified"] = !monitor.failure() && player_.verified();
    add_timing_fields(result, workload_, player_);
    if (throttle_) {
        result["throttle"] = {{"closed_cycles", throttle_->closed_cycles()}};
    }
    return result;
}

void FiniteDriver::write_files(const std::filesystem::path& folder) const {
    const std::vector<StepTimes> steps = step_times(workload_.plan, player_);
    write_steps(folder, steps);
    write_transfers(folder, workload_.plan, player_.times());
    if (bench().options.timeline) {
        write_timeline(folder, workload_.plan, player_.times(), steps);
    }
}

}  // namespace cubenoc
