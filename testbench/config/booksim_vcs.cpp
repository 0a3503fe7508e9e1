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
    bool operator==(const VcRange&) const = default;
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
    std::vector<std::pair<VcRange, std::size_t>> ranges;
    ranges.reserve(kinds.size());
    for (const std::size_t kind : kinds) {
        ranges.emplace_back(range_of(from, kind), kind);
    }
    std::ranges::stable_sort(ranges, {}, [](const auto& entry) { return entry.first.first; });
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

/// Classes of one value share a virtual network, and the lowest values have number 0. Returns the
/// number of virtual networks.
std::int64_t divide_classes(const std::vector<std::int64_t>& values, BookSimVnets& vnets) {
    const std::set<std::int64_t> distinct(values.begin(), values.end());
    const auto count = std::min<std::int64_t>(std::ssize(distinct), kMaxVnets);
    for (std::size_t number = 0; number < values.size(); ++number) {
        const std::int64_t above =
            std::distance(distinct.upper_bound(values[number]), distinct.end());
        vnets.of_class[number] =
            static_cast<unsigned>(std::max<std::int64_t>(count - 1 - above, 0));
    }
    return count;
}

/// Each of these two returns the number of VCs of a virtual network, which needs `fewest`.
std::int64_t divide_by_priority(BookSimTranslation& from,
                                const std::vector<std::int64_t>& priorities, std::int64_t fewest,
                                BookSimVnets& vnets) {
    const std::int64_t count = divide_classes(priorities, vnets);
    for (std::int64_t vnet = 1; vnet < count; ++vnet) {
        from.put(fmt::format("vnet.{}.priority", vnet), vnet, "class_priority");
    }
    from.approximate("priority", "each priority is a virtual network, with its share of the VCs");
    return std::max(from.count("num_vcs") / count, fewest);
}

/// A core's classes take turns by flit in BookSim, and here only its virtual networks do. Without
/// one of their own, short packets would wait for long ones.
std::int64_t divide_by_size(BookSimTranslation& from, const std::vector<std::int64_t>& flits,
                            std::int64_t fewest, BookSimVnets& vnets) {
    const std::int64_t vcs = from.count("num_vcs");
    BookSimVnets apart = vnets;
    const std::int64_t sizes = divide_classes(flits, apart);
    const std::int64_t each = vcs / sizes / fewest * fewest;
    if (sizes == 1 || each == 0) {
        return vcs;
    }
    vnets = apart;
    from.approximate(
        "classes",
        "classes of different packet sizes are virtual networks, each with its share of the VCs");
    return each;
}

/// What the classes ask for.
struct VcUse {
    /// Places in kBookSimPacketKinds.
    std::set<std::size_t> kinds;
    /// Some class has no replies, and so may use every VC.
    bool plain_packets = false;
    /// By class; empty unless they count and differ.
    std::vector<std::int64_t> priorities;
    /// By class: the size of its longest packet.
    std::vector<std::int64_t> flits;
};

std::int64_t longest_flits(const BookSimTranslation& from, bool replies) {
    if (!replies) {
        return std::ranges::max(from.integers("packet_size", from.own("packet_size")));
    }
    std::int64_t flits = 0;
    for (const std::string_view kind : kBookSimPacketKinds) {
        flits = std::max(flits, from.count(fmt::format("{}_size", kind)));
    }
    return flits;
}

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
        use.flits.push_back(longest_flits(from, replies));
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
    // The dragonfly's routing function needs two VCs, and gives them to every kind of packet.
    const bool dragonfly = network.topology == "dragonflynew";
    const std::int64_t fewest = dragonfly ? 2 : network.vc_classes;
    if (by_priority) {
        vcs = divide_by_priority(from, use.priorities, fewest, vnets);
    } else if (use.kinds.empty() && !dragonfly) {
        vcs = divide_by_size(from, use.flits, fewest, vnets);
    } else if (!dragonfly) {
        vcs = divide_by_kind(from, use.kinds, vnets);
        if (use.plain_packets) {
            from.approximate("use_read_write",
                             "a class without replies uses only virtual network 0");
        }
    }
    if (classes > 1 && vcs > 1 && std::ranges::max(use.flits) > 1 &&
        std::ranges::max(vnets.of_class) == 0) {
        from.approximate("classes", "a core's classes take turns by packet, and not by flit");
    }
    if (from.count("hold_switch_for_packet") != 0 && std::ranges::max(use.flits) > 1) {
        from.approximate(
            "hold_switch_for_packet", "the switch is allocated flit by flit",
            "To compare like with like, set hold_switch_for_packet = 0 in both programs");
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
