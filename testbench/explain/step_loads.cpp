#include "testbench/explain/step_loads.hpp"

#include <algorithm>
#include <numeric>

#include "testbench/explain/ways.hpp"
#include "testbench/monitors/message_log.hpp"
#include "traffic/schedule/history.hpp"
#include "traffic/schedule/plan_checks.hpp"

namespace cubenoc {
namespace {

/// The flits of one step at a time.
class StepFlits {
public:
    explicit StepFlits(const Design& design)
        : ways_(design), flits_(2 * std::size_t{design.topology->channels()}) {}

    void add(const Message& message, double flits) {
        for (const auto [conduit, share] : ways_.crossings(message)) {
            if (std::exchange(of(conduit), of(conduit) + flits * share) == 0) {
                used_.push_back(conduit);
            }
        }
    }

    /// It leaves no flits behind.
    StepLoad take_busiest() {
        const Conduits& conduits = ways_.conduits();
        StepLoad load;
        std::ranges::sort(used_);
        for (const Conduit conduit : used_) {
            BusiestOfStep& busiest = conduits.is_link(conduit) ? load.link : load.port;
            const double cycles = std::exchange(of(conduit), 0) * conduits.cycles_per_flit(conduit);
            if (cycles > busiest.cycles) {
                busiest = {conduits.name(conduit), cycles};
            }
        }
        used_.clear();
        return load;
    }

private:
    double& of(Conduit conduit) { return flits_[static_cast<std::size_t>(conduit)]; }

    Ways ways_;
    std::vector<double> flits_;
    std::vector<Conduit> used_;
};

}  // namespace

std::vector<StepLoad> step_loads(const Design& design, const Plan& plan, const Player& player) {
    const Schedule& schedule = plan.schedule();
    std::vector<TransferId> ids(schedule.transfers.size());
    std::iota(ids.begin(), ids.end(), 0);
    const auto step_of = [&](TransferId id) { return schedule.transfers[id].step; };
    std::ranges::stable_sort(ids, {}, step_of);
    std::vector<StepLoad> loads(step_count(schedule));
    StepFlits flits(design);
    for (std::size_t at = 0; at < ids.size(); ++at) {
        const TransferId id = ids[at];
        Message message = player.history().message(id);
        for (const Rank rank : destinations(schedule, schedule.transfers[id])) {
            message.destination = plan.mapping()[index(rank)];
            if (is_message(schedule.transfers[id]) && stands_for_its_flits(design, message)) {
                flits.add(message, message_flits(plan, id));
            }
        }
        if (at + 1 == ids.size() || step_of(ids[at + 1]) != step_of(id)) {
            loads[step_of(id)] = flits.take_busiest();
        }
    }
    return loads;
}

}  // namespace cubenoc
