#include "testbench/compare/links.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "testbench/report/stored_network.hpp"

namespace cubenoc::compare {
namespace {

using report::StoredLink;

constexpr std::size_t kListedLinks = 20;

struct LinkPair {
    /// Its place among the links of one name, which run side by side.
    unsigned parallel = 0;
    const StoredLink* a = nullptr;
    const StoredLink* b = nullptr;

    double change() const { return b->utilisation - a->utilisation; }
};

std::vector<StoredLink> links_in_order(const Side& side) {
    if (side.folder.empty() || !finished(side.result)) {
        return {};
    }
    std::vector<StoredLink> links = report::read_network(side.folder, side.result).links;
    std::ranges::sort(links, {},
                      [](const StoredLink& link) { return std::pair(link.from, link.port); });
    return links;
}

/// By their names, which hold for a mesh and a torus alike, as the numbers of ports do not.
std::vector<LinkPair> shared_links(const std::vector<StoredLink>& a,
                                   const std::vector<StoredLink>& b) {
    std::map<std::string, std::vector<const StoredLink*>> in_b;
    for (const StoredLink& link : b) {
        in_b[link.name].push_back(&link);
    }
    std::vector<LinkPair> pairs;
    std::map<std::string, unsigned> seen;
    for (const StoredLink& link : a) {
        if (const unsigned parallel = seen[link.name]++; parallel < in_b[link.name].size()) {
            pairs.push_back({parallel, &link, in_b[link.name][parallel]});
        }
    }
    return pairs;
}

Json load_json(const StoredLink& link) {
    return {{"flits", std::llround(link.flits)}, {"utilisation", link.utilisation}};
}

}  // namespace

Json compare_links(const Side& a, const Side& b) {
    const std::vector<StoredLink> links_a = links_in_order(a);
    const std::vector<StoredLink> links_b = links_in_order(b);
    if (links_a.empty() || links_b.empty()) {
        return nullptr;
    }
    std::vector<LinkPair> pairs = shared_links(links_a, links_b);
    const std::size_t shared = pairs.size();
    std::erase_if(pairs, [](const LinkPair& pair) {
        // A spreadsheet saves fewer digits.
        constexpr double kRounding = 1e-12;
        return std::abs(pair.change()) < kRounding && pair.a->flits == pair.b->flits;
    });
    std::ranges::stable_sort(pairs, std::greater(),
                             [](const LinkPair& pair) { return std::abs(pair.change()); });
    Json most = Json::array();
    for (const LinkPair& pair : std::span(pairs).first(std::min(pairs.size(), kListedLinks))) {
        most.push_back({{"name", pair.a->name},
                        {"parallel", pair.parallel},
                        {"a", load_json(*pair.a)},
                        {"b", load_json(*pair.b)},
                        {"change", pair.change()}});
    }
    return {{"shared", shared},
            {"only_in_a", links_a.size() - shared},
            {"only_in_b", links_b.size() - shared},
            {"moved", pairs.size()},
            {"most_moved", most}};
}

}  // namespace cubenoc::compare
