#include "traffic/chakra/translation.hpp"

#include <algorithm>

#include "hw/routing/properties.hpp"
#include "traffic/chakra/call_builder.hpp"
#include "traffic/chakra/schedule_writer.hpp"
#include "traffic/chakra/start_order.hpp"
#include "traffic/collectives/choose.hpp"
#include "traffic/collectives/searches.hpp"
#include "traffic/schedule/structure.hpp"

namespace cubenoc::chakra {
namespace {

/// Whether one algorithm serves all communication, and all ranks in their own order.
bool has_one_algorithm(const Program& program, const Settings& settings) {
    const auto like_first = [&](const Call& call) {
        const Call& first = program.calls.front();
        return call.nodes.size() == program.set.ranks() && std::ranges::is_sorted(call.nodes) &&
               (settings.algorithm != "auto" ||
                (call.kind == first.kind && call.comm_size == first.comm_size));
    };
    return !program.calls.empty() && std::ranges::all_of(program.calls, like_first) &&
           std::ranges::count(program.set.nodes, NodeType::send, &Node::type) == 0;
}

/// Lists the cores of all ranks. An algorithm that serves all communication places the ranks, as it
/// does for a collective that keys give.
void settle_mapping(const Program& program, Settings& settings) {
    CollectiveJob& job = settings.job;
    if (!job.listed.empty()) {
        job.placement.reset();
        return;
    }
    if (!job.placement && job.request.root < program.set.ranks() &&
        has_one_algorithm(program, settings)) {
        if (settings.algorithm == "auto") {
            settings.algorithm =
                choose_algorithm(job_for(program.calls.front(), job, settings.rates)).algorithm;
        }
        job.placement = Registry<Algorithm>::get(settings.algorithm).placement;
    }
    job.placement = job.placement.value_or(Placement::linear);
    job.listed = place_ranks(job.request.topology(), *job.placement, {.size = program.set.ranks()},
                             job.request.seed, direction_of(job.request.design));
}

class Translator {
public:
    Translator(const Program& program, const Settings& settings)
        : program_(program),
          nodes_(program.set.nodes),
          settings_(settings),
          builder_(program, settings.job, settings.algorithm, settings.rates),
          result_{.schedule = {.ranks = program.set.ranks(), .costs = settings.job.request.costs},
                  .mapping = settings.job.listed,
                  .placement = settings.job.placement},
          writer_(program, result_.schedule) {}

    Translation run(const Lists& followers) {
        add_node_tasks();
        add_call_tasks();
        write(start_order(followers, tasks_));
        take_over_from_calls();
        return std::move(result_);
    }

private:
    // The units are each rank's device, each rank's host, and each group.
    std::uint32_t unit_of(const Node& node) const {
        return index(node.rank) + (node.is_cpu_op ? program_.set.ranks() : 0);
    }
    std::uint32_t unit_of(const Call& call) const { return 2 * program_.set.ranks() + call.group; }

    void add_node_tasks() {
        const Design& design = settings_.job.request.design;
        const Mapping& cores = settings_.job.listed;
        LoneFlitTimes flit_times(design);
        for (const Node& node : nodes_) {
            Task& task =
                tasks_.emplace_back(Task{busy_cycles(node, settings_.rates), kNoIndex, node.id});
            if (node.type == NodeType::compute && task.cycles > 0) {
                task.unit = unit_of(node);
            } else if (node.type == NodeType::send) {
                task.cycles =
                    send_bytes(node, settings_.rates) / design.topology->link().flit_bytes +
                    static_cast<double>(
                        flit_times.between(cores[index(node.rank)], cores[node.peer.value_or(0)]));
            }
        }
    }

    void add_call_tasks() {
        // Each node needs at most a transfer of its own, or the two that join a call's.
        std::uint64_t transfers = 2 * nodes_.size();
        std::uint64_t moves = 0;
        for (const Call& call : program_.calls) {
            settings_.job.request.progress(parts_.size(), program_.calls.size());
            const BuiltCall& built = builder_.build(call);
            const Schedule& part = *parts_.emplace_back(&built.generated.schedule);
            tasks_.push_back({built.cycles, unit_of(call), nodes_[call.nodes.front()].id});
            ++result_.algorithms[part.algorithm];
            transfers += part.transfers.size();
            for (const Transfer& transfer : part.transfers) {
                moves += chunks_moved(part, transfer);
            }
            require_room(transfers, moves);
        }
    }

    void require_room(std::uint64_t transfers, std::uint64_t moves) const {
        if (transfers > kMaxTransfers || moves > kMaxChunkMoves) {
            refuse(
                "{}: the first {} of the set's {} collectives pass the limit of {} transfers or "
                "of {} chunks moved. Trace fewer steps or layers, or set a traffic.algorithm "
                "with fewer messages, such as tree",
                program_.set.files.front(), parts_.size(), program_.calls.size(), kMaxTransfers,
                kMaxChunkMoves);
        }
    }

    void write(const std::vector<WaitNode>& order) {
        std::vector<std::optional<WaitNode>> last_served(2 * std::size_t{program_.set.ranks()} +
                                                         program_.groups.size());
        for (const WaitNode vertex : order) {
            const Task& task = tasks_[vertex];
            const std::optional<WaitNode> previous =
                task.unit == kNoIndex ? std::nullopt
                                      : std::exchange(last_served[task.unit], vertex);
            if (vertex >= nodes_.size()) {
                write_call(vertex, previous);
            } else if (nodes_[vertex].type == NodeType::send) {
                writer_.write_send(vertex, static_cast<std::uint64_t>(
                                               send_bytes(nodes_[vertex], settings_.rates)));
            } else if (!in_call_[vertex]) {
                writer_.write_busy(vertex, static_cast<Cycle>(task.cycles), previous);
            }
        }
    }

    void write_call(WaitNode vertex, std::optional<WaitNode> previous) {
        const std::size_t number = vertex - nodes_.size();
        writer_.write_call(program_.calls[number], *parts_[number],
                           previous ? &program_.calls[*previous - nodes_.size()] : nullptr);
        for (const NodeIndex at : program_.calls[number].nodes) {
            in_call_[at] = true;
        }
    }

    void take_over_from_calls() {
        Schedule& schedule = result_.schedule;
        schedule.sync = settings_.job.sync.value_or(Sync::dataflow);
        if (result_.algorithms.size() == 1) {
            const Schedule& part = *parts_.front();
            schedule.algorithm = part.algorithm;
            schedule.ordering = part.ordering;
            schedule.sync = part.sync;
            schedule.conflict_free =
                part.conflict_free && part.transfers.size() == schedule.transfers.size();
        }
    }

    const Program& program_;
    const std::vector<Node>& nodes_;
    const Settings& settings_;
    CallBuilder builder_;
    Translation result_;
    ScheduleWriter writer_;
    /// By vertex of the wait graph.
    std::vector<Task> tasks_;
    /// By call.
    std::vector<const Schedule*> parts_;
    /// By node: whether it has been written with its call.
    std::vector<bool> in_call_ = std::vector<bool>(nodes_.size());
};

}  // namespace

Translation translate(const Program& program, Settings settings) {
    const Lists followers = wait_graph(program);
    require_amounts_fit(program, settings.rates, settings.job.request.topology().link().flit_bytes);
    settings.job.request.searches =
        std::make_shared<Request::Searches>(program.groups.size(), program.calls.size());
    settle_mapping(program, settings);
    return Translator(program, settings).run(followers);
}

}  // namespace cubenoc::chakra
