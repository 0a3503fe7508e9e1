// The routers and links of a stored run, with their loads.
#pragma once

#include "testbench/report/stored.hpp"

namespace cubenoc::report {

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

StoredNetwork read_network(const std::filesystem::path& folder, const Json& result);
/// By router, in mW; empty if the folder has no such table.
std::vector<double> read_power(const std::filesystem::path& folder, std::size_t routers);

}  // namespace cubenoc::report
