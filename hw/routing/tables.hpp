// The tables that `router.routing=table` stands for.
#pragma once

#include "hw/routing/properties.hpp"

#include <tuple>

namespace cubenoc {

/// Routers times endpoints, for a table that is stored entry by entry.
inline constexpr std::uint64_t kMaxTableEntries = std::uint64_t{1} << 24U;

/// Throws InvalidInput past kMaxTableEntries.
void require_table_fits(const Topology& topology);

/// Whether nothing is disabled and no memory is on a switch, as the next tables need it.
bool routes_by_numbers(const Topology& topology);
/// Refuses the function named `routing` unless that holds for a graph of this family and kind.
void require_family(std::string_view routing, const Topology& topology, GraphFamily family,
                    std::string_view kind);

/// For the stock graphs of these names. They are computed from the routers' numbers, and so have no
/// limit.
std::unique_ptr<Routing> fat_tree_table(const Topology& topology);
std::unique_ptr<Routing> bcube_table(const Topology& topology);
std::unique_ptr<Routing> flatfly_table(const Topology& topology);
std::unique_ptr<Routing> dragonfly_table(const Topology& topology);
std::unique_ptr<Routing> ntree_table(const Topology& topology);
std::unique_ptr<Routing> express_mesh_table(const Topology& topology);

/// For any graph: deadlock-free with at most `max_classes`, and minimal if those allow it.
std::unique_ptr<Routing> up_down_table(const Topology& topology, unsigned max_classes);

/// For a cube with holes: dimension order wherever the holes and the links' loads allow it. With
/// too few VCs for that, it gives an `up_down_table`.
std::unique_ptr<Routing> detour_table(const Topology& topology, const RoutingOptions& options);

/// One row of a user's table: what it applies to, then the answer.
struct TableRule {
    static constexpr std::uint32_t kAny = ~std::uint32_t{0};

    RouterId router{};
    std::uint32_t destination = kAny;
    std::uint32_t core = kAny;
    std::uint32_t input = kAny;
    std::uint32_t vc_class = kAny;
    PortMask ports = 0;
    std::uint8_t next_class = 0;

    auto key() const { return std::tuple{router, destination, core, input, vc_class}; }
};

/// Of the rules that fit a head, the one counts that names the earliest fields of the key.
std::unique_ptr<Routing> listed_table(const Topology& topology,
                                      const std::vector<TableRule>& rules);

/// The edges of `router` that lead to `neighbour`, as ports.
PortMask ports_towards(const Topology& topology, RouterId router, RouterId neighbour);

}  // namespace cubenoc
