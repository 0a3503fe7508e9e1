#include "testbench/experiment/finite_driver.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace cubenoc {

Cycle FiniteDriver::on_cycle(Cycle now) {
    if (done() != kNever) {
        return kNever;
    }
    const bool first = start() == kNever;
    if (first) {
        note_start(now);
    }
    Cycle next = first ? begin(now) : go_on(now);
    for (Progress so_far = progress(); so_far.done == so_far.total; so_far = progress()) {
        ends_.push_back(now);
        chain_.add_repeat(last_chain());
        // Wrong data ends the repeats, so that the next time does not hide it.
        if (ends_.size() == workload().repeat || !wrong_data().empty()) {
            note_done(now);
            return kNever;
        }
        next = begin(now);
    }
    return next;
}

double FiniteDriver::share_done() const {
    return done() != kNever ? 1 : (repeats_done() + share_of_repeat()) / workload().repeat;
}

double FiniteDriver::share_of_repeat() const {
    const Progress so_far = progress();
    return static_cast<double>(so_far.done) /
           static_cast<double>(std::max<std::uint64_t>(so_far.total, 1));
}

void FiniteDriver::check_the_end() {
    const std::string whose = bench().workloads.simple ? "" : "in " + workload().name + ", ";
    if (done() == kNever) {
        const Progress so_far = progress();
        bench().monitor.fail(
            {Status::kDeadlock,
             fmt::format("the network is empty, but {}only {} of {} {} are complete", whose,
                         so_far.done, so_far.total, so_far.unit)});
    } else if (!wrong_data().empty()) {
        bench().monitor.fail({Status::kWrongData, whose + wrong_data()});
    }
}

void FiniteDriver::add_fields(Json& fields) const {
    add_own_fields(fields);
    fields["collective"]["verified"] =
        bench().settings.data ? Json(!bench().monitor.failure()) : Json();
    if (!bench().workloads.simple) {
        fields["repeats"] = ends_;
    }
}

}  // namespace cubenoc
