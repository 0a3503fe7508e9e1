#include "rtl/checks/credit_use.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/words.hpp"

namespace cubenoc {
namespace {

constexpr unsigned kLateFlitsToReport = 32;
/// What a flit or a credit may take within a router, beyond the router's pipeline.
constexpr Cycle kSlackCycles = 3;

}  // namespace

CreditUse::CreditUse(const RouterParameters& router, const FlitTracker& tracker)
    : tracker_(&tracker),
      stages_(router.stages),
      credit_cycles_(router.credit_cycles),
      outputs_(tracker.outputs().size(),
               {.credits = router.buffer_flits, .fewest_ever = router.buffer_flits}),
      sent_at_(tracker.instance().ports.size(), kNever) {}

void CreditUse::receive(Cycle now, unsigned output) {
    OutputVc& vc = outputs_[output];
    vc.relieved_at = vc.credits == 0 ? now : vc.relieved_at;
    ++vc.credits;
    ++vc.fresh;
    fresh_.emplace_back(now, output);
}

std::optional<CreditUse::Finding> CreditUse::spend(Cycle now, unsigned output,
                                                   std::optional<Cycle> since) {
    OutputVc& vc = outputs_[output];
    if (--vc.credits < vc.fewest) {
        vc.suspect(now);
    }
    vc.fewest_ever = std::min(vc.fewest_ever, vc.credits);
    if (const Cycle last = std::exchange(sent_at_[output / tracker_->vcs()], now); last != kNever) {
        pace_cycles_ = std::min(pace_cycles_, now - last);
    }
    if (const Cycle relieved = std::exchange(vc.relieved_at, kNever); relieved != kNever) {
        answer_cycles_ = std::min(answer_cycles_, now - relieved);
    }
    if (since) {
        transit_cycles_ = std::min(transit_cycles_, now - *since);
    }
    if (!std::exchange(vc.hesitating, false) || vc.fewest == 0 ||
        ++vc.late_flits != kLateFlitsToReport) {
        return std::nullopt;
    }
    const bool has_stopped = vc.fewest > vc.fewest_ever;
    return Finding{
        output, has_stopped,
        fmt::format("the router {} its last {}. Since cycle {}, {} flits have waited here for a "
                    "further credit. {}",
                    has_stopped ? "has stopped using" : "has never used",
                    counted(vc.fewest, "credit"), vc.suspected_since, vc.late_flits,
                    has_stopped
                        ? "It has forgotten credits that it received"
                        : "It counts fewer than router.buffer_flits, or has forgotten some")};
}

void CreditUse::watch(Cycle now) {
    const Cycle pipeline =
        std::max<Cycle>(stages_, transit_cycles_ == kNever ? 0 : transit_cycles_) + kSlackCycles;
    const Cycle fresh_cycles =
        answer_cycles_ == kNever ? credit_cycles_ + pipeline : answer_cycles_ + kSlackCycles;
    for (; !fresh_.empty() && fresh_.front().first + fresh_cycles <= now; fresh_.pop_front()) {
        --outputs_[fresh_.front().second].fresh;
    }
    if (std::ranges::count(sent_at_, now) != 0) {
        return;
    }
    for (unsigned output = 0; output < outputs_.size(); ++output) {
        OutputVc& vc = outputs_[output];
        const std::optional<FlitIdentity>& next = tracker_->outputs()[output].next;
        if (next && vc.credits > vc.fresh &&
            now - sent_at_[output / tracker_->vcs()] >= pace_cycles_) {
            const FlitTracker::Held* const flit = tracker_->find(*next);
            if (flit != nullptr && now - flit->since >= pipeline) {
                vc.hesitate(now);
            }
        }
    }
}

void CreditUse::OutputVc::suspect(Cycle now) {
    suspected_since = now;
    fewest = credits;
    late_flits = 0;
    hesitating = false;
}

void CreditUse::OutputVc::hesitate(Cycle now) {
    if (credits - fresh > fewest) {
        suspect(now);
    }
    hesitating = hesitating || credits == fewest;
}

}  // namespace cubenoc
