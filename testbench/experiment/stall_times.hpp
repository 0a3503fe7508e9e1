// The cycles in which cores and memories refuse flits, as a table. A recording needs it, because a
// memory that pushes back holds up flits at times which no message of the trace tells.
#pragma once

#include <cubenoc/routing.hpp>

#include <map>

#include "traffic/formats/csv.hpp"

namespace cubenoc {

class StallTimes {
public:
    /// From cycle `from` up to, but without, `to`.
    void add(CoreId endpoint, unsigned vnet, Cycle from, Cycle to);
    void add(const StallTimes& more);
    bool holds(CoreId endpoint, unsigned vnet, Cycle now) const;
    /// How many of those cycles lie from `from` up to, but without, `to`.
    Cycle cycles_within(CoreId endpoint, unsigned vnet, Cycle from, Cycle to) const;

    bool empty() const { return spans_.empty(); }
    Cycle longest_cycles() const;
    void write(const CsvWriter::Sink& sink) const;

private:
    /// By endpoint and virtual network, each span's end by its first cycle. No two spans touch.
    std::map<std::pair<CoreId, unsigned>, std::map<Cycle, Cycle>> spans_;
};

/// Reads what `write` writes. `file` is for messages.
StallTimes read_stall_times(std::string_view text, const std::string& file, const Design& design,
                            const WarningSink& warn = drop_warning);

}  // namespace cubenoc
