#include "testbench/report/stored_network.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "testbench/experiment/tables.hpp"

namespace cubenoc::report {
namespace {

/// Empty unless it fits the routers.
std::vector<unsigned> radix_of(const Json& result, std::size_t routers) {
    std::vector<unsigned> radix;
    double product = 1;
    for (const Json& size : list_at(result, "network.radix")) {
        radix.push_back(size.is_number_unsigned() ? size.get<unsigned>() : 0);
        product *= radix.back();
    }
    return product == static_cast<double>(routers) && radix.size() <= kMaxDimensions
               ? radix
               : std::vector<unsigned>{};
}

}  // namespace

StoredNetwork read_network(const std::filesystem::path& folder, const Json& result) {
    StoredNetwork network;
    read_table(folder, kRoutersTable, [&](const CsvRow& row) {
        if (row.number("router", kMaxRouters - 1) != network.routers.size()) {
            row.refuse("the routers must be listed in the order of their numbers");
        }
        network.routers.push_back({std::string(row.text("name")),
                                   row.number("cores", kMaxCores) > 0,
                                   row.number_or("disabled", 1, 0) == 1});
    });
    if (network.routers.empty()) {
        return network;
    }
    network.radix = radix_of(result, network.routers.size());
    network.hypercube = text_at(result, "network.kind") == "hypercube";
    read_table(folder, kLinksTable, [&](const CsvRow& row) {
        const std::size_t last = network.routers.size() - 1;
        network.links.push_back({.from = static_cast<std::uint32_t>(row.number("from", last)),
                                 .to = static_cast<std::uint32_t>(row.number("to", last)),
                                 .port = static_cast<unsigned>(row.number("port", kMaxPorts - 1)),
                                 .lane = static_cast<unsigned>(row.number("lane", kMaxPorts - 1)),
                                 .name = std::string(row.text("name")),
                                 .flits = real_cell(row, "flits"),
                                 .utilisation = real_cell(row, "utilisation"),
                                 .mean_buffered_flits = real_cell(row, "mean_buffered_flits"),
                                 .cycles_per_flit = static_cast<unsigned>(
                                     row.number_or("between_dies", 1, 0) *
                                     row.number_or("cycles_per_flit", kMaxCyclesPerFlit, 1))});
    });
    // Rows may have been sorted in a spreadsheet, so their order must not decide a tie.
    std::ranges::sort(network.links, {}, [](const StoredLink& link) {
        return std::tuple(-link.utilisation, link.from, link.port);
    });
    return network;
}

std::vector<double> read_power(const std::filesystem::path& folder, std::size_t routers) {
    std::vector<double> power_mw;
    if (routers > 0) {
        read_table(folder, kPowerTable, [&](const CsvRow& row) {
            power_mw.resize(routers);
            power_mw[row.number("router", routers - 1)] = real_cell(row, "power_mw");
        });
    }
    return power_mw;
}

}  // namespace cubenoc::report
