#include "testbench/report/typed_settings.hpp"

#include <cubenoc/algorithm.hpp>
#include <cubenoc/registry.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <set>

#include "io/typed.hpp"
#include "testbench/config/value.hpp"
#include "testbench/report/stored.hpp"

namespace cubenoc::report {
namespace {

using KeyValues = std::vector<std::pair<std::string, Json>>;

void collect_keys(const Json& table, const std::string& prefix, KeyValues& keys) {
    for (const auto& field : table.items()) {
        if (field.value().is_object()) {
            collect_keys(field.value(), prefix + field.key() + ".", keys);
        } else if (!field.value().is_null()) {
            keys.emplace_back(prefix + field.key(), field.value());
        }
    }
}

KeyValues keys_of(const Json* config) {
    KeyValues keys;
    if (config != nullptr && config->is_object()) {
        collect_keys(*config, "", keys);
    }
    return keys;
}

/// In quotes only if the command line would otherwise cut or trim it.
std::string typed_text(const std::string& text, bool in_list) {
    for (const std::string quote : {"", "\"", "'"}) {
        std::string written = fmt::format("{0}{1}{0}", quote, text);
        const bool whole =
            in_list ? typed::split(written + ",", ',').size() == 2 : !written.starts_with('[');
        if (whole && typed::unquote(written) == text) {
            return written;
        }
    }
    return text;
}

std::string typed_item(const Key* key, const Json& item, bool in_list) {
    if (item.is_string()) {
        return typed_text(item, in_list);
    }
    if (key != nullptr && key->type == KeyType::kSize && item.is_number_integer()) {
        return value_text(*key, {{item.get<std::int64_t>()}});
    }
    return item.is_number_float() ? fmt::to_string(item.get<double>())
                                  : item.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// Knows what each key comes to when it is not set. In doubt, a key is needed.
class Defaults {
public:
    explicit Defaults(const Json& result) : result_(result) {}

    bool needed(const std::string& name, const Json& value) const {
        const Key* const key = find_key(name);
        // A key of a virtual network is also what makes that network exist.
        if (key == nullptr || name.starts_with("vnet.")) {
            return true;
        }
        // --wave alone reads the first, and a sweep with --area chooses the second.
        if (name.starts_with("cosim.wave_") ||
            (name == "synth.router" && text_at(result_, "kind") == "run")) {
            return false;
        }
        const bool of_workload = name.starts_with("traffic.") || name.starts_with("workload.");
        const std::optional<Json> usual =
            of_workload ? workload_default(*key) : other_default(*key);
        return !usual || *usual != value;
    }

private:
    static Json declared_default(const Key& key) {
        return value_json(parse_value(key, key.fallback));
    }

    Json value_of(const std::string& name) const {
        const Json* const value = find_field(result_, "config." + name);
        return value == nullptr ? Json() : *value;
    }

    bool sets(const std::string& name) const {
        return !value_of(name).is_null() && needed(name, value_of(name));
    }

    std::optional<Json> other_default(const Key& key) const {
        const std::string& name = key.name;
        if (name == "topology.kind" && sets("topology.file")) {
            return "file";
        }
        if (name == "topology.n" && value_of("topology.k").is_array()) {
            return value_of("topology.k").size();
        }
        if (name.ends_with("latency_cycles") && key.fallback == "auto") {
            return value_of("link.latency_cycles");
        }
        if (name == "router.routing") {
            return sets("router.table") ? "table" : is_whole_cube() ? "dor" : "auto";
        }
        if (name == "cosim.rtl") {
            return sets("cosim.sources") || verifies() ? "routers" : "none";
        }
        // A file list may name another top.
        return name == "cosim.top" ? std::nullopt : std::optional(declared_default(key));
    }

    std::optional<Json> workload_default(const Key& key) const {
        static const std::set<std::string> kAmounts{"bytes", "load", "packets"};
        static const std::set<std::string> kInFiles{
            "root", "ranks", "mapping", "sync", "start_cycles", "reduce_bytes_per_cycle"};
        const std::size_t dot = key.name.rfind('.') + 1;
        const std::string table = key.name.substr(0, dot);
        const std::string own = key.name.substr(dot);
        const Json kind = value_of(table + "kind");
        if (kAmounts.contains(own) || (kind == "file" && kInFiles.contains(own)) ||
            (own == "packet_flits" && verifies()) ||
            (own == "collective" &&
             !(value_of(table + "skew").is_null() && value_of(table + "sizes").is_null()))) {
            return std::nullopt;
        }
        if (own == "kind") {
            return implied_kind(key);
        }
        if (own == "packet_flits" && table != "traffic.") {
            return value_of("traffic.packet_flits");
        }
        if (own == "ranks") {
            const Json mapping = value_of(table + "mapping");
            return mapping.is_array() ? Json(mapping.size())
                                      : Json(number_at(result_, "network.cores").value_or(0));
        }
        return kind == "collective" && (own == "mapping" || own == "sync")
                   ? algorithm_default(text_at(result_, "config." + table + "algorithm"), own)
                   : declared_default(key);
    }

    /// The first of the keys that imply a kind decides, and the others must agree.
    std::optional<Json> implied_kind(const Key& key) const {
        std::optional<std::string> kind;
        for (const Implication& hint : key.implied_by) {
            if (sets(hint.key)) {
                kind = kind.value_or(hint.values.front());
                if (std::ranges::count(hint.values, *kind) == 0) {
                    return std::nullopt;
                }
            }
        }
        return kind ? std::optional(Json(*kind)) : std::nullopt;
    }

    static std::optional<Json> algorithm_default(const std::string& name, const std::string& own) {
        if (std::ranges::count(Registry<Algorithm>::names(), name) == 0) {
            return std::nullopt;
        }
        const Algorithm& algorithm = Registry<Algorithm>::get(name);
        if (own == "sync") {
            return algorithm.sync == Sync::barrier ? "barrier" : "dataflow";
        }
        return algorithm.placement == Placement::linear  ? "linear"
               : algorithm.placement == Placement::snake ? "snake"
                                                         : "random";
    }

    bool is_whole_cube() const {
        const Json kind = value_of("topology.kind");
        constexpr std::array kHoles{"disabled_nodes", "disabled_routers", "disabled_links",
                                    "random_disabled_routers", "random_disabled_links"};
        return (kind == "mesh" || kind == "torus" || kind == "hypercube") &&
               std::ranges::none_of(kHoles, [this](const char* key) {
                   return sets("topology." + std::string(key));
               });
    }

    bool verifies() const { return text_at(result_, "kind") == "verify"; }

    const Json& result_;
};

}  // namespace

std::string typed_value(const std::string& key, const Json& value) {
    const Key* const declared = find_key(key);
    if (!value.is_array()) {
        return typed_item(declared, value, false);
    }
    std::vector<std::string> items;
    for (const Json& item : value) {
        items.push_back(typed_item(declared, item, true));
    }
    return declared != nullptr && declared->type == KeyType::kShape && items.size() > 1
               ? fmt::format("{}", fmt::join(items, "x"))
               : fmt::format("[{}]", fmt::join(items, ","));
}

std::vector<Row> config_rows(const Json& config) {
    std::vector<Row> rows;
    for (const auto& [name, value] : keys_of(&config)) {
        rows.push_back({name, typed_value(name, value)});
    }
    return rows;
}

std::vector<std::string> needed_settings(const Json& result) {
    const Defaults defaults(result);
    std::vector<std::string> settings;
    for (const auto& [name, value] : keys_of(find_field(result, "config"))) {
        if (defaults.needed(name, value)) {
            settings.push_back(name + "=" + typed_value(name, value));
        }
    }
    return settings;
}

}  // namespace cubenoc::report
