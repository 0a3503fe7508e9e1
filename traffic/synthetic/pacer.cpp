#include "traffic/synthetic/pacer.hpp"

#include <algorithm>
#include <utility>

#include "traffic/synthetic/streams.hpp"

namespace cubenoc {

void Pacer::start(Cycle begin, Cycle end) {
    states_.clear();
    states_.reserve(sources_.size());
    for (std::uint32_t source = 0; source < sources_.size(); ++source) {
        InjectionParameters injection = sources_[source].injection;
        injection.end = std::min(injection.end, end);
        const InjectionProcess process(injection);
        states_.push_back(
            {.times = process.start(random_stream(seed_, Stream::kTimes, source), begin),
             .process = process});
        book(source, begin);
    }
}

void Pacer::book(std::uint32_t source, Cycle earliest) {
    const Cycle due = states_[source].times.next;
    if (due >= end_) {
        return;
    }
    if (due <= earliest) {
        ready_.push_back(source);
    } else {
        states_[source].follower = std::exchange(calendar_[due % kCalendarCycles], source);
        ++booked_;
    }
}

void Pacer::turn_page(Cycle now) {
    std::uint32_t source = std::exchange(calendar_[now % kCalendarCycles], kNoSource);
    while (source != kNoSource) {
        const std::uint32_t follower = states_[source].follower;
        --booked_;
        book(source, now);
        source = follower;
    }
    if (end_ != kNever) {
        // A source that was released in the last cycle did not yet know of the end.
        std::erase_if(ready_, [&](std::uint32_t one) { return states_[one].times.next >= end_; });
    }
}

void Pacer::sort_ready() { std::ranges::sort(ready_); }

Cycle Pacer::next_cycle(Cycle now) const {
    if (booked_ == 0) {
        return kNever;
    }
    Cycle next = now + 1;
    while (calendar_[next % kCalendarCycles] == kNoSource) {
        ++next;
    }
    return next;
}

std::uint64_t Pacer::created_before(std::uint32_t source, Cycle cycle) const {
    if (states_.empty()) {
        return 0;
    }
    InjectionState ahead = states_[source].times;
    while (ahead.next < cycle) {
        states_[source].process.advance(ahead);
    }
    return ahead.count;
}

}  // namespace cubenoc
