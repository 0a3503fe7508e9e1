// A collective, a burst or a file: a Player injects its schedule.
#include <nlohmann/json.hpp>

#include "testbench/experiment/finite_driver.hpp"

namespace cubenoc {
namespace {

class ScheduleDriver final : public FiniteDriver {
public:
    ScheduleDriver(const Bench& bench, std::size_t place)
        : FiniteDriver(bench, place),
          played_(std::get<PlayedWorkload>(workload().traffic)),
          throttle_(played_.throttle),
          player_(played_.finite.plan, bench.fabric, player_options()) {}

    std::vector<Playing> take_playings() override {
        keep_times();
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
    const std::string& wrong_data() const override { return player_.wrong_data(); }

    void keep_times() {
        playings_.push_back(playing_of(workload(), playings_.size(), origin_, player_));
    }

    void add_own_fields(Json& fields) const override {
        add_workload_fields(fields, played_.finite);
        Json step_done = Json::array();
        for (const Cycle cycle : player_.step_done()) {
            step_done.push_back(cycle == kNever ? Json() : Json(origin_ + cycle));
        }
        fields["collective"]["step_done"] = std::move(step_done);
        fields["collective"]["verified"] = nullptr;
        add_timing_fields(fields, played_.finite, player_);
        if (throttle_) {
            fields["throttle"] = {{"closed_cycles", throttle_->closed_cycles()}};
        }
    }

    const PlayedWorkload& played_;
    std::optional<Throttle> throttle_;
    Player player_;
    /// The cycle from which the player counts.
    Cycle origin_ = 0;
    std::vector<Playing> playings_;
};

}  // namespace

std::unique_ptr<FiniteDriver> schedule_driver(const Bench& bench, std::size_t place) {
    return std::make_unique<ScheduleDriver>(bench, place);
}

}  // namespace cubenoc
