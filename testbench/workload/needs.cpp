#include "testbench/workload/needs.hpp"

#include <algorithm>
#include <bit>

#include "hw/base/require.hpp"
#include "testbench/axi/axi_keys.hpp"
#include "testbench/config/key.hpp"
#include "testbench/config/state.hpp"
#include "testbench/config/tables.hpp"
#include "testbench/experiment/mix_keys.hpp"
#include "testbench/workload/workload.hpp"

namespace cubenoc {
namespace {

/// Beside named workloads, a key such as traffic.bytes could be meant for all of them or for one
/// more.
bool traffic_is_a_workload(const Config& config) {
    const auto is_set = [&](const Implication& hint) { return config.is_set(hint.key); };
    if (config.is_set("traffic.kind") ||
        std::ranges::any_of(find_key("traffic.kind")->implied_by, is_set)) {
        return true;
    }
    for (const Key* key : all_keys()) {
        if (key->name.starts_with("traffic.") && key->name != "traffic.packet_flits" &&
            config.is_set(key->name)) {
            config.refuse(key->name,
                          fmt::format("named workloads do not inherit it. Set {} for each that it "
                                      "is meant for, or make [traffic] one more workload with "
                                      "traffic.kind",
                                      in_workload("workload.NAME", key->name)));
        }
    }
    return false;
}

/// The virtual networks up to the highest that the workload's keys name.
unsigned vnets_of_workload(const Config& config, std::optional<unsigned> limit) {
    const unsigned vnet = vnet_from(config).value_or(0);
    // A copy is asked, so that a command that runs no traffic does not note the kind.
    const bool replies =
        config.is_set("traffic.memory") && traffic_kind(Config(config)) == TrafficKind::memory;
    const unsigned needed = vnet + (replies ? 2 : 1);
    if (needed > limit.value_or(kMaxVnets)) {
        config.refuse(
            config.is_set("traffic.vnet") ? "traffic.vnet" : "traffic.memory",
            fmt::format("{} needs {} virtual networks, but {} {}",
                        replies ? "replies travel on the next virtual network, which" : "that",
                        needed, limit ? "router.vnets is" : "the limit is",
                        limit.value_or(kMaxVnets)));
    }
    const auto of_mix =
        static_cast<unsigned>(std::bit_width(unsigned{vnets_of(peek_mix(config), 1)}));
    if (of_mix > limit.value_or(kMaxVnets)) {
        config.refuse(
            "traffic.mix",
            fmt::format("that needs {} virtual networks, but {} {}. A reply travels on the next "
                        "virtual network, unless its kind gives a reply_vnet",
                        of_mix, limit ? "router.vnets is" : "the limit is",
                        limit.value_or(kMaxVnets)));
    }
    return std::max(needed, of_mix);
}

}  // namespace

std::vector<std::string> workload_tables(const Config& config) {
    std::vector<std::string> tables = table_names(config, "workload");
    if (tables.empty() || traffic_is_a_workload(config)) {
        if (std::ranges::count(tables, "traffic") > 0) {
            refuse(
                "[traffic] is a workload named traffic, and so is [workload.traffic]; rename it");
        }
        if (config.state().imported().keys.contains("workload.class0.pattern")) {
            config.warn(
                "the keys traffic.* add a workload beside BookSim's classes. To change a class, "
                "use BookSim's names, or keys such as workload.class0.load");
        }
        tables.emplace(tables.begin());
    }
    if (tables.size() > kMaxWorkloads) {
        refuse("the configuration has {} workloads; the limit is {}", tables.size(), kMaxWorkloads);
    }
    return tables;
}

void require_no_named_workload(const Config& config, std::string_view who) {
    if (const std::vector<std::string> names = table_names(config, "workload"); !names.empty()) {
        refuse(
            "{} works on one workload, which the keys traffic.* describe, but the configuration "
            "has [workload.{}]. Give that workload's keys under [traffic], without the others",
            who, names.front());
    }
}

std::optional<std::uint8_t> vnet_from(const Config& config) {
    return config.is_set("traffic.vnet")
               ? std::optional(config.integer<std::uint8_t>("traffic.vnet"))
               : std::nullopt;
}

unsigned vnets_from(const Config& config) {
    auto vnets = config.integer<unsigned>("router.vnets");
    const auto limit = config.is_set("router.vnets") ? std::optional(vnets) : std::nullopt;
    if (interface_vnets(config) > limit.value_or(kMaxVnets)) {
        config.refuse("router.vnets", "node.interface=axi4 needs 2, for requests and responses");
    }
    vnets = std::max(vnets, interface_vnets(config));
    for (const std::string& table : workload_tables(config)) {
        within_workload(config, table,
                        [&] { vnets = std::max(vnets, vnets_of_workload(config, limit)); });
    }
    if (const std::vector<std::string> described = table_names(config, "vnet");
        !limit && !described.empty()) {
        vnets = std::max<unsigned>(vnets, std::stoi(described.back()) + 1);
    }
    config.resolve("router.vnets", std::to_string(vnets));
    return vnets;
}

unsigned packet_flits_from(const Config& config, const std::string& table) {
    const std::string own = fmt::format("workload.{}.packet_flits", table);
    return config.integer<unsigned>(!table.empty() && config.is_set(own) ? own
                                                                         : "traffic.packet_flits");
}

}  // namespace cubenoc
