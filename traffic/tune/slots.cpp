#include "traffic/tune/slots.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "hw/base/arithmetic.hpp"
#include "traffic/schedule/outlets.hpp"

namespace cubenoc {
namespace {

/// When one channel is taken.
class Reservations {
public:
    /// The first cycle, from `from` on, that begins `cycles` free ones.
    Cycle first_free(Cycle from, Cycle cycles) const {
        auto next = busy_.upper_bound(from);
        if (next != busy_.begin()) {
            from = std::max(from, std::prev(next)->second);
        }
        for (; next != busy_.end() && next->first < from + cycles; ++next) {
            from = next->second;
        }
        return from;
    }

    /// Gaps shorter than `useful_cycles` are closed, which keeps later searches short.
    void reserve(Cycle from, Cycle cycles, Cycle useful_cycles) {
        auto own = busy_.emplace(from, from + cycles).first;
        if (own != busy_.begin() && from - std::prev(own)->second < useful_cycles) {
            own = std::prev(busy_.erase(own));
            own->second = from + cycles;
        }
        const auto next = std::next(own);
        if (next != busy_.end() && next->first - own->second < useful_cycles) {
            own->second = next->second;
            busy_.erase(next);
        }
    }

private:
    /// From the first cycle to the one after the last.
    std::map<Cycle, Cycle> busy_;
};

/// By transfer; the lowest goes first.
using Priorities = std::vector<std::int64_t>;

class SlotPlacer {
public:
    SlotPlacer(const Plan& plan, const std::vector<TimedPath>& ways, const Priorities& priority,
               Cycle guard_cycles)
        : plan_(plan),
          schedule_(plan.schedule()),
          graph_(plan.parts().flow.graph),
          ways_(ways),
          priority_(priority),
          guard_cycles_(guard_cycles),
          channels_(2 * std::size_t{plan.design().topology->channels()}),
          waits_(graph_.waits),
          ready_at_(waits_.size()),
          last_placed_(schedule_.ranks),
          reducer_free_(schedule_.ranks) {
        for (const TimedPath& way : ways) {
            shortest_flits_ = std::min(shortest_flits_, way.legs.empty() ? kNever : way.flits);
        }
    }

    Slots place_all(const std::function<bool()>& stop) {
        Slots slots{Delays(ways_.size()), std::vector<Cycle>(ways_.size())};
        // As in the player, each node has one more wait, which is taken away to begin with.
        for (std::uint32_t& waits : waits_) {
            ++waits;
        }
        for (WaitNode node = 0; node < waits_.size(); ++node) {
            release(node, 0);
        }
        std::uint32_t step = 0;
        Cycle step_start = 0;
        while (!queue_.empty() && !stop()) {
            const auto [barrier_step, released, priority, id] = queue_.top();
            queue_.pop();
            if (std::exchange(step, barrier_step) != barrier_step) {
                step_start = slots.cycles;
            }
            const Transfer& transfer = schedule_.transfers[id];
            const Cycle ready = std::max(released, step_start + transfer.delay_cycles);
            const TimedPath& way = ways_[id];
            const Cycle start = place(transfer.src, way, ready);
            slots.delays[id] = start - ready;
            const Cycle done = reduced(id, start + way.cycles);
            slots.done[id] = done;
            slots.cycles = std::max(slots.cycles, done);
            for (const WaitNode follower : graph_.followers[id]) {
                release(follower, done);
            }
        }
        return slots;
    }

private:
    /// In the order of placement: the step if there are barriers, when it is ready, its priority.
    using Waiting = std::tuple<std::uint32_t, Cycle, std::int64_t, TransferId>;
    struct Placed {
        const TimedPath* way = nullptr;
        Cycle ready = 0;
        Cycle start = 0;
    };

    void release(WaitNode first, Cycle now) {
        released_.emplace_back(first, now);
        while (!released_.empty()) {
            const auto [node, cycle] = released_.back();
            released_.pop_back();
            ready_at_[node] = std::max(ready_at_[node], cycle);
            if (--waits_[node] > 0) {
                continue;
            }
            if (node < schedule_.transfers.size()) {
                const Transfer& transfer = schedule_.transfers[node];
                queue_.push({schedule_.sync == Sync::barrier ? transfer.step : 0,
                             std::max(ready_at_[node], transfer.cycle) + transfer.delay_cycles,
                             priority_[node], node});
                continue;
            }
            for (const WaitNode follower : graph_.followers[node]) {
                released_.emplace_back(follower, ready_at_[node]);
            }
        }
    }

    Cycle held_cycles(const TimedPath& way, const Leg& leg) const {
        const bool injection = &leg == way.legs.data();
        return way.flits + guard_cycles_ + (injection ? schedule_.costs.start_cycles : 0);
    }

    /// The earliest start that one leg allows, and the channel that allows it.
    std::pair<Cycle, std::uint32_t> earliest(const TimedPath& way, const Leg& leg,
                                             Cycle from) const {
        std::pair<Cycle, std::uint32_t> best{kNever, 0};
        for (std::uint32_t channel = leg.channel; channel < leg.channel + leg.choices; ++channel) {
            const Cycle free =
                channels_[channel].first_free(from + leg.offset_cycles, held_cycles(way, leg));
            best = std::min(best, {free - leg.offset_cycles, channel});
        }
        return best;
    }

