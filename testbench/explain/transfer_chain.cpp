#include "testbench/explain/transfer_chain.hpp"

#include <algorithm>

#include "testbench/explain/ways.hpp"
#include "traffic/schedule/history.hpp"

namespace cubenoc {
namespace {

constexpr std::size_t kSeparateLegs = 1U << 17U;

/// One playing of a schedule, seen from its end.
class Retrace {
public:
    Retrace(const Plan& plan, const Player& player, Cycle origin)
        : plan_(plan), times_(player.times()), history_(player.history()), origin_(origin) {}

    /// The last first.
    Chain legs() const {
        Chain legs;
        for (std::optional<TransferId> id = history_.last(); id;) {
            const TransferId sender = sender_of(*id);
            const std::optional<TransferId> before = history_.passage(sender).released_by;
            const Cycle ready = before ? times_[*before].done : 0;
            const Cycle allowed = plan_.schedule().transfers[sender].cycle;
            legs.push_back(leg_of(sender, *id, std::max(ready, allowed)));
            if (allowed > ready) {
                legs.push_back(idle_leg(origin_, origin_ + allowed));
                break;
            }
            id = before;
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
    const std::vector<TransferTimes>& times_;
    const Player::History& history_;
    Cycle origin_;
};

void join(Leg& earlier, const Leg& later) {
    ++earlier.count;
    earlier.whole.end = later.whole.end;
    earlier.waiting.end = later.waiting.end;
    earlier.crossing.end = later.crossing.end;
    std::ranges::transform(earlier.delays, later.delays, earlier.delays.begin(), std::plus());
    earlier.wait_cycles += later.wait_cycles;
    earlier.crossing_cycles += later.crossing_cycles;
}

}  // namespace

void TransferChain::append(const Plan& plan, const Player& player, Cycle origin) {
    Chain backwards = Retrace(plan, player, origin).legs();
    std::for_each(backwards.rbegin(), backwards.rend(), [&](Leg& leg) {
        leg.repeat = repeats_;
        add(leg);
    });
    ++repeats_;
}

void TransferChain::add(const Leg& leg) {
    if (repeats_ > 0 && legs_.size() >= kSeparateLegs) {
        const auto [place, fresh] =
            joined_.emplace(leg.transfer.value_or(kMaxTransfers), legs_.size());
        if (!fresh) {
            return join(legs_[place->second], leg);
        }
    }
    legs_.push_back(leg);
}

}  // namespace cubenoc
