#include "traffic/schedule/data_flow.hpp"

#include "traffic/schedule/races.hpp"
#include "traffic/schedule/results.hpp"
#include "traffic/schedule/structure.hpp"
#include "traffic/schedule/symbolic_run.hpp"

#include <algorithm>

namespace cubenoc {
namespace {

DataFlow empty_flow(const Schedule& schedule, Grain grain) {
    DataFlow flow{.grain = grain};
    for (const Collective& collective : schedule.collectives) {
        flow.definitions.emplace_back(collective, schedule.ranks);
    }
    flow.moves_of.resize(schedule.transfers.size());
    flow.trees = match_sums(schedule);
    flow.sum_moves.resize(flow.trees.sums.size());
    return flow;
}

FinalState run_on_symbols(const Schedule& schedule, DataFlow& flow) {
    if (schedule.ordering == Ordering::steps) {
        return run_by_steps(schedule, flow);
    }
    const auto is_plain = [](const Transfer& transfer) { return transfer.op == Op::send; };
    if (std::ranges::all_of(schedule.transfers, is_plain)) {
        return {};
    }
    const std::vector<TransferId> order = after_graph(schedule).order;
    FinalState state = run_in_order(schedule, order, flow);
    check_races(schedule, flow, order);
    return state;
}

Lists all_followers(const Schedule& schedule, const DataFlow& flow) {
    const auto transfers = static_cast<WaitNode>(schedule.transfers.size());
    return {transfers + flow.values.size(), [&](const auto& emit) {
                each_after(schedule, emit);
                for (TransferId id = 0; id < transfers; ++id) {
                    for (const ChunkMove& move : moves_of(flow, id)) {
                        emit(transfers + move.from, id);
                        if (move.to != kNoIndex) {
                            emit(id, transfers + move.to);
                        }
                    }
                }
                for (ValueId id = 0; id < flow.values.size(); ++id) {
                    if (flow.values[id].adds_previous) {
                        emit(transfers + flow.values[id].previous, transfers + id);
                    }
                }
            }};
}

}  // namespace

DataFlow check_data_flow(const Schedule& schedule, Grain grain) {
    DataFlow flow = empty_flow(schedule, grain);
    FinalState state = run_on_symbols(schedule, flow);
    flow.graph = sort_dependencies(schedule, all_followers(schedule, flow));
    check_step_order(schedule);
    if (!flow.trees.sums.empty()) {
        flow.graph.order = order_with_sums(schedule, flow.trees, flow.graph);
    }
    check_results(schedule, state, flow);
    return flow;
}

DataFlow check_data_flow(const Schedule& schedule) {
    if (schedule.ordering == Ordering::steps) {
        try {
            return check_data_flow(schedule, Grain::runs);
        } catch (const InvalidInput&) {
            // The finer check finds the fault again, and names it.
        }
    }
    return check_data_flow(schedule, Grain::chunks);
}

void check(const Schedule& schedule) {
    check_structure(schedule);
    check_data_flow(schedule);
}

}  // namespace cubenoc
