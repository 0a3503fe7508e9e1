#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/design/files.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

namespace cubenoc {
namespace {

constexpr std::size_t kMaxNameBytes = 64;

/// A name without a remark or punctuation behind it, and with ASCII for full-width characters.
std::string without_slips(std::string_view name) {
    name = name.substr(0, name.find(" #"));
    name = name.substr(0, name.find_last_not_of(" .,;:") + 1);
    std::string plain;
    while (!name.empty()) {
        const std::string_view wide = name.substr(0, 3);
        const bool full_width = wide.size() == 3 && wide >= "\uff01" && wide <= "\uff5e";
        // The last two bytes hold the low bits of U+FF01 to U+FF5E, which mirror '!' to '~'.
        plain +=
            full_width ? static_cast<char>((wide[1] & 1) * 64 + (wide[2] & 63) + ' ') : name[0];
        name.remove_prefix(full_width ? wide.size() : 1);
    }
    return typed::lower(plain);
}

class GraphReader {
public:
    GraphReader(const std::string& file, const WarningSink& warn) : file_(file), warn_(warn) {}

    void read(const CsvRow& row) {
        check_format(row);
        const RouterId router = named(row, "router");
        if (!row.text("hosts").empty()) {
            set_hosts(row, router);
        }
        if (!row.text("peer").empty()) {
            link(row, router, named(row, "peer"));
            return;
        }
        for (const char* const column : {"latency_cycles", "cycles_per_flit"}) {
            if (!row.text(column).empty()) {
                row.refuse(fmt::format("there is a {}, but no peer for a link to lead to", column));
            }
        }
    }

    Graph finish() && {
        if (graph_.routers.empty()) {
            refuse("{}: there are no routers below the header", file_);
        }
        if (std::ranges::all_of(graph_.routers, [](const GraphRouter& r) {
                return numbered_name(r.name).has_value();
            })) {
            renumber();
        }
        warn_of_near_names();
        graph_.kind = "file";
        graph_.description = "graph " + std::filesystem::path(file_).filename().string();
        return std::move(graph_);
    }

private:
    RouterId named(const CsvRow& row, std::string_view column) {
        const std::string_view cell = row.text(column);
        const bool control = std::ranges::any_of(cell, [](unsigned char c) { return c < ' '; });
        if (cell.empty() || cell.size() > kMaxNameBytes || cell == "*" || cell[0] == '-' ||
            control) {
            row.refuse(
                fmt::format("{} is '{}'; it must be a number from 0, or a name of at most {} "
                            "characters",
                            column, typed::shown(cell), kMaxNameBytes));
        }
        const std::optional<std::uint64_t> value = numbered_name(cell);
        const std::string name = value ? std::to_string(*value) : std::string(cell);
        const auto [found, fresh] = routers_.emplace(
            typed::lower(name), RouterId{static_cast<std::uint32_t>(graph_.routers.size())});
        if (fresh) {
            if (graph_.routers.size() == kMaxRouters) {
                row.refuse(fmt::format("at most {} routers are possible", kMaxRouters));
            }
            graph_.routers.push_back({.name = name});
            first_lines_.push_back(row.line());
        }
        return found->second;
    }

    void set_hosts(const CsvRow& row, RouterId router) {
        const auto hosts = static_cast<unsigned>(row.number("hosts", kMaxPorts));
        GraphRouter& given = graph_.routers[index(router)];
        const auto [earlier, fresh] = hosts_lines_.emplace(router, row.line());
        if (!fresh && given.hosts != hosts) {
            row.refuse(fmt::format("router {} has {} hosts here, but {} on line {}", given.name,
                                   hosts, given.hosts, earlier->second));
        }
        given.hosts = hosts;
    }

