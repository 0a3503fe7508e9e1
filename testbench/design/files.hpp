// The graph file and the routing table file, both CSV. docs/topologies.md and docs/routing.md give
// their columns. `name` is for messages.
#pragma once

#include <cubenoc/config.hpp>
#include <cubenoc/routing.hpp>

#include "traffic/formats/csv.hpp"

namespace cubenoc {

inline WarningSink warnings_to(const Config& config) {
    return [&config](const std::string& warning) { config.warn(warning); };
}

/// Either file may have a column `format`. Refuses a row that gives a newer one than this.
inline constexpr std::uint64_t kDesignFileFormat = 1;
void check_format(const CsvRow& row);

Graph read_graph(std::string_view text, const std::string& name,
                 const WarningSink& warn = drop_warning);

std::unique_ptr<Routing> read_table(std::string_view text, const std::string& name,
                                    const Topology& topology,
                                    const WarningSink& warn = drop_warning);

/// The entries that some packet meets, as `read_table` reads them. `design` routes by a table.
void write_table(const Design& design, const CsvWriter::Sink& sink);

}  // namespace cubenoc