    Cycle place(Rank source, const TimedPath& way, Cycle ready) {
        // What was too full for the same message a moment ago is still too full.
        Placed& last = last_placed_[index(source)];
        const bool repeats =
            last.way != nullptr && last.way->legs == way.legs && last.way->flits == way.flits;
        Cycle start = repeats && last.ready <= ready ? std::max(ready, last.start) : ready;
        for (Cycle tried = kNever; std::exchange(tried, start) != start;) {
            for (const Leg& leg : way.legs) {
                start = earliest(way, leg, start).first;
            }
        }
        for (const Leg& leg : way.legs) {
            // Only a path that crosses a channel twice can find it taken now, by itself.
            const auto [free, channel] = earliest(way, leg, start);
            channels_[channel].reserve(free + leg.offset_cycles, held_cycles(way, leg),
                                       shortest_flits_ + guard_cycles_);
        }
        last = {&way, ready, start};
        return start;
    }

    Cycle reduced(TransferId id, Cycle arrival) {
        const Transfer& transfer = schedule_.transfers[id];
        const std::uint32_t rate = schedule_.costs.reduce_bytes_per_cycle;
        if (transfer.op != Op::reduce || rate == 0) {
            return arrival;
        }
        Cycle& free = reducer_free_[index(transfer.dst)];
        return free = std::max(free, arrival) + ceil_div(plan_.bytes(id), rate);
    }

    const Plan& plan_;
    const Schedule& schedule_;
    const WaitGraph& graph_;
    const std::vector<TimedPath>& ways_;
    const Priorities& priority_;
    Cycle guard_cycles_;
    std::vector<Reservations> channels_;
    Cycle shortest_flits_ = kNever;
    /// By node.
    std::vector<std::uint32_t> waits_;
    std::vector<Cycle> ready_at_;
    /// By rank.
    std::vector<Placed> last_placed_;
    std::vector<Cycle> reducer_free_;
    LeastFirst<Waiting> queue_;
    std::vector<std::pair<WaitNode, Cycle>> released_;
};

std::vector<std::int64_t> channel_loads(const std::vector<TimedPath>& ways) {
    std::vector<std::int64_t> load;
    for (const TimedPath& way : ways) {
        for (const Leg& leg : way.legs) {
            load.resize(std::max<std::size_t>(load.size(), leg.channel + 1));
            load[leg.channel] += static_cast<std::int64_t>(way.flits);
        }
    }
    return load;
}

/// Replaces each key by its position among all; equal keys keep the order of the schedule.
void to_positions(Priorities& keys) {
    std::vector<TransferId> order(keys.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, {}, [&](TransferId id) { return keys[id]; });
    for (std::uint32_t position = 0; position < order.size(); ++position) {
        keys[order[position]] = position;
    }
}

Priorities first_priorities(const Schedule& schedule, const std::vector<TimedPath>& ways,
                            SlotOrder order) {
    constexpr std::int64_t kLongerThanAnyPath = 1 << 16;
    const std::vector<std::int64_t> load = channel_loads(ways);
    std::vector<std::int64_t> sent(schedule.ranks);
    Priorities keys(ways.size());
    for (TransferId id = 0; id < ways.size() && order != SlotOrder::listed; ++id) {
        std::int64_t first_key = 0;
        if (order == SlotOrder::rounds) {
            first_key = sent[index(schedule.transfers[id].src)]++;
        } else if (order == SlotOrder::busiest) {
            for (const Leg& leg : ways[id].legs) {
                first_key = std::min(first_key, -load[leg.channel]);
            }
        }
        keys[id] = first_key * kLongerThanAnyPath - std::ssize(ways[id].legs);
    }
    to_positions(keys);
    return keys;
}

/// Moves the transfers that ended in the last part of the run up the order.
Priorities promote_the_late(Priorities keys, const Slots& slots, Random& random) {
    constexpr double kLatestShare = 0.1;
    const double late = static_cast<double>(slots.cycles) * (1 - kLatestShare * random.unit());
    const std::int64_t leap = 1 + random.below(static_cast<std::uint32_t>(keys.size()));
    for (TransferId id = 0; id < keys.size(); ++id) {
        keys[id] -= static_cast<double>(slots.done[id]) >= late ? leap : 0;
    }
    to_positions(keys);
    return keys;
}

}  // namespace

Slots place_in_slots(const Plan& plan, const std::vector<TimedPath>& ways, SlotRule rule,
                     const std::function<bool()>& stop) {
    Priorities best_keys = first_priorities(plan.schedule(), ways, rule.order);
    Slots best = SlotPlacer(plan, ways, best_keys, rule.guard_cycles).place_all(stop);
    Random random(rule.guard_cycles, static_cast<std::uint64_t>(rule.order));
    for (std::uint32_t pass = 1; pass < rule.passes && !stop(); ++pass) {
        Priorities keys = promote_the_late(best_keys, best, random);
        Slots slots = SlotPlacer(plan, ways, keys, rule.guard_cycles).place_all(stop);
        if (slots.cycles <= best.cycles && !stop()) {
            best = std::move(slots);
            best_keys = std::move(keys);
        }
    }
    return best;
}

}  // namespace cubenoc
