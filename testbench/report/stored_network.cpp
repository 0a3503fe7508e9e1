#include "testbench/report/stored_network.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_map>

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

/// Only the description tells the size of a dragonfly's groups.
std::size_t group_routers_of(const Json& result, std::size_t routers) {
    const std::string description = text_at(result, "network.description");
    for (std::size_t size = 1; size <= std::min<std::size_t>(routers, kMaxPorts); ++size) {
        if (description.starts_with(
                fmt::format("dragonfly of {} groups of {}", routers / size, size))) {
            return size;
        }
    }
    return 0;
}

std::optional<double> later_cell(const CsvRow& row, std::string_view column) {
    return row.text(column).empty() ? std::nullopt : std::optional(real_cell(row, column));
}

void read_routers(const std::filesystem::path& folder, StoredNetwork& network) {
    read_table(folder, kRoutersTable, [&](const CsvRow& row) {
        if (row.number("router", kMaxRouters - 1) != network.routers.size()) {
            row.refuse("the routers must be listed in the order of their numbers");
        }
        StoredRouter router{std::string(row.text("name")), row.number("cores", kMaxCores) > 0,
                            row.number_or("disabled", 1, 0) == 1};
        for (std::size_t cause = 0; cause < kRouterStalls.size(); ++cause) {
            router.stalls[cause] =
                later_cell(row, fmt::format("{}_stalls", kRouterStalls[cause])).value_or(0);
        }
        network.routers.push_back(std::move(router));
    });
}

/// Also counts the flits for the router, which is in `column`.
StoredOutput read_output(const CsvRow& row, std::string_view column, StoredNetwork& network) {
    const std::string_view congestion = row.text("congestion");
    StoredOutput output{
        .from = static_cast<std::uint32_t>(row.number(column, network.routers.size() - 1)),
        .port = static_cast<unsigned>(row.number("port", kMaxPorts - 1)),
        .name = std::string(row.text("name")),
        .flits = real_cell(row, "flits"),
        .utilisation = real_cell(row, "utilisation"),
        .congestion = congestion == "root"     ? Congestion::kRoot
                      : congestion == "victim" ? Congestion::kVictim
                                               : Congestion::kNone};
    network.routers[output.from].flits += output.flits;
    return output;
}

void read_outputs(const std::filesystem::path& folder, StoredNetwork& network) {
    read_table(folder, kLinksTable, [&](const CsvRow& row) {
        network.links.push_back(
            {read_output(row, "from", network),
             static_cast<std::uint32_t>(row.number("to", network.routers.size() - 1)),
             real_cell(row, "latency_cycles"), real_cell(row, "mean_buffered_flits"),
             static_cast<unsigned>(row.number_or("between_dies", 1, 0) *
                                   row.number_or("cycles_per_flit", kMaxCyclesPerFlit, 1))});
    });
    read_table(folder, kPortsTable, [&](const CsvRow& row) {
        network.ports.push_back({read_output(row, "router", network),
                                 later_cell(row, "injection_utilisation"),
                                 later_cell(row, "injected_flits").value_or(0)});
    });
    // Rows may have been sorted in a spreadsheet, so their order must not decide a tie.
    const auto busiest_first = [](const StoredOutput& output) {
        return std::tuple(-output.utilisation, output.from, output.port);
    };
    std::ranges::sort(network.links, {}, busiest_first);
    std::ranges::sort(network.ports, {}, busiest_first);
}

