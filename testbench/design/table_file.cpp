#include "hw/analysis/route_graph.hpp"
#include "hw/base/bits.hpp"
#include "hw/base/require.hpp"
#include "hw/routing/lookup.hpp"
#include "hw/routing/tables.hpp"
#include "io/typed.hpp"
#include "testbench/design/files.hpp"

#include <map>

namespace cubenoc {
namespace {

const std::vector<std::string> kRouterColumns{"router", "destination", "next"};

/// How a table refers to routers: by their names in the graph, or by numbers from 0 or from 1.
class RouterNames {
public:
    explicit RouterNames(const Topology& topology) : topology_(topology) {
        bool all_numbered = true;
        for (std::uint32_t number = 0; number < topology.routers(); ++number) {
            const std::string& name = topology.graph().routers[number].name;
            if (!name.empty()) {
                names_.emplace(typed::lower(name), RouterId{number});
                all_numbered = all_numbered && numbered_name(name);
                shifted_ = shifted_ || numbered_name(name).value_or(number) != number;
            }
        }
        if (all_numbered) {
            names_.clear();
        }
    }

    bool by_number_only() const { return names_.empty(); }
    bool has(std::string_view name) const { return names_.contains(typed::lower(name)); }

    /// Router 0, or one past the last, shows where a table's numbers start.
    void survey(const CsvRow& row) {
        for (const std::string& column : kRouterColumns) {
            const std::optional<std::uint64_t> number = numbered_name(row.text(column));
            names_zero_ = names_zero_ || number == 0;
            names_count_ = names_count_ || number == topology_.routers();
        }
    }

    RouterId find(const CsvRow& row, std::string_view column) const {
        const std::string_view cell = row.text(column);
        const std::optional<std::uint64_t> number = numbered_name(cell);
        const auto found = names_.find(number ? std::to_string(*number) : typed::lower(cell));
        if (found != names_.end()) {
            return found->second;
        }
        if (!names_.empty() && !typed::real(cell)) {
            row.refuse(fmt::format("{} is '{}', and the graph has no router of that name", column,
                                   typed::shown(cell)));
        }
        const std::uint32_t first =
            by_number_only() && !names_zero_ && (names_count_ || shifted_) ? 1 : 0;
        const std::uint64_t given = row.number(column, topology_.routers() - 1 + first);
        if (given < first) {
            row.refuse(fmt::format("{} is '{}', but the other routers are numbered from 1", column,
                                   typed::shown(cell)));
        }
        return RouterId{static_cast<std::uint32_t>(given - first)};
    }

    /// Its number, unless a number could be taken for another router's name.
    std::string text(RouterId router) const {
        return shifted_ ? topology_.graph().routers[index(router)].name
                        : std::to_string(index(router));
    }

private:
    const Topology& topology_;
    /// In lower case. Empty if no router has another name than a number.
    std::map<std::string, RouterId> names_;
    /// Some router is named by a number that is not its own.
    bool shifted_ = false;
    bool names_zero_ = false;
    bool names_count_ = false;
};

class TableReader {
public:
    TableReader(const Topology& topology, const RouterNames& names)
        : topology_(topology), names_(names) {}

    void read(const CsvRow& row) {
        check_format(row);
        TableRule rule{.router = router(row, "router")};
        if (!is_any(row, "destination")) {
            const RouterId destination = router(row, "destination");
            if (destination == rule.router) {
                return require_ejection(row);
            }
            rule.destination = index(destination);
        }
        rule.core = number_or_any(row, "core", kMaxPorts);
        rule.input = number_or_any(row, "input", topology_.ports(rule.router));
        rule.vc_class = number_or_any(row, "class", kMaxVcs);
        rule.ports = ports(row, rule.router);
        // A packet stays in the class that the row names, unless the row says otherwise.
        rule.next_class = static_cast<std::uint8_t>(row.number_or(
            "next_class", kMaxVcs - 1, rule.vc_class == TableRule::kAny ? 0 : rule.vc_class));
        const auto [earlier, fresh] = lines_.emplace(rule.key(), row.line());
        if (!fresh) {
            row.refuse(
                fmt::format("line {} is for the same packets; to give a router a choice, "
                            "list several ports in one row",
                            earlier->second));
        }
        if (rules_.size() == kMaxTableEntries) {
            row.refuse(fmt::format("at most {} rows are possible", kMaxTableEntries));
        }
        rules_.push_back(rule);
    }

    const std::vector<TableRule>& rules() const { return rules_; }

private:
    static bool is_any(const CsvRow& row, std::string_view column) {
        return row.text(column).empty() || row.text(column) == "*";
    }