    void link(const CsvRow& row, RouterId router, RouterId peer) {
        const GraphRouter& a = graph_.routers[index(router)];
        const GraphRouter& b = graph_.routers[index(peer)];
        if (router == peer) {
            row.refuse(fmt::format("router {} is linked to itself", a.name));
        }
        if (const auto back = link_lines_.find({peer, router}); back != link_lines_.end()) {
            row.refuse(
                fmt::format("line {} already links {} and {}, in both directions; for a "
                            "second link, repeat that line",
                            back->second, b.name, a.name));
        }
        link_lines_.emplace(std::pair{router, peer}, row.line());
        for (const GraphRouter* end : {&a, &b}) {
            if (end->edges.size() == kMaxPorts) {
                row.refuse(fmt::format("router {} has more than {} links", end->name, kMaxPorts));
            }
        }
        connect(graph_, router, peer, cycles_or_none(row, "latency_cycles", kMaxLatencyCycles));
        const unsigned cycles_per_flit = cycles_or_none(row, "cycles_per_flit", kMaxCyclesPerFlit);
        for (const RouterId end : {router, peer}) {
            graph_.routers[index(end)].edges.back().cycles_per_flit = cycles_per_flit;
        }
    }

    /// 0 for an empty cell.
    static unsigned cycles_or_none(const CsvRow& row, std::string_view column, unsigned most) {
        const std::uint64_t cycles = row.number_or(column, most, 0);
        if (cycles == 0 && !row.text(column).empty()) {
            row.refuse(fmt::format("{} is 0; it must be from 1 to {}, or empty", column, most));
        }
        return static_cast<unsigned>(cycles);
    }

    /// A slip in a name makes one router more, and the graph may well stay connected.
    void warn_of_near_names() const {
        for (const auto& [key, router] : routers_) {
            const auto meant = routers_.find(without_slips(key));
            if (meant != routers_.end() && meant->second != router) {
                warn_(fmt::format(
                    "{}:{}: '{}' is another router than '{}', because the names differ. Spell them "
                    "alike if they are one router; a remark needs its own line or a comment column",
                    file_, first_lines_[index(router)], graph_.routers[index(router)].name,
                    graph_.routers[index(meant->second)].name));
            }
        }
    }

    /// Routers that are all named by numbers come in their order. From 1 on, they keep those names.
    void renumber() {
        const std::uint32_t first = routers_.contains("0") ? 0 : 1;
        std::vector<GraphRouter> sorted(graph_.routers.size());
        std::vector<RouterId> place(sorted.size());
        for (std::uint32_t wanted = 0; wanted < sorted.size(); ++wanted) {
            const auto found = routers_.find(std::to_string(first + wanted));
            if (found == routers_.end()) {
                refuse("{}: router {} is missing; numbered routers run from 0 or 1 without a gap",
                       file_, first + wanted);
            }
            place[index(found->second)] = RouterId{wanted};
            sorted[wanted] = std::move(graph_.routers[index(found->second)]);
        }
        for (GraphRouter& router : sorted) {
            for (Edge& edge : router.edges) {
                edge.peer = place[index(edge.peer)];
            }
        }
        graph_.routers = std::move(sorted);
    }

    const std::string& file_;
    const WarningSink& warn_;
    Graph graph_;
    /// By router, in the order of appearance.
    std::vector<std::uint32_t> first_lines_;
    /// By name in lower case.
    std::map<std::string, RouterId> routers_;
    std::map<RouterId, std::uint32_t> hosts_lines_;
    std::map<std::pair<RouterId, RouterId>, std::uint32_t> link_lines_;
};

}  // namespace

void check_format(const CsvRow& row) {
    const std::uint64_t format = row.number_or("format", ~std::uint32_t{0}, kDesignFileFormat);
    if (format > kDesignFileFormat) {
        row.refuse(fmt::format("format is {}, but this version of cubenoc reads format {}", format,
                               kDesignFileFormat));
    }
}

Graph read_graph(std::string_view text, const std::string& name, const WarningSink& warn) {
    const CsvColumns columns{.required = {"router", "peer"},
                             .optional = {"latency_cycles", "cycles_per_flit", "hosts", "format"},
                             .of_names = {"router", "peer"}};
    GraphReader reader(name, warn);
    read_csv(
        text, name, columns, [&](const CsvRow& row) { reader.read(row); }, warn);
    return std::move(reader).finish();
}

}  // namespace cubenoc
