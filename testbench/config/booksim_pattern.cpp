// BookSim's traffic patterns, and the numbers by which they know the nodes.
#include <algorithm>
#include <numeric>

#include "testbench/config/booksim_translation.hpp"

namespace cubenoc {
namespace {

/// The arguments are the cores and their weights. A core's weight is how often it is listed.
void put_hotspots(BookSimTranslation& from) {
    constexpr std::int64_t kMostListed = 1 << 16;
    const std::vector<std::string> given = from.arguments("traffic", "hotspot({{3,5},{1,2}})");
    from.derive("traffic.hotspot_share", 1, "traffic");
    const std::vector<std::int64_t> cores =
        from.integers("traffic", given.empty() ? "-1" : given[0]);
    std::vector<std::int64_t> weights = from.integers("traffic", given.size() > 1 ? given[1] : "1");
    weights.resize(cores.size(), weights.back());
    if (std::ranges::min(weights) < 1) {
        from.fail("traffic", "a hot spot's weight must be 1 or more");
    }
    if (cores.size() == 1 && given.size() > 1 && !given[0].starts_with('{')) {
        from.warn_about("traffic",
                        fmt::format("is read as in BookSim: one hot spot, core {0}, of weight {1}. "
                                    "For two hot spots, write hotspot({{{{{0},{1}}}}})",
                                    cores[0], weights[0]));
    }
    if (std::ranges::min(cores) < 0) {
        from.approximate("traffic", "the hot spot is core 0, not one drawn at random",
                         "Name it: hotspot(5)");
    }
    const std::int64_t unit = std::accumulate(weights.begin(), weights.end(), std::int64_t{0},
                                              std::gcd<std::int64_t, std::int64_t>);
    std::vector<std::int64_t> listed;
    for (std::size_t spot = 0; spot < cores.size(); ++spot) {
        if (weights[spot] / unit > kMostListed - std::ssize(listed)) {
            from.fail("traffic", fmt::format("the weights may add up to {}", kMostListed));
        }
        listed.insert(listed.end(), weights[spot] / unit, std::max<std::int64_t>(cores[spot], 0));
    }
    from.put("traffic.hotspots", fmt::format("[{}]", fmt::join(listed, ",")), "traffic");
}

}  // namespace

void translate_pattern(BookSimTranslation& from, const BookSimNetwork& network) {
    const std::string name =
        from.choice("traffic", {"uniform", "transpose", "bitcomp", "bitrev", "shuffle", "tornado",
                                "neighbor", "randperm", "hotspot"});
    from.put("traffic.pattern", name, "traffic");
    if (name != "uniform" && (network.tiled || network.topology == "anynet")) {
        from.derive("traffic.numbering", network.tiled ? "tiles" : "listed", "topology");
    }
    const bool by_coordinates = name == "tornado" || name == "neighbor";
    if (name == "randperm") {
        from.approximate("traffic", "cubenoc draws another permutation, from `seed`",
                         "Compare means over several seeds");
    } else if (name == "hotspot") {
        put_hotspots(from);
    } else if (!from.call("traffic").arguments.empty()) {
        from.approximate("traffic",
                         "the pattern follows the network's shape, and takes no arguments",
                         "Remove them to compare the two programs");
    } else if (by_coordinates &&
               (!network.same_coordinates || (!network.tiled && from.count("xr") != 1))) {
        from.approximate("traffic", "the pattern follows the network's shape, and not k, n and xr",
                         "Choose another pattern to compare the two programs");
    }
}

}  // namespace cubenoc