    static std::uint32_t number_or_any(const CsvRow& row, std::string_view column, unsigned count) {
        return is_any(row, column) ? TableRule::kAny : row.number(column, count - 1);
    }

    /// A full matrix has such rows. They may be there, but cannot change anything.
    void require_ejection(const CsvRow& row) const {
        const bool stays = row.text("next").empty() || router(row, "next") == router(row, "router");
        if (!stays || !row.text("ports").empty()) {
            row.refuse("a router ejects the packets for its own cores; it cannot send them on");
        }
    }

    RouterId router(const CsvRow& row, std::string_view column) const {
        return names_.find(row, column);
    }

    PortMask ports(const CsvRow& row, RouterId from) const {
        if (row.text("next").empty() == row.text("ports").empty()) {
            row.refuse("a row needs either next, a neighbouring router, or ports");
        }
        if (!row.text("next").empty()) {
            const RouterId next = router(row, "next");
            const PortMask towards = ports_towards(topology_, from, next);
            if (towards == 0) {
                row.refuse(fmt::format("next is {}, but no link leads there from router {}",
                                       row.text("next"), row.text("router")));
            }
            return towards;
        }
        PortMask listed = 0;
        for (const std::uint64_t port : row.numbers("ports", kMaxPorts - 1)) {
            if (!topology_.peer({from, static_cast<unsigned>(port)})) {
                row.refuse(fmt::format("ports holds {}, but router {} has no link at that port",
                                       port, row.text("router")));
            }
            listed |= bit<PortMask>(port);
        }
        return listed;
    }

    const Topology& topology_;
    const RouterNames& names_;
    std::map<decltype(TableRule().key()), std::uint32_t> lines_;
    std::vector<TableRule> rules_;
};

std::vector<PortId> core_ports(const Topology& topology) {
    std::vector<PortId> ports;
    for (std::uint32_t number = 0; number < topology.routers(); ++number) {
        const RouterId router{number};
        for (unsigned port = topology.link_ports(router); port < topology.ports(router); ++port) {
            ports.push_back({router, port});
        }
    }
    return ports;
}

/// One row for each place on the way to `head`'s destination, or for each router if inputs are
/// alike.
void write_rows(const Design& design, const RouterNames& names, const RouteGraph& routes,
                Header head, RoutingInputs fields, CsvWriter& csv) {
    const auto cell = [](bool counts, unsigned value) {
        return counts ? std::to_string(value) : "";
    };
    std::vector<bool> written(design.topology->routers());
    for (const RouteGraph::Place& place : routes.places()) {
        const std::uint32_t router = index(place.input.router);
        if (place.steps == 0 || written[router]) {
            continue;
        }
        written[router] = !fields.input;
        std::vector<unsigned> ports;
        for (const RouteGraph::Step& step : routes.steps(place)) {
            ports.push_back(step.port);
        }
        csv.row(names.text(place.input.router), names.text(head.destination),
                cell(fields.core, head.core), cell(fields.input, place.input.port),
                cell(fields.input, place.vc_class), fmt::format("{}", fmt::join(ports, " ")),
                unsigned{routes.steps(place).front().vc_class}, kDesignFileFormat);
    }
}

}  // namespace

std::unique_ptr<Routing> read_table(std::string_view text, const std::string& name,
                                    const Topology& topology, const WarningSink& warn) {
    RouterNames names(topology);
    const CsvColumns columns{
        .required = {"router", "destination"},
        .optional = {"core", "input", "class", "next", "ports", "next_class", "format"},
        .of_names = kRouterColumns,
        .is_name = [&](std::string_view cell) { return names.has(cell); }};
    if (names.by_number_only()) {
        read_csv(text, name, columns, [&](const CsvRow& row) { names.survey(row); });
    }
    TableReader reader(topology, names);
    read_csv(
        text, name, columns, [&](const CsvRow& row) { reader.read(row); }, warn);
    if (reader.rules().empty() && topology.routers() > 1) {
        refuse("{}: there are no routes below the header", name);
    }
    return listed_table(topology, reader.rules());
}

void write_table(const Design& design, const CsvWriter::Sink& sink) {
    const Topology& topology = *design.topology;
    const RoutingInputs fields = properties_of(*design.routing).reads;
    const std::vector<PortId> entries = core_ports(topology);
    CsvWriter csv(
        sink, {"router", "destination", "core", "input", "class", "ports", "next_class", "format"});
    const RouterNames names(topology);
    RouteGraph routes(design);
    for (std::uint32_t core = 0; core < topology.cores(); ++core) {
        const Header head = head_for(topology, CoreId{core});
        if (head.core == 0 || fields.core) {
            routes.explore(head, entries);
            write_rows(design, names, routes, head, fields, csv);
        }
    }
}

}  // namespace cubenoc
