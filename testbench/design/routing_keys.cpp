#include "testbench/design/routing_keys.hpp"

#include <cubenoc/registry.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "hw/topology/faults.hpp"
#include "testbench/config/tables.hpp"
#include "testbench/design/files.hpp"

namespace cubenoc {
namespace {

constexpr std::array kParts{"routing", "direction", "dimension_order"};

/// The three keys that choose one virtual network's routing: its own where they are set, and else
/// the routers'.
class RoutingKeys {
public:
    /// Without `vnet`, these are the routers' keys.
    RoutingKeys(const Config& config, const Design& design, std::optional<unsigned> vnet)
        : config_(config), design_(design), vnet_(vnet) {}

    bool has_own() const {
        return std::ranges::any_of(kParts,
                                   [&](auto part) { return key(part).starts_with("vnet"); });
    }

    /// Equal for keys that ask for the same. Asking has no effect on the configuration.
    auto values() const {
        const Config copy = config_;
        const RoutingKeys keys(copy, design_, vnet_);
        return std::tuple(keys.name(), keys.direction(), keys.dimension_order());
    }

    std::unique_ptr<Routing> build() const {
        const Topology& topology = *design_.topology;
        const std::string routing = name();
        if (routing == "table" && config_.is_set("router.table")) {
            const std::filesystem::path file = config_.path("router.table");
            return read_table(config_.read_input(file), file.string(), topology,
                              warnings_to(config_));
        }
        try {
            return Registry<RoutingBuilder>::get(routing).build(
                topology, {.vcs = design_.router.vcs,
                           .ties = [this] { return ties(); },
                           .direction = [this] { return direction(); },
                           .dimension_order = [this] { return dimension_order(); }});
        } catch (const InvalidInput& error) {
            refuse_by_own_key(error.what());
            throw;
        }
    }

    /// For keys that share the function that `built` has made: they have had the same effect.
    void note_effect_of(const RoutingKeys& built) const {
        const std::vector<std::string> unused = config_.unused_keys();
        name();
        for (const char* const part : {"direction", "dimension_order"}) {
            if (std::ranges::count(unused, built.key(part)) == 0) {
                config_.is_list(key(part));
            }
        }
    }

private:
    std::string key(std::string_view part) const {
        const std::string own = fmt::format("vnet.{}.{}", vnet_.value_or(0), part);
        return vnet_ && config_.is_set(own) ? own : fmt::format("router.{}", part);
    }

    std::string name() const {
        std::string routing = config_.text(key("routing"));
        if (routing == "auto") {
            const Graph& graph = design_.topology->graph();
            const bool regular = graph.cube && !has_holes(graph);
            routing = regular && !config_.is_set("router.table") ? "dor" : "table";
            config_.resolve(key("routing"), routing);
        }
        return routing;
    }

    Ties ties() const {
        if (config_.is("router.ties", "both")) {
            return Ties::both;
        }
        return config_.is("router.ties", "random") ? Ties::random : Ties::parity;
    }

    Direction direction() const {
        if (config_.is(key("direction"), "shortest")) {
            return Direction::shortest;
        }
        return config_.is(key("direction"), "plus") ? Direction::plus : Direction::minus;
    }

    std::vector<unsigned> dimension_order() const {
        return config_.integers<unsigned>(key("dimension_order"));
    }

    /// A routing function's refusal names the routers' key, as "KEY is VALUE; WHY" or "KEY=VALUE".
    void refuse_by_own_key(std::string_view message) const {
        for (const char* const part : kParts) {
            const std::string named = fmt::format("router.{}", part);
            if (message.starts_with(named + " is ")) {
                config_.refuse(key(part), message.substr(message.find("; ") + 2));
            }
            if (message.starts_with(named + "=")) {
                throw InvalidInput(key(part) + std::string(message.substr(named.size())));
            }
        }
    }

    const Config& config_;
    const Design& design_;
    std::optional<unsigned> vnet_;
};

}  // namespace

bool asks_for_one_way(const Config& config) {
    const Config copy = config;
    const auto one_way = [&](const std::string& table) {
        const std::string key = table + ".direction";
        return copy.is_set(key) && !copy.is(key, "shortest");
    };
    return one_way("router") ||
           std::ranges::any_of(table_names(copy, "vnet"), [&](const std::string& number) {
               return one_way("vnet." + number);
           });
}

void add_routing(const Config& config, Design& design) {
    std::vector<std::pair<RoutingKeys, std::shared_ptr<const Routing>>> built;
    const auto function_for = [&](const RoutingKeys& keys) {
        for (const auto& [earlier, function] : built) {
            if (earlier.values() == keys.values()) {
                keys.note_effect_of(earlier);
                return function;
            }
        }
        return built.emplace_back(keys, keys.build()).second;
    };
    design.routing = function_for({config, design, std::nullopt});
    for (unsigned vnet = 0; vnet < design.router.vnets; ++vnet) {
        if (const RoutingKeys keys(config, design, vnet); keys.has_own()) {
            design.vnet_routing.at(vnet) = function_for(keys);
        }
    }
}

}  // namespace cubenoc
