// What BookSim's settings come to in cubenoc's keys, with BookSim's defaults and conventions.
#include <algorithm>
#include <utility>

#include "io/typed.hpp"
#include "testbench/config/booksim_translation.hpp"
#include "testbench/workload/needs.hpp"

namespace cubenoc {
namespace {

void name_differences(BookSimTranslation& from) {
    using Use = BookSimOption::Use;
    for (const BookSimOption& option : booksim_options()) {
        if (option.use == Use::kTranslated || option.use == Use::kIgnored) {
            continue;
        }
        const std::string value = from.own(option.name);
        if (value == option.fallback ||
            (typed::real(value) && typed::real(value) == typed::real(option.fallback))) {
            continue;
        }
        if (option.use == Use::kRequired) {
            from.fail(option.name, fmt::format("cubenoc cannot run this; {}", option.note));
        }
        const std::string advice =
            fmt::format("To compare like with like, set {} = {} in both programs", option.name,
                        option.fallback);
        if (option.use == Use::kFixed) {
            from.approximate(option.name, option.note, advice);
        } else {
            from.warn(option.name, option.note, advice);
        }
    }
}

/// BookSim stops early once its figures settle; cubenoc always measures for the longest time.
void translate_measurement(BookSimTranslation& from) {
    const std::int64_t warmup = from.count("warmup_periods");
    if (warmup == 0) {
        from.approximate("warmup_periods", "the warm-up is 3 periods, however latency moves",
                         "Set run.warmup_cycles for another length");
    }
    const std::int64_t periods = warmup == 0 ? 3 : warmup;
    const std::int64_t period_cycles = from.count("sample_period");
    from.put("run.warmup_cycles", periods * period_cycles, "sample_period");
    from.put("run.measure_cycles",
             std::max<std::int64_t>(from.count("max_samples") - periods, 1) * period_cycles,
             "sample_period");
}

unsigned traffic_classes(const BookSimTranslation& from) {
    const std::int64_t classes = from.count("classes");
    if (classes < 1 || std::cmp_greater(classes, kMaxWorkloads)) {
        from.fail("classes", fmt::format("it must be from 1 to {}", kMaxWorkloads));
    }
    return static_cast<unsigned>(classes);
}

}  // namespace

Imported BookSimSettings::translate(std::vector<std::string>& warnings) const {
    BookSimTranslation from(*this, warnings);
    const BookSimNetwork network = translate_network(from);
    name_differences(from);
    translate_router(from, network);
    const unsigned classes = traffic_classes(from);
    const BookSimVnets vnets = translate_vcs(from, network, classes);
    for (unsigned number = 0; number < classes; ++number) {
        from.select_class(number, classes);
        translate_pattern(from, network);
        translate_sources(from, vnets, number, classes);
    }
    if (from.call("sim_type").name != "batch") {
        translate_measurement(from);
    }
    if (from.text("seed") == "time") {
        from.warn("seed", "runs are repeatable, so the seed is 1", "Give a number for another");
    } else {
        from.put("seed", from.text("seed"), "seed");
    }
    return std::move(from).finish();
}

}  // namespace cubenoc
