#include "traffic/chakra/start_order.hpp"

#include <unordered_map>

#include "traffic/chakra/graph.hpp"
#include "traffic/schedule/outlets.hpp"

namespace cubenoc::chakra {
namespace {

[[noreturn]] void refuse_deadlock(const TraceSet& set, std::vector<WaitNode> cycle) {
    std::erase_if(cycle, [&](WaitNode vertex) { return vertex >= set.nodes.size(); });
    const auto words = [&](NodeIndex at) {
        return fmt::format("{} of rank {}", node_words(set.nodes[at]), set.nodes[at].rank);
    };
    refuse(
        "{}: dependency cycle between ranks: {}. The ranks would wait for each other for ever; "
        "check the order of their collectives, sends and receives",
        set.files[index(set.nodes[cycle.front()].rank)], cycle_words(cycle, words));
}

/// Plays the tasks with their estimated times. A unit never idles while a task is ready for it.
class ListScheduler {
public:
    ListScheduler(const Lists& followers, std::span<const Task> tasks)
        : followers_(followers), tasks_(tasks), waits_(count_waits(followers)) {}

    std::vector<WaitNode> run() {
        for (WaitNode vertex = 0; vertex < waits_.size(); ++vertex) {
            if (waits_[vertex] == 0) {
                make_ready(vertex);
            }
        }
        while (!ends_.empty() || !changed_.empty()) {
            now_ = changed_.empty() ? ends_.top().first : now_;
            while (!ends_.empty() && ends_.top().first <= now_) {
                const WaitNode vertex = ends_.top().second;
                ends_.pop();
                end(vertex);
            }
            serve_units();
        }
        return std::move(order_);
    }

private:
    struct Unit {
        LeastFirst<std::pair<std::uint64_t, WaitNode>> ready;
        bool busy = false;
    };

    void make_ready(WaitNode vertex) {
        const Task& task = tasks_[vertex];
        if (task.unit == kNoIndex) {
            begin(vertex);
            return;
        }
        units_[task.unit].ready.emplace(task.priority, vertex);
        changed_.push_back(task.unit);
    }

    void begin(WaitNode vertex) {
        order_.push_back(vertex);
        ends_.emplace(now_ + tasks_[vertex].cycles, vertex);
    }

    void end(WaitNode vertex) {
        if (const std::uint32_t unit = tasks_[vertex].unit; unit != kNoIndex) {
            units_[unit].busy = false;
            changed_.push_back(unit);
        }
        for (const WaitNode later : followers_[vertex]) {
            if (--waits_[later] == 0) {
                make_ready(later);
            }
        }
    }

    void serve_units() {
        for (const std::uint32_t number : std::exchange(changed_, {})) {
            Unit& unit = units_[number];
            if (!unit.busy && !unit.ready.empty()) {
                unit.busy = true;
                begin(unit.ready.top().second);
                unit.ready.pop();
            }
        }
    }

    const Lists& followers_;
    std::span<const Task> tasks_;
    std::vector<std::uint32_t> waits_;
    std::unordered_map<std::uint32_t, Unit> units_;
    /// Units that have gained a task, or become idle, since they were last served.
    std::vector<std::uint32_t> changed_;
    LeastFirst<std::pair<double, WaitNode>> ends_;
    double now_ = 0;
    std::vector<WaitNode> order_;
};

}  // namespace

Lists wait_graph(const Program& program) {
    const std::vector<Node>& nodes = program.set.nodes;
    // The vertex that takes over a node's dependencies.
    std::vector<WaitNode> waiter(nodes.size());
    std::iota(waiter.begin(), waiter.end(), 0);
    for (std::size_t call = 0; call < program.calls.size(); ++call) {
        for (const NodeIndex at : program.calls[call].nodes) {
            waiter[at] = static_cast<WaitNode>(nodes.size() + call);
        }
    }
    Lists followers(nodes.size() + program.calls.size(), [&](const auto& emit) {
        for (NodeIndex at = 0; at < nodes.size(); ++at) {
            for (const NodeIndex earlier : nodes[at].after) {
                emit(earlier, waiter[at]);
            }
            if (waiter[at] != at) {
                emit(waiter[at], at);
            }
        }
    });
    if (SortedGraph graph = sort_graph(followers); !graph.cycle.empty()) {
        refuse_deadlock(program.set, std::move(graph.cycle));
    }
    return followers;
}

std::vector<WaitNode> start_order(const Lists& followers, std::span<const Task> tasks) {
    return ListScheduler(followers, tasks).run();
}

}  // namespace cubenoc::chakra