void read_load(const std::filesystem::path& folder, StoredNetwork& network) {
    constexpr std::size_t kMostWindows = 256;
    struct Sample {
        StoredOutput* output;
        double from_cycle;
        float utilisation;
    };
    std::unordered_map<std::uint64_t, StoredOutput*> outputs;
    const auto enter = [&](StoredOutput& output) {
        outputs[std::uint64_t{output.from} * kMaxPorts + output.port] = &output;
    };
    std::ranges::for_each(network.links, enter);
    std::ranges::for_each(network.ports, enter);
    std::vector<Sample> samples;
    std::map<double, double> ends;
    read_table(folder, kLinkLoadTable, [&](const CsvRow& row) {
        const double from_cycle = real_cell(row, "from_cycle");
        const double to_cycle = real_cell(row, "to_cycle");
        if (to_cycle <= from_cycle) {
            row.refuse("to_cycle must be above from_cycle");
        }
        ends[from_cycle] = to_cycle;
        if (ends.size() > kMostWindows) {
            row.refuse(fmt::format("a run has at most {} windows", kMostWindows));
        }
        const auto output =
            outputs.find(row.number("router", network.routers.size() - 1) * kMaxPorts +
                         row.number("port", kMaxPorts - 1));
        if (output != outputs.end()) {
            samples.push_back(
                {output->second, from_cycle, static_cast<float>(real_cell(row, "utilisation"))});
        }
    });
    // The table has no rows for the windows in which nothing was sent.
    for (const auto& [from_cycle, to_cycle] : ends) {
        const double gap = network.windows.empty() ? 0 : network.windows.back().to_cycle;
        if (gap < from_cycle) {
            network.windows.push_back({gap, from_cycle});
        }
        network.windows.push_back({from_cycle, to_cycle});
    }
    for (const Sample& sample : samples) {
        const auto window = std::ranges::lower_bound(network.windows, sample.from_cycle, {},
                                                     &StoredWindow::from_cycle);
        sample.output->load.resize(network.windows.size());
        sample.output->load[window - network.windows.begin()] = sample.utilisation;
    }
}

std::vector<Mention> mentions_of(const Json& result) {
    constexpr std::string_view kLink = "link ";
    // Contention that cost less than this share of the run is not worth a mark.
    constexpr double kNotable = 0.005;
    std::vector<Mention> mentions;
    const auto add_of = [&](const Json& fields, const std::string& workload) {
        for (const char* field : {"throughput.bound_by", "collective.bound_by"}) {
            if (const std::string by = text_at(fields, field); by.starts_with(kLink)) {
                mentions.push_back({Mention::kBound, by.substr(kLink.size()), 0, workload});
            }
        }
    };
    const bool named = holds_object(result, "workloads");
    if (named) {
        for (const auto& item : result.at("workloads").items()) {
            add_of(item.value(), item.key());
        }
    } else {
        add_of(result, "");
    }
    if (number_at(result, "links.busiest.utilisation") > 0) {
        mentions.push_back({Mention::kBusiest, text_at(result, "links.busiest.name")});
    }
    for (const Json& tree : list_at(result, "congestion")) {
        mentions.push_back(
            {Mention::kRoot, text_at(tree, "root"), number_at(tree, "victims").value_or(0)});
    }
    for (const Json& link : list_at(result, "critical_path.links")) {
        const double cycles = number_at(link, "cycles").value_or(0);
        if (cycles >= kNotable * number_at(result, "cycles").value_or(0)) {
            mentions.push_back({Mention::kCritical, text_at(link, "name"), cycles,
                                named ? text_at(link, "workload") : ""});
        }
    }
    return mentions;
}

}  // namespace

StoredNetwork read_network(const std::filesystem::path& folder, const Json& result) {
    StoredNetwork network{.kind = text_at(result, "network.kind")};
    read_routers(folder, network);
    if (network.routers.empty()) {
        return network;
    }
    network.radix = radix_of(result, network.routers.size());
    network.group_routers = group_routers_of(result, network.routers.size());
    network.measured = number_at(result, "throughput.offered").has_value();
    network.mentions = mentions_of(result);
    read_outputs(folder, network);
    read_load(folder, network);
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

std::string short_name(const StoredNetwork& network, std::uint32_t router) {
    const std::string& name = network.routers[router].name;
    const std::string number = std::to_string(router);
    const bool given =
        network.radix.empty() && name.starts_with(number + " (") && name.ends_with(')');
    return given ? name.substr(number.size() + 2, name.size() - number.size() - 3) : number;
}

}  // namespace cubenoc::report
