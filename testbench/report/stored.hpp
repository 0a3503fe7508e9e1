// Reading what a command has stored. A field or a table that is absent only leaves its part of the
// page out.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "testbench/config/json.hpp"
#include "testbench/report/html.hpp"

namespace cubenoc::report {

std::optional<double> number_at(const Json& json, std::string_view path);
/// Any value as a person would write it; empty for null.
std::string text_at(const Json& json, std::string_view path);
std::string shown(const Json& value);
/// Empty unless the field is a list.
std::span<const Json> list_at(const Json& json, std::string_view path);
/// Each value below `json` by its dotted name, but for lists of objects.
std::vector<Row> flat_fields(const Json& json);

struct StoredLink {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    unsigned port = 0;
    unsigned lane = 0;
    std::string name;
    double flits = 0;
    double utilisation = 0;
    double mean_buffered_flits = 0;
    /// 0 within a die.
    unsigned cycles_per_flit = 0;
};

struct StoredRouter {
    std::string name;
    bool has_cores = false;
    bool disabled = false;
};

struct StoredNetwork {
    std::vector<StoredRouter> routers;
    /// The busiest first.
    std::vector<StoredLink> links;
    /// Of a cube; else empty.
    std::vector<unsigned> radix;
    bool hypercube = false;
};

struct StoredStep {
    std::uint64_t step = 0;
    double start = 0;
    double done = 0;
    double transfers = 0;
    double bytes = 0;
};

struct StoredLatencies {
    double from_cycles = 0;
    double to_cycles = 0;
    double packets = 0;
    double flits = 0;
};

StoredNetwork read_network(const std::filesystem::path& folder, const Json& result);
/// Those that were completed, by workload; of a repeated one, the first time. The steps of release
/// 0.1.0 have no workload.
std::map<std::string, std::vector<StoredStep>> read_steps(const std::filesystem::path& folder);
/// By router, in mW; empty if the folder has no such table.
std::vector<double> read_power(const std::filesystem::path& folder, std::size_t routers);
std::vector<StoredLatencies> read_latencies(const std::filesystem::path& folder);

}  // namespace cubenoc::report
