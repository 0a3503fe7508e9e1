#include "traffic/tune/tuner.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/routing/vnets.hpp"
#include "traffic/schedule/plan.hpp"
#include "traffic/tune/slots.hpp"
#include "traffic/tune/swarm.hpp"
#include "traffic/tune/timed_path.hpp"

namespace cubenoc {
namespace {

std::vector<DelayModel> models_to_search(const TuneOptions& options, const TuneWork& work) {
    if (options.method == TuneMethod::slots) {
        return {};
    }
    std::vector<DelayModel> models{DelayModel::period, DelayModel::pattern};
    if (options.model) {
        models = {*options.model};
    } else if (work.messages <= kMaxSwarmMessages) {
        models.push_back(DelayModel::packet);
    }
    // Only a delay for each packet can hold what the slots found.
    if (options.method == TuneMethod::best && models.back() != DelayModel::packet) {
        models.push_back(DelayModel::packet);
    }
    return models;
}

void require_tunable(const TuneWork& work, bool slots, const std::vector<DelayModel>& models) {
    if (slots && work.links > kMaxSlotLinks) {
        refuse(
            "the workload is too large for slots: its messages cross {} links in all, and the "
            "limit is {}; try tune.method=pso tune.model=period",
            work.links, kMaxSlotLinks);
    }
    if (slots && work.flit_hops > kMaxSlotFlitHops) {
        refuse(
            "the workload is too large for slots: in one simulation flits cross routers {} times, "
            "and the limit is {}; tune it with less data",
            work.flit_hops, kMaxSlotFlitHops);
    }
    if (std::ranges::count(models, DelayModel::packet) > 0 && work.messages > kMaxSwarmMessages) {
        refuse(
            "the workload is too large for a swarm with a delay for each packet: it has {} "
            "messages, and the limit is {}; try tune.method=slots, or tune.method=pso "
            "tune.model=period",
            work.messages, kMaxSwarmMessages);
    }
}

/// No one rule is best for every workload and router, and a simulation tells which is.
std::pair<Delays, Cycle> best_slots(const Plan& plan, const TuneWork& work,
                                    const TuneOptions& options, Evaluator& evaluator) {
    constexpr std::uint64_t kLegsForEachRule = 1U << 20U;
    constexpr std::uint64_t kMostPasses = 48;
    const auto passes = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
        kLegsForEachRule / (work.links + 2 * work.messages), 1, kMostPasses));
    std::vector<SlotRule> rules;
    for (const Cycle guard_cycles : {0, 1}) {
        for (const SlotOrder order :
             {SlotOrder::longest, SlotOrder::busiest, SlotOrder::rounds, SlotOrder::listed}) {
            rules.push_back({order, guard_cycles, passes});
        }
    }
    std::vector<TimedPath> ways;
    for (TransferId id = 0; id < plan.schedule().transfers.size(); ++id) {
        ways.push_back(timed_path(plan, id, options.seed));
    }
    // Each entry is filled by the one thread that scores it.
    std::vector<Delays> placed(rules.size());
    const std::vector<Score> scores =
        evaluator.score("slots", rules.size(), [&](std::size_t number) {
            if (placed[number].empty()) {
                placed[number] = place_in_slots(plan, ways, rules[number], options.stop).delays;
            }
            return Evaluator::Candidate{placed[number]};
        });
    const auto best = std::ranges::min_element(scores);
    return {placed[best - scores.begin()], best->cycles};
}

SearchStage search_stage(const Plan& plan, DelayModel model, const TuneOptions& options,
                         Cycle burst_cycles) {
    SearchStage stage{delay_model_names()[static_cast<std::size_t>(model)],
                      Encoding(plan, model, options.pattern_length)};
    // A train that took longer than a step of the burst could gain nothing.
    const double step_cycles = static_cast<double>(burst_cycles) / step_count(plan.schedule());
    stage.reach_cycles =
        model == DelayModel::packet ? step_cycles : step_cycles / stage.encoding.longest_train();
    stage.nudge_cycles = std::max(1.0, step_cycles / stage.encoding.longest_train() / 4);
    stage.particles = options.particles;
    return stage;
}

