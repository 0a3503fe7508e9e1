// BookSim's topologies, with their link latencies and their routing functions.
#include <algorithm>
#include <array>

#include "testbench/config/booksim_translation.hpp"

namespace cubenoc {
namespace {

struct BookSimRouting {
    std::string_view topology;
    std::string_view name;
    std::string_view routing;
    /// Into so many parts it divides the VCs.
    unsigned vc_classes = 1;
    /// What cubenoc does instead, if that is not the same.
    std::string_view instead;
};

constexpr std::string_view kSamePaths =
    "the paths are the same, but the VCs are divided only as far as deadlock needs it";
constexpr std::string_view kDuato =
    "the nearest is duato, which reuses an adaptive VC only when empty";
constexpr std::string_view kInOrder = "packets take the dimensions in rising order";

constexpr auto kBookSimRoutings = std::to_array<BookSimRouting>({
    {"mesh", "dim_order", "dor"},
    {"mesh", "dor", "dor"},
    {"mesh", "xy_yx", "o1turn", 2},
    {"mesh", "romm", "romm", 2},
    {"mesh", "valiant", "valiant", 2},
    {"mesh", "min_adapt", "duato", 1, kDuato},
    {"mesh", "adaptive_xy_yx", "o1turn", 2, "the source draws the order of the dimensions"},
    {"mesh", "dim_order_ni", "dor", 1, kSamePaths},
    {"mesh", "dim_order_pni", "dor", 1, kSamePaths},
    {"mesh", "dim_order_bal", "dor", 1, kSamePaths},
    {"mesh", "romm_ni", "romm", 2, kSamePaths},
    {"mesh", "valiant_ni", "valiant", 2, kSamePaths},
    {"torus", "dim_order", "dor", 2},
    {"torus", "dor", "dor", 2},
    {"torus", "valiant", "valiant", 4},
    {"torus", "min_adapt", "duato", 1, kDuato},
    {"torus", "dim_order_ni", "dor", 2, kSamePaths},
    {"torus", "dim_order_pni", "dor", 2, kSamePaths},
    {"torus", "dim_order_bal", "dor", 2, kSamePaths},
    {"torus", "valiant_ni", "valiant", 4, kSamePaths},
    {"cmesh", "dor", "table"},
    {"cmesh", "dor_no_express", "dor"},
    {"cmesh", "xy_yx_no_express", "o1turn", 2},
    {"cmesh", "xy_yx", "o1turn", 2, "under o1turn no packet takes an express link"},
    {"flatfly", "ran_min", "table"},
    {"flatfly", "xyyx", "table", 1, kInOrder},
    {"flatfly", "adaptive_xyyx", "table", 1, kInOrder},
    {"dragonflynew", "min", "two_vcs"},
    {"fattree", "nca", "nca"},
    {"fattree", "anca", "nca", 1, "a packet climbs by a random way, whatever the load there"},
    {"anynet", "min", "shortest"},
    {"fly", "dest_tag", "table"},
});

const BookSimRouting& routing_on(const BookSimTranslation& from, const std::string& topology) {
    std::vector<std::string> names;
    for (const BookSimRouting& routing : kBookSimRoutings) {
        if (routing.topology == topology) {
            names.emplace_back(routing.name);
        }
    }
    const std::string name = from.choice("routing_function", names, " with topology = " + topology);
    return *std::ranges::find_if(kBookSimRoutings, [&](const BookSimRouting& routing) {
        return routing.topology == topology && routing.name == name;
    });
}

void put_shape(BookSimTranslation& from, std::string_view kind) {
    from.put("topology.kind", kind, "topology");
    from.put("topology.k", from.count("k"), "k");
    from.put("topology.n", from.count("n"), "n");
}

void require_dimensions(const BookSimTranslation& from, std::int64_t n, std::string_view why) {
    if (from.count("n") != n) {
        from.fail("n", fmt::format("it must be {}; {}", n, why));
    }
}

/// A router serves a square of `xr` by `yr` tiles, and a wire takes a cycle for each tile.
void concentrate(BookSimTranslation& from, BookSimNetwork& network) {
    const std::int64_t side = from.count("xr");
    if (from.count("yr") != side || from.count("c") != side * side) {
        from.fail("c", "as in BookSim, xr and yr must be equal, and c their product");
    }
    from.put("node.cores", from.count("c"), "c");
    // BookSim only checks that these two are equal, and a flatfly has rows of x routers.
    if (from.count("x") != from.count("y")) {
        from.fail("y", "as in BookSim, x and y must be equal");
    }
    network.tiled = side > 1;
    network.link_cycles = from.count("use_noc_latency") == 1 ? side : 1;
}

void put_lengths(BookSimTranslation& from, BookSimNetwork& network) {
    if (from.count("use_noc_latency") == 1) {
        from.derive("link.latency_by_length", true, "use_noc_latency");
        network.equal_links = false;
    }
}

void put_cmesh(BookSimTranslation& from, BookSimNetwork& network, bool express) {
    require_dimensions(from, 2, "a cmesh has two dimensions");
    concentrate(from, network);
    if (!express) {
        return put_shape(from, "mesh");
    }
    if (from.count("k") % 2 != 0) {
        from.fail("k", "express links need an even k; use routing_function = dor_no_express");
    }
    from.put("topology.kind", "express_mesh", "topology");
    from.put("topology.k", from.count("k"), "k");
    put_lengths(from, network);
}

void put_flatfly(BookSimTranslation& from, BookSimNetwork& network) {
    constexpr std::int64_t kWidestNearSquare = 3;
    put_shape(from, "flatfly");
    concentrate(from, network);
    put_lengths(from, network);
    from.derive("topology.columns", from.count("x"), "x");
    network.same_coordinates =
        !network.tiled || (from.count("n") == 2 && from.count("x") == from.count("k"));
    if (network.link_cycles > kWidestNearSquare) {
        from.approximate("xr", "every core is one cycle from its router, however far its tile is",
                         "Expect lower latencies than BookSim's");
    }
}

/// BookSim's latencies here are constants of its source.
void put_dragonfly(BookSimTranslation& from, BookSimNetwork& network) {
    constexpr int kLocalCycles = 10;
    constexpr int kGlobalCycles = 100;
    require_dimensions(from, 1, "the routers of a group are all linked to each other");
    from.put("topology.kind", "dragonfly", "topology");
    from.put("topology.k", from.count("k"), "k");
    from.derive("link.global_latency_cycles", kGlobalCycles, "topology");
    network.link_cycles = kLocalCycles;
    network.equal_links = false;
    network.same_coordinates = false;
}

/// BookSim looks in the working folder. Its users often keep the listing beside the configuration.
void put_anynet(BookSimTranslation& from, BookSimNetwork& network) {
    const BookSimSettings::Entry& file = from.entry("network_file");
    if (file.value.empty()) {
        from.fail("topology", "it needs a network_file");
    }
    std::error_code unreadable;
    const bool beside = !std::filesystem::exists(file.value, unreadable) &&
                        std::filesystem::exists(file.folder / file.value, unreadable);
    from.put("topology.kind", "file", "topology");
    from.put("topology.file", beside ? (file.folder / file.value).string() : file.value,
             "network_file");
    // BookSim runs these routes although they may deadlock.
    from.derive("run.force", true, "topology");
    network.equal_links = false;
    network.same_coordinates = false;
}

}  // namespace

BookSimNetwork translate_network(BookSimTranslation& from) {
    const std::string topology = from.choice(
        "topology",
        {"mesh", "torus", "cmesh", "flatfly", "dragonflynew", "fattree", "anynet", "fly"});
    const BookSimRouting& routing = routing_on(from, topology);
    BookSimNetwork network{.topology = topology, .vc_classes = routing.vc_classes};
    if (topology == "cmesh") {
        put_cmesh(from, network, routing.name == "dor");
    } else if (topology == "flatfly") {
        put_flatfly(from, network);
    } else if (topology == "dragonflynew") {
        put_dragonfly(from, network);
    } else if (topology == "anynet") {
        put_anynet(from, network);
    } else if (topology == "fly") {
        require_dimensions(from, 1, "cubenoc runs a fly of one stage, which is a crossbar");
        from.put("topology.kind", "crossbar", "topology");
        from.put("topology.k", from.count("k"), "k");
    } else {
        put_shape(from, topology == "fattree" ? "ntree" : topology);
    }
    if (topology == "torus") {
        network.link_cycles = from.count("use_noc_latency") != 0 ? 2 : 1;
        from.derive("router.ties", "random", "routing_function");
    }
    from.put("router.routing", routing.routing, "routing_function");
    if (!routing.instead.empty()) {
        from.approximate("routing_function", routing.instead);
    }
    return network;
}

}  // namespace cubenoc
