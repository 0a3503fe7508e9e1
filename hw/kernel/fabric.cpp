#include <cubenoc/fabric.hpp>

#include <utility>

#include "hw/base/require.hpp"
#include "hw/design/limits.hpp"
#include "hw/design/transit.hpp"
#include "hw/kernel/link_settling.hpp"
#include "hw/kernel/model_datapath.hpp"
#include "hw/vector/vector_datapath.hpp"

namespace cubenoc {

struct Fabric::State {
    State(Design of, unsigned thread_count)
        : design(std::move(of)),
          threads(thread_count),
          terminals(design),
          transit_cycles(design.trees ? longest_transit(design) : 0) {
        if (VectorDatapath::covers(design, terminals.sites())) {
            datapath = std::make_unique<VectorDatapath>(
                design, terminals, threads, [this]() -> Datapath& { return use_plain_kernel(); });
        } else {
            use_plain_kernel();
        }
    }

    Datapath& use_plain_kernel() {
        retired =
            std::exchange(datapath, std::make_unique<ModelDatapath>(design, terminals, threads));
        return *datapath;
    }

    /// Waking brings `now` up to date.
    void prepare_to_send() {
        if (wake) {
            wake();
        }
        resting = false;
        moved_at = now;
    }

    /// Where all flits wait for members that have not sent yet, cycles change nothing once the
    /// queues before the joins have filled.
    void note_rest() {
        const std::uint64_t count =
            terminals.injected_flits() + terminals.delivered_flits() + datapath->switched_flits();
        const TreeMessages& on_trees = terminals.on_trees();
        const bool waits = on_trees.awaiting_members() == terminals.messages_in_flight() &&
                           !(on_trees.has_multicasts() && terminals.can_stall());
        if (std::exchange(moves, count) != count || !waits) {
            moved_at = now;
        }
        resting = now - moved_at > transit_cycles;
    }

    Design design;
    unsigned threads;
    Terminals terminals;
    std::unique_ptr<Datapath> datapath;
    /// The vector kernel, once it has made way for the plain one. Its callers may still hold it.
    std::unique_ptr<Datapath> retired;
    LinkSettling settling{design};
    Cycle transit_cycles;
    /// While messages are on trees: the flits' moves so far, and the cycle of the last.
    std::uint64_t moves = 0;
    Cycle moved_at = 0;
    bool resting = false;
    std::function<void()> wake;
    Cycle now = 0;
    bool stopping = false;
};

Fabric::Fabric(Design design, unsigned threads) {
    validate(design);
    require_range("the number of threads", threads, 1, kMaxThreads);
    state_ = std::make_unique<State>(std::move(design), threads);
}

Fabric::~Fabric() = default;

const Design& Fabric::design() const { return state_->design; }
unsigned Fabric::threads() const { return state_->threads; }
void Fabric::attach(Observer& observer) { state_->terminals.attach_monitor(observer); }
void Fabric::attach_owner(Observer& owner) { state_->terminals.attach_owner(owner); }
void Fabric::detach(Observer& observer) { state_->terminals.detach(observer); }
void Fabric::stall_sinks(SinkStall stall) { state_->terminals.stall_sinks(std::move(stall)); }
void Fabric::on_wake(std::function<void()> wake) { state_->wake = std::move(wake); }

void Fabric::send(const Message& message) {
    state_->prepare_to_send();
    state_->terminals.send(message, nullptr, state_->now);
}

MessageSlot Fabric::send_as(Observer& owner, const Message& message) {
    state_->prepare_to_send();
    return state_->terminals.send(message, &owner, state_->now);
}

std::vector<MessageSlot> Fabric::multicast(Observer& owner, const Message& message,
                                           std::span<const CoreId> destinations) {
    state_->prepare_to_send();
    return state_->terminals.multicast(message, destinations, &owner, state_->now);
}

Cycle Fabric::now() const { return state_->now; }

Cycle Fabric::step() {
    State& state = *state_;
    state.datapath->arrive(state.now);
    const Cycle wanted = state.terminals.run_observers(state.now);
    state.datapath->advance(state.now);
    state.terminals.report_injected(state.now);
    state.settling.step(state.terminals.messages_in_flight() > 0);
    if (state.terminals.on_trees().in_flight() > 0) [[unlikely]] {
        state.note_rest();
    }
    ++state.now;
    if (std::exchange(state.stopping, false)) {
        return kNever;
    }
    return idle() ? std::max(wanted, state.now) : state.now;
}

void Fabric::skip_to(Cycle cycle) {
    if (cycle > state_->now && !idle()) {
        throw std::logic_error("cycles cannot be skipped while flits or credits are under way");
    }
    state_->now = std::max(state_->now, cycle);
}

void Fabric::run() {
    for (Cycle next = step(); next != kNever; next = step()) {
        skip_to(next);
    }
}

void Fabric::stop() { state_->stopping = true; }

void Fabric::reset() {
    state_->terminals.reset();
    state_->datapath->reset();
    state_->settling.reset();
    state_->now = 0;
    state_->stopping = state_->resting = false;
}

std::uint64_t Fabric::messages_in_flight() const { return state_->terminals.messages_in_flight(); }

std::uint64_t Fabric::messages_awaiting_members() const {
    return state_->terminals.on_trees().awaiting_members();
}

// No pin shows a flit that is in a router's adder.
bool Fabric::idle() const {
    if (state_->terminals.on_trees().in_flight() > 0) [[unlikely]] {
        return state_->resting;
    }
    return state_->datapath->idle() && state_->terminals.queues().sending().empty() &&
           state_->settling.settled();
}

FlitCounts Fabric::flits() const {
    return {state_->terminals.injected_flits(), state_->terminals.delivered_flits(),
            state_->datapath->switched_flits()};
}

PortCounters Fabric::counters(PortId port) const {
    const Topology& topology = *state_->design.topology;
    require_range("a router's number", index(port.router), 0, topology.routers() - 1);
    require_range("a port's number", port.port, 0, topology.ports(port.router) - 1);
    return state_->datapath->counters(port, state_->now);
}

std::vector<WaitingVc> Fabric::waiting_vcs() const { return state_->datapath->waiting_vcs(); }
std::uint64_t Fabric::credits_out() const { return state_->datapath->credits_out(); }
double Fabric::mobility() const { return state_->datapath->mobility(); }

Datapath& Fabric::datapath() { return *state_->datapath; }

void Fabric::replace_datapath(std::unique_ptr<Datapath> datapath) {
    state_->datapath->require_replaceable();
    state_->datapath = std::move(datapath);
}

}  // namespace cubenoc
