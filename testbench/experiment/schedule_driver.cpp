// A collective, a burst or a file: a Player injects its schedule.
#include <nlohmann/json.hpp>

#include <algorithm>

#include "testbench/experiment/finite_driver.hpp"
#include "testbench/explain/transfer_chain.hpp"
#include "traffic/schedule/plan_checks.hpp"

namespace cubenoc {
namespace {

/// A multicast without a tree is injected once for each destination.
double injected_flits(const Plan& plan) {
    const std::vector<Transfer>& transfers = plan.schedule().transfers;
    double flits = 0;
    for (TransferId id = 0; id < transfers.size(); ++id) {
        const double copies = plan.tree(id) == kNoTree ? 1 + transfers[id].more_dsts.size : 1;
        flits += is_message(transfers[id]) ? copies * message_flits(plan, id) : 0;
    }
    return flits;
}

/// A step lasts from when a port takes up its first transfer until its last is complete.
Json slowest_step(const std::vector<StepTimes>& steps) {
    const auto cycles = [](const StepTimes& step) {
        return step.done - std::min(step.sent, step.done);
    };
    const auto slowest = std::ranges::max_element(steps, {}, cycles);
    return slowest == steps.end()
               ? Json()
               : Json{{"step", slowest - steps.begin()}, {"cycles", cycles(*slowest)}};
}

class ScheduleDriver final : public FiniteDriver {
public:
    ScheduleDriver(const Bench& bench, std::size_t place)
        : FiniteDriver(bench, place),
          played_(std::get<PlayedWorkload>(workload().traffic)),
          throttle_(played_.throttle),
          player_(played_.finite.plan, bench.fabric, player_options()) {}

    std::vector<Playing> take_playings() override {
        keep_times();
        const auto loads = std::make_shared<const std::vector<StepLoad>>(
            step_loads(bench().fabric.design(), played_.finite.plan, player_));
        for (Playing& playing : playings_) {
            playing.loads = loads;
        }
        return std::move(playings_);
    }

private:
    PlayerOptions player_options() {
        PlayerOptions options{
            .seed = bench().settings.seed,
            .data = bench().settings.data,
            .stream = workload().stream,
            .packet_flits = static_cast<std::uint16_t>(played_.finite.plan.design().packet_flits),
            .held = true};
        if (throttle_) {
            options.gate = [this](Cycle now) {
                const Fabric& fabric = bench().fabric;
                // The jams of other workloads hold back none that has ended.
                return (done() != kNever && fabric.messages_in_flight() > 0) ||
                       throttle_->admits(now, fabric.mobility());
            };
        }
        return options;
    }

    Cycle begin(Cycle now) override {
        if (repeats_done() > 0 && bench().options.out) {
            keep_times();
        }
        origin_ = now;
        return player_.start_now();
    }
    /// The player has its own turn in each cycle, before the drivers'.
    Cycle go_on(Cycle /*now*/) override { return kNever; }
    Progress progress() const override {
        return {player_.transfers_done(), player_.times().size(), "transfers"};
    }
    /// Transfers may differ widely in size, so flits count where the network has no others.
    double share_of_repeat() const override {
        if (!bench().workloads.simple || flits_ == 0) {
            return FiniteDriver::share_of_repeat();
        }
        const auto injected = static_cast<double>(bench().fabric.flits().injected);
        return std::clamp(injected / flits_ - repeats_done(), 0.0, 1.0);
    }
    std::vector<Leg> last_chain() override {
        return transfer_chain(played_.finite, player_, origin_);
    }
    const std::string& wrong_data() const override { return player_.wrong_data(); }

    void keep_times() {
        playings_.push_back(playing_of(workload(), playings_.size(), origin_, player_));
    }

    void add_own_fields(Json& fields) const override {
        add_workload_fields(fields, played_.finite);
        const std::vector<StepTimes> steps = step_times(played_.finite.plan, player_, origin_);
        Json step_done = Json::array();
        for (const StepTimes& step : steps) {
            step_done.push_back(step.done == kNever ? Json() : Json(step.done));
        }
        fields["collective"]["step_done"] = std::move(step_done);
        fields["collective"]["slowest_step"] = player_.finished() ? slowest_step(steps) : Json();
        fields["collective"]["verified"] = nullptr;
        add_timing_fields(fields, played_.finite, player_);
        if (throttle_) {
            fields["throttle"] = {{"closed_cycles", throttle_->closed_cycles()}};
        }
    }

    const PlayedWorkload& played_;
    std::optional<Throttle> throttle_;
    Player player_;
    double flits_ = injected_flits(played_.finite.plan);
    /// The cycle from which the player counts.
    Cycle origin_ = 0;
    std::vector<Playing> playings_;
};

}  // namespace

std::unique_ptr<FiniteDriver> schedule_driver(const Bench& bench, std::size_t place) {
    return std::make_unique<ScheduleDriver>(bench, place);
}

}  // namespace cubenoc
