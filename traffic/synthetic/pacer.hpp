// When each source may send. A source creates work by its injection process, and has a limit on the
// work that is under way. Its backlog is not stored: the next creation is drawn when there is room.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "traffic/synthetic/injection.hpp"

namespace cubenoc {

/// A core or, among steady flows, one flow of a core.
struct Source {
    CoreId core{};
    /// Of each packet, or of the data of each request to a memory.
    std::uint32_t flits = 0;
    InjectionParameters injection;
    /// Only a flow has one.
    std::optional<CoreId> destination;
};

/// Sources are numbered by their place in the list.
class Pacer {
public:
    /// `sources` must outlive it. Each may have `window` sendings that have not been released.
    Pacer(std::span<const Source> sources, std::uint32_t window, std::uint64_t seed)
        : sources_(sources), window_(window), seed_(seed) {
        calendar_.fill(kNoSource);
    }

    std::span<const Source> sources() const { return sources_; }

    /// The sources create from `begin` up to `end`. It may be called again once all is released.
    void start(Cycle begin, Cycle end = Geometric::kForever);
    bool started() const { return !states_.empty(); }
    /// Nothing is created from this cycle on, but the backlog is still sent.
    void stop_creating(Cycle end) { end_ = end; }
    /// Nothing more is sent.
    void halt() { halted_ = true; }
    bool halted() const { return halted_; }

    /// Call it first in each cycle that `next_cycle` names. True if a source can send.
    bool wake(Cycle now) {
        if (calendar_[now % kCalendarCycles] != kNoSource || end_ != kNever) {
            turn_page(now);
        }
        return !ready_.empty();
    }
    /// Sources that became ready in one cycle are otherwise served in no promised order.
    void sort_ready();
    /// Calls `send(source, number, created)` for all that is due and has room.
    template <class Send>
    void serve(Cycle now, const Send& send) {
        // A source that is served is next due after `now`, so it does not come back into this list.
        for (const std::uint32_t source : ready_) {
            State& state = states_[source];
            do {
                send(source, state.times.count, state.times.next);
                state.process.advance(state.times);
            } while (++state.under_way < window_ && state.times.next <= now &&
                     state.times.next < end_);
            if (state.under_way < window_) {
                book(source, now);
            }
        }
        ready_.clear();
    }
    /// Makes room for one more sending, from the cycle `earliest` on.
    void release(std::uint32_t source, Cycle earliest) {
        if (states_[source].under_way-- == window_) {
            book(source, earliest);
        }
    }
    /// The next cycle in which a source with room may be due.
    Cycle next_cycle(Cycle now) const;

    /// What a source has created before `cycle`, which is no earlier than any that it has sent. It
    /// takes time in proportion to the backlog.
    std::uint64_t created_before(std::uint32_t source, Cycle cycle) const;
    std::uint64_t released(std::uint32_t source) const {
        return states_.empty() ? 0 : states_[source].times.count - states_[source].under_way;
    }

private:
    static constexpr std::uint32_t kNoSource = ~std::uint32_t{0};
    static constexpr std::size_t kCalendarCycles = 1024;

    struct State {
        InjectionState times;
        std::uint32_t under_way = 0;
        /// The next source on the same page of the calendar.
        std::uint32_t follower = kNoSource;
        InjectionProcess process;
    };

    void turn_page(Cycle now);
    void book(std::uint32_t source, Cycle earliest);

    std::span<const Source> sources_;
    std::uint32_t window_;
    std::uint64_t seed_;
    Cycle end_ = kNever;
    bool halted_ = false;
    /// By source; empty before the start.
    std::vector<State> states_;
    /// Page `cycle % kCalendarCycles` lists the sources with room that are next due then, or whole
    /// turns of the calendar later.
    std::array<std::uint32_t, kCalendarCycles> calendar_{};
    std::uint32_t booked_ = 0;
    /// Sources that have room and are due.
    std::vector<std::uint32_t> ready_;
};

}  // namespace cubenoc