void search(const Plan& plan, const std::vector<DelayModel>& models, const Delays& slots,
            const TuneOptions& options, Evaluator& evaluator) {
    const Cycle burst_cycles = evaluator.tuning().history.front().cycles;
    const Delays burst(plan.schedule().transfers.size());
    Random random(options.seed, models.size());
    std::vector<Delays> seeds;
    std::uint32_t left = options.evaluations;
    for (std::size_t number = 0; number < models.size() && !evaluator.done(); ++number) {
        SearchStage stage = search_stage(plan, models[number], options, burst_cycles);
        stage.evaluations = left / (models.size() - number);
        left -= stage.evaluations;
        if (options.method == TuneMethod::random) {
            search_at_random(stage, evaluator, random);
            continue;
        }
        if (options.method == TuneMethod::best && models[number] == DelayModel::packet) {
            seeds.insert(seeds.begin(), {evaluator.tuning().delays, slots, burst});
        }
        seeds = {search_by_swarm(stage, seeds, evaluator, random)};
    }
}

}  // namespace

const std::vector<std::string>& delay_model_names() {
    static const std::vector<std::string> names{"period", "pattern", "packet"};
    return names;
}

TuneWork tune_work(const Plan& plan, std::uint64_t seed) {
    TuneWork work;
    for (TransferId id = 0; id < plan.schedule().transfers.size(); ++id) {
        if (is_message(plan.schedule().transfers[id])) {
            const TimedPath way = timed_path(plan, id, seed);
            const std::size_t links = std::max<std::size_t>(way.legs.size(), 2) - 2;
            ++work.messages;
            work.links += links;
            work.flit_hops += way.flits * (links + 1);
        }
    }
    return work;
}

Tuning tune(const Plan& plan, const std::function<Fitness()>& make_fitness,
            const TuneOptions& options) {
    const TuneWork work = tune_work(plan, options.seed);
    const bool slots = options.method == TuneMethod::slots || options.method == TuneMethod::best;
    const std::vector<DelayModel> models = models_to_search(options, work);
    require_tunable(work, slots, models);

    Evaluator evaluator(make_fitness, options);
    const Delays burst(plan.schedule().transfers.size());
    const Cycle burst_cycles =
        evaluator.score("burst", 1, [&](std::size_t) { return Evaluator::Candidate{burst}; })[0]
            .cycles;
    if (burst_cycles == kNever) {
        return {.delays = burst};
    }
    std::pair<Delays, Cycle> placed{burst, kNever};
    if (slots && work.messages > 0 && !evaluator.done()) {
        placed = best_slots(plan, work, options, evaluator);
    }
    if (work.messages > 0) {
        search(plan, models, placed.first, options, evaluator);
    }
    Tuning tuning = evaluator.tuning();
    if (placed.second != kNever) {
        tuning.slots_cycles = placed.second;
    }
    tuning.burst_cycles = burst_cycles;
    if (tuning.tuned_cycles == burst_cycles) {
        tuning.delays = burst;
    }
    return tuning;
}

Schedule tuned_schedule(const Plan& plan, const Delays& delays, std::uint64_t seed) {
    Schedule schedule = plan.schedule();
    schedule.made_for = plan.made_for();
    const RoutingNeeds needs = joint_needs(plan.design());
    const bool draws = (needs.random_ties || needs.intermediate) && !plan.source_routed();
    schedule.draws.clear();
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        schedule.transfers[id].delay_cycles += delays[id];
        if (draws) {
            const Draws drawn = routing_draws(plan, id, seed);
            schedule.draws.push_back(
                {needs.random_ties ? std::optional(drawn.ties) : std::nullopt,
                 needs.intermediate ? std::optional(drawn.intermediate) : std::nullopt});
        }
    }
    return schedule;
}

}  // namespace cubenoc
