#include "rtl/power/cell_library.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "io/words.hpp"

namespace cubenoc {
namespace {

/// The two points of an axis between which, or beyond which, a value lies.
struct AxisPlace {
    std::size_t low = 0;
    std::size_t high = 0;
    double share = 0;
};

AxisPlace place_on(const std::vector<double>& axis, double value) {
    if (axis.size() == 1) {
        return {};
    }
    const std::size_t high =
        std::upper_bound(axis.begin() + 1, axis.end() - 1, value) - axis.begin();
    return {high - 1, high, (value - axis[high - 1]) / (axis[high] - axis[high - 1])};
}

class CellReader {
public:
    CellReader(const LibertyGroup& library, const std::string& file)
        : library_(library), file_(file) {
        const auto load = library.attributes.find("capacitive_load_unit");
        pf_ = unit("capacitive_load_unit", "f",
                   load == library.attributes.end() || load->second.size() != 2
                       ? ""
                       : load->second[0] + load->second[1]) /
              1e-12;
        mw_ = unit("leakage_power_unit", "w", library.text("leakage_power_unit")) / 1e-3;
        ns_ = library.text("time_unit").empty()
                  ? 1
                  : unit("time_unit", "s", library.text("time_unit")) / 1e-9;
        const double volt = library.text("voltage_unit").empty()
                                ? 1
                                : unit("voltage_unit", "v", library.text("voltage_unit"));
        pj_ = pf_ * volt * volt;
        volts_ = volt * number(library, "nom_voltage");
    }

    double volts() const { return volts_; }

    Cell cell(const LibertyGroup& group) const {
        Cell cell{.area_um2 = number(group, "area", 0), .leakage_mw = mw_ * leakage(group)};
        for (const LibertyGroup& part : group.groups) {
            if (part.kind == "ff" && part.names.size() == 2) {
                cell.flip_flop = {{part.names[0], part.names[1]},
                                  function(part, "next_state"),
                                  function(part, "clear"),
                                  function(part, "preset")};
            }
            for (std::size_t name = 0; part.kind == "pin" && name < part.names.size(); ++name) {
                cell.pins.push_back(pin(part, part.names[name]));
            }
        }
        return cell;
    }

private:
    [[noreturn]] void fail(const LibertyGroup& group, const std::string& why) const {
        refuse("{}:{}: in this {}, {}", file_, group.line, typed::shown(group.kind), why);
    }

    /// "10uW" is 1e-5.
    double unit(std::string_view name, std::string_view symbol, std::string_view text) const {
        const std::string lower = typed::lower(text);
        double scale = 1;
        for (const char* const prefix : {"", "m", "u", "n", "p", "f"}) {
            const std::string ending = prefix + std::string(symbol);
            const auto count = lower.ends_with(ending)
                                   ? typed::real(lower.substr(0, lower.size() - ending.size()))
                                   : std::nullopt;
            if (count > 0) {
                return count.value_or(0) * scale;
            }
            scale /= 1000;
        }
        fail(library_, fmt::format("{} is missing, or is no unit", name));
    }

    double parsed(const LibertyGroup& group, std::string_view name, std::string_view text) const {
        const std::optional<double> value = typed::real(typed::trim(text));
        if (!value) {
            fail(group, text.empty() ? fmt::format("{} is missing", name)
                                     : fmt::format("{} has `{}`, which is no number", name,
                                                   typed::shown(text)));
        }
        return *value;
    }

    double number(const LibertyGroup& group, std::string_view name,
                  std::optional<double> otherwise = {}) const {
        return group.text(name).empty() && otherwise ? *otherwise
                                                     : parsed(group, name, group.text(name));
    }

    std::vector<double> numbers(const LibertyGroup& group, const std::string& name) const {
        std::vector<double> all;
        if (const auto found = group.attributes.find(name); found != group.attributes.end()) {
            for (const std::string& row : found->second) {
                for (const std::string& text : typed::split(row, ',')) {
                    all.push_back(parsed(group, name, text));
                }
            }
        }
        return all;
    }

    /// Without one figure for the cell, all its states count alike.
    double leakage(const LibertyGroup& cell) const {
        std::map<std::string_view, double> by_state;
        for (const LibertyGroup& part : cell.groups) {
            if (part.kind == "leakage_power") {
                by_state[part.text("when")] += number(part, "value");
            }
        }
        double mean = by_state.empty() ? number(library_, "default_cell_leakage_power", 0) : 0;
        for (const auto& state : by_state) {
            mean += state.second / static_cast<double>(by_state.size());
        }
        return number(cell, "cell_leakage_power", by_state.contains("") ? by_state[""] : mean);
    }

    LogicFunction function(const LibertyGroup& group, std::string_view name) const {
        try {
            return group.text(name).empty() ? LogicFunction()
                                            : parse_logic_function(group.text(name));
        } catch (const InvalidInput& error) {
            fail(group, error.what());
        }
    }

    const LibertyGroup& template_of(const LibertyGroup& table) const {
        static const LibertyGroup kScalar;
        const auto found = std::ranges::find_if(library_.groups, [&](const LibertyGroup& one) {
            return one.kind.ends_with("_template") && one.names == table.names;
        });
        if (found == library_.groups.end() && table.names != std::vector<std::string>{"scalar"}) {
            fail(table, "the library has no template of that name");
        }
        return found == library_.groups.end() ? kScalar : *found;
    }

