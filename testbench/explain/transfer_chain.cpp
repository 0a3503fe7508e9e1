#include "testbench/explain/transfer_chain.hpp"

#include <algorithm>

#include "testbench/explain/ways.hpp"
#include "traffic/schedule/history.hpp"

namespace cubenoc {
namespace {

/// One playing of a schedule, seen from its end.
class Retrace {
public:
    Retrace(const FiniteWorkload& workload, const Player& player, Cycle origin)
        : plan_(workload.plan),
          starts_follow_compute_(workload.training.has_value()),
          times_(player.times()),
          history_(player.history()),
          origin_(origin) {}

    /// The last first.
    std::vector<Leg> legs() const {
        std::vector<Leg> legs;
        for (std::optional<TransferId> id = history_.last(); id;) {
            const TransferId sender = sender_of(*id);
            const std::optional<TransferId> before = history_.passage(sender).released_by;
            const Cycle ready = before ? times_[*before].done : 0;
            const Cycle allowed = plan_.schedule().transfers[sender].cycle;
            const bool held = allowed > ready;
            legs.push_back(leg_of(sender, *id,
                                  !held                    ? ready
                                  : starts_follow_compute_ ? 0
                                                           : allowed));
            if (held && !starts_follow_compute_) {
                legs.push_back(idle_leg(origin_, origin_ + allowed));
            }
            id = held ? std::nullopt : before;
        }
        return legs;
    }

private:
    /// A sum on a tree waits for the part that reaches the root last.
    TransferId sender_of(TransferId id) const {
        const std::span<const TransferId> parts = history_.sum_of(id);
        if (parts.empty()) {
            return id;
        }
        const TreeWays tree(plan_.design(), plan_.tree(id));
        return std::ranges::max(parts, {}, [&](TransferId part) {
            return times_[part].sent + tree.cycles_to_root(history_.message(part).source);
        });
    }

    /// The two transfers differ only in a sum. Its delay begins in the cycle `from`.
    Leg leg_of(TransferId sender, TransferId completed, Cycle from) const {
        const Transfer& transfer = plan_.schedule().transfers[sender];
        const auto [start, sent, unused] = times_[sender];
        const Cycle done = times_[completed].done;
        Leg leg{.message = history_.message(sender),
                .crosses = is_message(transfer),
                .transfer = sender,
                .step = transfer.step,
                .whole = {origin_ + from, origin_ + done}};
        leg.delay(Cause::compute) = start - from;
        Cycle arrived = start;
        if (leg.crosses) {
            const Passage& passage = history_.passage(completed);
            const Cycle launched = sent + plan_.schedule().costs.start_cycles;
            const Cycle seen = history_.passage(sender).head_injected;
            arrived = passage.arrived;
            const Cycle head = seen == kNever ? launched : std::clamp(seen, launched, arrived);
            leg.message.destination = passage.receiver;
            leg.delay(Cause::message_start) = launched - sent;
            leg.waiting = {origin_ + start, origin_ + head};
            leg.wait_cycles = sent - start + head - launched;
            leg.crossing = {origin_ + head, origin_ + arrived};
            leg.crossing_cycles = arrived - head;
        }
        leg.delay(Cause::reduction) = done - arrived;
        return leg;
    }

    const Plan& plan_;
    /// A training step gives each bucket the cycle in which the compute has filled it.
    bool starts_follow_compute_;
    const std::vector<TransferTimes>& times_;
    const Player::History& history_;
    Cycle origin_;
};

}  // namespace

std::vector<Leg> transfer_chain(const FiniteWorkload& workload, const Player& player,
                                Cycle origin) {
    std::vector<Leg> legs = Retrace(workload, player, origin).legs();
    std::ranges::reverse(legs);
    return legs;
}

}  // namespace cubenoc
