#include "testbench/experiment/stall_times.hpp"

#include <cubenoc/schedule.hpp>

#include <algorithm>

#include "hw/design/port_vcs.hpp"

namespace cubenoc {
namespace {

const std::vector<std::string> kStallColumns{"endpoint", "vnet", "from_cycle", "to_cycle"};

}  // namespace

void StallTimes::add(CoreId endpoint, unsigned vnet, Cycle from, Cycle to) {
    std::map<Cycle, Cycle>& spans = spans_[{endpoint, vnet}];
    auto later = spans.upper_bound(to);
    while (later != spans.begin() && std::prev(later)->second >= from) {
        const auto touched = spans.extract(std::prev(later));
        from = std::min(from, touched.key());
        to = std::max(to, touched.mapped());
    }
    spans.emplace_hint(later, from, to);
}

void StallTimes::add(const StallTimes& more) {
    for (const auto& [place, spans] : more.spans_) {
        for (const auto& [from, to] : spans) {
            add(place.first, place.second, from, to);
        }
    }
}

bool StallTimes::holds(CoreId endpoint, unsigned vnet, Cycle now) const {
    const auto found = spans_.find({endpoint, vnet});
    if (found == spans_.end()) {
        return false;
    }
    const auto later = found->second.upper_bound(now);
    return later != found->second.begin() && std::prev(later)->second > now;
}

Cycle StallTimes::cycles_within(CoreId endpoint, unsigned vnet, Cycle from, Cycle to) const {
    const auto found = spans_.find({endpoint, vnet});
    if (found == spans_.end()) {
        return 0;
    }
    Cycle cycles = 0;
    for (auto span = std::make_reverse_iterator(found->second.lower_bound(to));
         span != found->second.rend() && span->second > from; ++span) {
        cycles += std::min(to, span->second) - std::max(from, span->first);
    }
    return cycles;
}

Cycle StallTimes::longest_cycles() const {
    Cycle longest = 0;
    for (const auto& sink : spans_) {
        for (const auto& [from, to] : sink.second) {
            longest = std::max(longest, to - from);
        }
    }
    return longest;
}

void StallTimes::write(const CsvWriter::Sink& sink) const {
    CsvWriter rows(sink, kStallColumns);
    for (const auto& [place, spans] : spans_) {
        for (const auto& [from, to] : spans) {
            rows.row(index(place.first), place.second, from, to);
        }
    }
}

StallTimes read_stall_times(std::string_view text, const std::string& file, const Design& design,
                            const WarningSink& warn) {
    StallTimes times;
    const auto read_row = [&](const CsvRow& row) {
        const Cycle from = row.number("from_cycle", kMaxStartCycle);
        const Cycle to = row.number("to_cycle", kMaxStartCycle);
        if (to <= from) {
            row.refuse(
                "to_cycle is the first cycle after the stall, and so must lie behind from_cycle");
        }
        times.add(static_cast<CoreId>(row.number("endpoint", design.topology->endpoints() - 1)),
                  row.number("vnet", core_vnets(design.router) - 1), from, to);
    };
    read_csv(text, file, {kStallColumns}, read_row, warn);
    return times;
}

}  // namespace cubenoc