    /// A third axis, for the load of another output, stays at its first point.
    CellTable table(const LibertyGroup& group, double unit_value) const {
        const LibertyGroup& form = template_of(group);
        const std::vector<double> values = numbers(group, "values");
        CellTable table;
        std::size_t slew_stride = 0;
        std::size_t load_stride = 0;
        std::size_t stride = 1;
        for (const std::string axis : {"3", "2", "1"}) {
            const std::string_view variable = form.text("variable_" + axis);
            if (variable.empty()) {
                continue;
            }
            std::vector<double> points =
                numbers(group.attributes.contains("index_" + axis) ? group : form, "index_" + axis);
            if (points.empty() ||
                std::ranges::adjacent_find(points, std::greater_equal()) != points.end()) {
                fail(group, "index_" + axis + " is missing, or does not rise");
            }
            const bool slew = variable.starts_with("input_");
            std::ranges::for_each(points, [&](double& point) { point *= slew ? ns_ : pf_; });
            if (slew || variable == "total_output_net_capacitance") {
                (slew ? table.slews_ns : table.loads_pf) = points;
                (slew ? slew_stride : load_stride) = stride;
            }
            stride *= points.size();
        }
        if (values.size() != stride) {
            fail(group, fmt::format("the table has {}, but its indices need {}",
                                    counted(values.size(), "value"), stride));
        }
        table.values.clear();
        for (std::size_t slew = 0; slew < table.slews_ns.size(); ++slew) {
            for (std::size_t load = 0; load < table.loads_pf.size(); ++load) {
                table.values.push_back(unit_value *
                                       values[slew * slew_stride + load * load_stride]);
            }
        }
        return table;
    }

    /// One for each of the group's related pins, if it has a table for either edge.
    void add_arcs(std::vector<CellArc>& arcs, const LibertyGroup& group, const std::string& figure,
                  double unit_value) const {
        const LibertyGroup* const both = group.first(figure);
        const std::array edges{group.first("rise_" + figure), group.first("fall_" + figure)};
        CellArc arc;
        for (std::size_t edge = 0; edge < 2; ++edge) {
            if (const LibertyGroup* const found =
                    edges.at(edge) != nullptr ? edges.at(edge) : both) {
                arc.edges.at(edge) = table(*found, unit_value);
            }
        }
        if (both == nullptr && edges[0] == nullptr && edges[1] == nullptr) {
            return;
        }
        std::string_view related = group.text("related_pin");
        do {
            arc.related_pin = related.substr(0, related.find(' '));
            arcs.push_back(arc);
            related = typed::trim(related.substr(arc.related_pin.size()));
        } while (!related.empty());
    }

    CellPin pin(const LibertyGroup& group, const std::string& name) const {
        const bool output = group.text("direction") == "output";
        CellPin pin{name, output,
                    output ? 0
                           : pf_ * number(group, "capacitance",
                                          number(library_, "default_input_pin_cap", 0)),
                    function(group, "function")};
        if (group.text("direction") == "input" && pin.capacitance_pf <= 0) {
            fail(group, "capacitance is missing");
        }
        for (const LibertyGroup& part : group.groups) {
            if (part.kind == "internal_power") {
                add_arcs(pin.internal_pj, part, "power", pj_);
            } else if (part.kind == "timing") {
                add_arcs(pin.slew_ns, part, "transition", ns_);
            }
        }
        return pin;
    }

    const LibertyGroup& library_;
    const std::string& file_;
    /// The library's units, in ours.
    double pf_;
    double mw_;
    double ns_;
    double pj_;
    double volts_;
};

bool has_internal_power(const Cell& cell) {
    return std::ranges::any_of(cell.pins,
                               [](const CellPin& pin) { return !pin.internal_pj.empty(); });
}

}  // namespace

double CellTable::at(double slew_ns, double load_pf) const {
    const AxisPlace slew = place_on(slews_ns, std::min(slew_ns, slews_ns.back()));
    const AxisPlace load = place_on(loads_pf, load_pf);
    const auto row = [&](std::size_t number) {
        return std::lerp(values[number * loads_pf.size() + load.low],
                         values[number * loads_pf.size() + load.high], load.share);
    };
    return std::lerp(row(slew.low), row(slew.high), slew.share);
}

CellLibrary::CellLibrary(std::string_view text, std::string file) : file_(std::move(file)) {
    const LibertyGroup library = parse_liberty(text, file_);
    const CellReader reader(library, file_);
    name_ = library.names.empty() ? "" : library.names.front();
    volts_ = reader.volts();
    bool leaks = false;
    bool switches = false;
    for (const LibertyGroup& group : library.groups) {
        if (group.kind == "cell" && !group.names.empty()) {
            const Cell& cell = cells_[group.names.front()] = reader.cell(group);
            leaks = leaks || cell.leakage_mw > 0;
            switches = switches || has_internal_power(cell);
        }
    }
    if (!leaks || !switches) {
        refuse("{}: no cell has {}, so this library cannot give power", file_,
               leaks ? "an internal_power table" : "a cell_leakage_power");
    }
}

const Cell& CellLibrary::cell(const std::string& name) const {
    const auto found = cells_.find(name);
    if (found == cells_.end()) {
        refuse("{}: it has no cell {}", file_, name);
    }
    const std::vector<CellPin>& pins = found->second.pins;
    // A cell that only ties a net high or low has one pin.
    if (pins.size() > 1 && !has_internal_power(found->second)) {
        refuse("{}: the cell {} has no internal_power table, and the netlist uses it", file_, name);
    }
    return found->second;
}

}  // namespace cubenoc
