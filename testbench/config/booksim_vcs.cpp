// BookSim gives each kind of packet a range of a port's VCs, and each class a priority. In cubenoc
// both are virtual networks, which are of one size and share no VC.
#include <cubenoc/parameters.hpp>

#include <algorithm>

#include "testbench/config/booksim_translation.hpp"

namespace cubenoc {
namespace {

struct VcRange {
    std::int64_t first = 0;
    std::int64_t last = 0;

    std::int64_t size() const { return last - first + 1; }
    auto operator<=>(const VcRange&) const = default;
};

/// A negative end stands for that of the lower half for requests, and of the upper half for
/// replies.
VcRange range_of(const BookSimTranslation& from, std::size_t kind) {
    const std::int64_t vcs = from.count("num_vcs");
    const std::string begin = fmt::format("{}_begin_vc", kBookSimPacketKinds[kind]);
    const std::string end = fmt::format("{}_end_vc", kBookSimPacketKinds[kind]);
    const VcRange half = kind % 2 == 0 ? VcRange{0, vcs / 2 - 1} : VcRange{vcs / 2, vcs - 1};
    const VcRange range{from.number(begin) < 0 ? half.first : from.count(begin),
                        from.number(end) < 0 ? half.last : from.count(end)};
    if (range.size() < 1 || range.last >= vcs) {
        from.fail(
            end, fmt::format(
                     "that gives the VCs {} to {}, but with num_vcs = {} they are 0 to {}. Set the "
                     "VCs of all four kinds of packet",
                     range.first, range.last, vcs, vcs - 1));
    }
    return range;
}

/// Ranges that overlap make one virtual network. Returns the mean size of those.
std::int64_t divide_by_kind(BookSimTranslation& from, const std::set<std::size_t>& kinds,
                            BookSimVnets& vnets) {
    std::multimap<VcRange, std::size_t> ranges;
    for (const std::size_t kind : kinds) {
        ranges.emplace(range_of(from, kind), kind);
    }
    std::vector<VcRange> merged;
    for (const auto& [range, kind] : ranges) {
        if (merged.empty() || merged.back().last < range.first) {
            merged.push_back(range);
        }
        merged.back().last = std::max(merged.back().last, range.last);
        vnets.of_kind[kind] = static_cast<unsigned>(merged.size() - 1);
    }
    std::int64_t all = 0;
    for (const VcRange& range : merged) {
        all += range.size();
    }
    const std::int64_t each = all / std::ssize(merged);
    for (const auto& [range, kind] : ranges) {
        if (range.size() != each || range != merged[vnets.of_kind[kind]]) {
            from.approximate(fmt::format("{}_end_vc", kBookSimPacketKinds[kind]),
                             fmt::format("ranges of VCs that overlap are one virtual network, and "
                                         "each of those has {} VCs",
                                         each));
            break;
        }
    }
    return each;
}

/// The lowest priority has virtual network 0. Returns the number of them.
std::int64_t divide_by_priority(BookSimTranslation& from,
                                const std::vector<std::int64_t>& priorities, BookSimVnets& vnets) {
    const std::set<std::int64_t> levels(priorities.begin(), priorities.end());
    const auto count = std::min<std::int64_t>(std::ssize(levels), kMaxVnets);
    for (std::size_t number = 0; number < priorities.size(); ++number) {
        const std::int64_t above =
            std::distance(levels.upper_bound(priorities[number]), levels.end());
        vnets.of_class[number] =
            static_cast<unsigned>(std::max<std::int64_t>(count - 1 - above, 0));
    }
    for (std::int64_t vnet = 1; vnet < count; ++vnet) {
        from.put(fmt::format("vnet.{}.priority", vnet), vnet, "class_priority");
    }
    from.approximate("priority", "each priority is a virtual network, with its share of the VCs");
    return count;
}

/// What the classes ask for.
struct VcUse {
    /// Places in kBookSimPacketKinds.
    std::set<std::size_t> kinds;
    /// Some class has no replies, and so may use every VC.
    bool plain_packets = false;
    /// By class; empty unless they count and differ.
    std::vector<std::int64_t> priorities;
};

VcUse use_of(BookSimTranslation& from, unsigned classes) {
    VcUse use;
    for (unsigned number = 0; number < classes; ++number) {
        from.select_class(number, classes);
        const bool replies = from.count("use_read_write") != 0;
        use.plain_packets = use.plain_packets || !replies;
        if (replies && from.number("write_fraction") < 1) {
            use.kinds.insert({0, 1});
        }
        if (replies && from.number("write_fraction") > 0) {
            use.kinds.insert({2, 3});
        }
        if (from.own("priority") == "class") {
            use.priorities.push_back(from.count("class_priority"));
        }
    }
    if (std::ranges::adjacent_find(use.priorities, std::not_equal_to()) == use.priorities.end()) {
        use.priorities.clear();
    }
    return use;
}

}  // namespace

BookSimVnets translate_vcs(BookSimTranslation& from, const BookSimNetwork& network,
                           unsigned classes) {
    const VcUse use = use_of(from, classes);
    const std::string priority = from.own("priority");
    const bool by_priority = !use.priorities.empty() && use.kinds.empty();
    if (!by_priority && priority != "none" && (priority != "class" || !use.priorities.empty())) {
        from.approximate("priority", "these packets have no priorities");
    }
    BookSimVnets vnets{.of_class = std::vector<unsigned>(classes)};
    std::int64_t vcs = from.count("num_vcs");
    if (by_priority) {
        vcs = std::max<std::int64_t>(
            vcs / divide_by_priority(from, use.priorities, vnets),
            std::max(network.vc_classes, network.topology == "dragonflynew" ? 2U : 1U));
    }
    // The dragonfly's routing function gives every kind of packet the same VCs.
    if (!use.kinds.empty() && network.topology != "dragonflynew") {
        vcs = divide_by_kind(from, use.kinds, vnets);
        if (use.plain_packets) {
            from.approximate("use_read_write",
                             "a class without replies uses only virtual network 0");
        }
    }
    if (vcs > network.vc_classes && vcs % network.vc_classes != 0) {
        from.approximate(
            "num_vcs",
            fmt::format("the routing function's {} classes do not share the VC that is left over",
                        network.vc_classes));
    }
    from.put("router.vcs", vcs, "num_vcs");
    return vnets;
}

}  // namespace cubenoc
