#include "testbench/energy/characterisation.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numeric>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "io/words.hpp"
#include "rtl/power/fit.hpp"
#include "testbench/cli/progress.hpp"
#include "testbench/energy/samples.hpp"
#include "testbench/sweep/workers.hpp"

namespace cubenoc {
namespace {

struct SampleShape {
    /// Of a torus of four routers a side, unless `more` says otherwise.
    unsigned dimensions, vcs, depth, flit_bytes;
    /// Its interface, its link and an adder are measured too.
    bool all_parts;
    const char* more = "";
};

constexpr std::size_t kQuickShapes = 3;
// clang-format off
constexpr std::array<SampleShape, 25> kSampleShapes{{
    {1, 2, 2, 4, true},
    {1, 2, 3, 8, true},
    {1, 2, 2, 4, false, "router.trees=1"},
    {1, 4, 8, 8, true},
    {1, 2, 16, 4, true},
    {1, 2, 2, 32, true},
    {1, 12, 2, 4, true},
    {1, 2, 2, 8, true, "node.cores=4 node.shared=true router.credit_cycles=3"},
    {2, 2, 4, 16, true},
    {2, 4, 4, 4, false},
    {2, 2, 2, 8, true, "router.vnets=2"},
    {2, 6, 2, 4, false},
    {2, 1, 4, 8, false, "topology.kind=mesh"},
    {2, 1, 2, 16, false, "topology.kind=mesh topology.k=3 node.cores=6"},
    {3, 2, 3, 8, false, "topology.k=3"},
    {3, 4, 2, 4, false, "topology.k=3"},
    {2, 3, 2, 4, false, "router.routing=duato"},
    {2, 2, 2, 4, false, "router.routing=table topology.k=8"},
    {2, 3, 2, 4, false, "router.arbiter=matrix"},
    {2, 3, 2, 4, false, "router.vc_allocator=wavefront"},
    {2, 2, 2, 8, false, "router.stages=6"},
    {2, 4, 2, 4, false, "router.stages=2"},
    {2, 2, 2, 16, false, "router.stages=1"},
    {2, 2, 2, 8, false, "router.trees=1"},
    {1, 2, 6, 4, false, "router.trees=2"},
}};
// clang-format on
constexpr std::array kSampleLoads{0.1, 0.3};

using Terms = std::vector<std::string_view>;

/// Each term stands for a structure of the RTL. A part's area, leakage and clock share their terms.
const Terms& terms_of(const std::string& formula) {
    static const Terms kAccess{"vcs*vnets*depth*payload_bits", "vcs*vnets*depth", "vcs*vnets",
                               "payload_bits", "constant"};
    // clang-format off
    static const std::map<std::string, Terms> kTerms{
        {"buffers", {"ports*vcs*vnets*depth*flit_bits", "ports*vcs*vnets*depth", "ports*flit_bits",
                     "merged_stages*ports*vcs*vnets*depth*flit_bits"}},
        {"buffers.write_pj", kAccess},
        {"buffers.read_pj", kAccess},
        {"crossbar", {"ports^2*flit_bits", "ports*flit_bits", "ports*flit_bits*output_stages"}},
        {"crossbar.flit_pj", {"ports*payload_bits", "payload_bits", "ports", "payload_bits*output_stages"}},
        {"allocation", {"ports", "ports*vcs*vnets", "ports*vcs*vnets*depth", "ports^2*vcs*vnets*depth",
                        "ports^2*vcs*vnets", "ports^2*vcs^2*vnets", "matrix*ports^3*vcs^3*vnets",
                        "wavefront*ports^2*vcs^2*vnets", "adaptive*ports^2*vcs*vnets", "ports*table_bits",
                        "merged_stages*ports^2*vcs^2*vnets"}},
        {"allocation.flit_pj", {"constant", "ports", "ports*vcs", "vcs*vnets*depth", "matrix*ports^2*vcs^2",
                                "wavefront*ports*vcs", "adaptive*ports*vcs", "table_bits"}},
        {"trees", {"trees*ports*depth*flit_bits", "trees*ports*payload_bits", "trees*ports^2*flit_bits"}},
        {"trees.add_pj", {"payload_bits"}},
        {"interface", {"vcs*vnets*depth*flit_bits", "vcs*vnets", "flit_bits", "cores*vnets*flit_bits"}},
        {"interface.flit_pj", kAccess},
        {"link", {"flit_bits", "constant"}},
        {"link.flit_pj", {"payload_bits", "constant"}}};
    // clang-format on
    const auto own = kTerms.find(formula);
    return own != kTerms.end() ? own->second : kTerms.at(formula.substr(0, formula.find('.')));
}

Config config_of(const SampleShape& shape) {
    Config config;
    const std::string settings =
        fmt::format("topology.n={} router.vcs={} router.buffer_flits={} link.flit_bytes={} {}",
                    shape.dimensions, shape.vcs, shape.depth, shape.flit_bytes, shape.more);
    for (const std::string& setting : typed::split(typed::trim(settings), ' ')) {
        config.set(setting);
    }
    return config;
}

/// `values` has a list of measurements for each formula, each with that of the whole module.
void add_value(Json& values, const std::string& formula, double value, double whole) {
    values[formula].push_back(std::pair(value, whole));
}

void add_standing(Json& values, const std::string& part, const StandingCosts& costs,
                  const StandingCosts& whole) {
    add_value(values, part + ".area_um2", costs.area_um2, whole.area_um2);
    add_value(values, part + ".leakage_mw", costs.leakage_mw, whole.leakage_mw);
    add_value(values, part + ".clock_pj", costs.clock_pj, whole.clock_pj);
}

void add_standing(Json& values, const std::string& module, const StandingCosts& costs) {
    add_standing(values, module, costs, costs);
}

void add_router_blocks(Json& values, SampleNetwork& network) {
    const GateLevel& router = network.router();
    const StandingCosts whole = router.standing();
    add_standing(values, "buffers",
                 router.standing({RouterBlock::buffer_write, RouterBlock::buffer_read}), whole);
    add_standing(values, "crossbar", router.standing({RouterBlock::crossbar}), whole);
    add_standing(values, "allocation", router.standing({RouterBlock::allocation}), whole);
    for (const double load : kSampleLoads) {
        network.record(load);
        const GateActivity activity = router.run_routers(network.copies());
        const auto flits = static_cast<double>(activity.events);
        // The first formulas are in the order of the blocks.
        for (std::size_t block = 0; block < kRouterBlocks; ++block) {
            add_value(values, std::string(kEventFormulas.at(block)),
                      activity.energy_pj.at(block) / flits, activity.total_pj() / flits);
        }
    }
}

void add_other_parts(Json& values, const SampleNetwork& network, const LibertyFile& liberty) {
    const auto add_event = [&](const char* formula, const GateActivity& activity) {
        const double each_pj = activity.total_pj() / static_cast<double>(activity.events);
        add_value(values, formula, each_pj, each_pj);
    };
    const GateLevel interface = network.interface();
    add_standing(values, "interface", interface.standing());
    add_event("interface.flit_pj", interface.run_interfaces(network.copies()));
    // A link's formulas are for one register in one direction.
    const GateLevel link = network.link();
    const StandingCosts both = link.standing();
    add_standing(values, "link", {both.area_um2 / 2, both.leakage_mw / 2, both.clock_pj / 2});
    add_event("link.flit_pj", link.run_links(network.copies()));
    const auto [adder, sources] =
        adder_sources(static_cast<unsigned>(network.shape().at("payload_bits")));
    add_event("trees.add_pj", GateLevel(adder, sources, liberty).run_adder());
}

Json measure(const SampleShape& shape, const LibertyFile& liberty) {
    const Config config = config_of(shape);
    SampleNetwork network(config, liberty);
    Json sample = envelope("sample");
    for (const auto& [variable, value] : network.shape()) {
        sample["shape"][std::string(variable)] = value;
    }
    Json& values = sample["values"];
    add_standing(values, "router", network.router().standing());
    if (network.shape().at("trees") == 0) {
        add_router_blocks(values, network);
    }
    if (shape.all_parts) {
        add_other_parts(values, network, liberty);
    }
    return sample;
}

using Samples = std::map<std::string, std::vector<CostSample>>;

Samples measure_all(const LibertyFile& liberty, std::size_t count) {
    std::vector<std::size_t> jobs(count);
    std::iota(jobs.begin(), jobs.end(), 0);
    std::vector<Json> results(count);
    std::size_t done = 0;
    show_progress("Synthesising routers", 0, count);
    run_in_processes(
        jobs, usable_processors(),
        [&](std::size_t job) { return measure(kSampleShapes.at(job), liberty); },
        [&](std::size_t job, Json result) {
            if (status_of(result) != Status::kOk) {
                const std::string message = result["error"]["message"];
                status_of(result) == Status::kError ? throw std::runtime_error(message)
                                                    : throw InvalidInput(message);
            }
            results[job] = std::move(result);
            show_progress("Synthesising routers", ++done, count);
        });
    Samples samples;
    for (const Json& result : results) {
        PartShape shape;
        for (const std::string_view variable : kShapeVariables) {
            shape[variable] = result["shape"][std::string(variable)];
        }
        for (const auto& [formula, values] : result["values"].items()) {
            for (const Json& value : values) {
                samples[formula].push_back({shape, value[0], value[1]});
            }
        }
    }
    return samples;
}

double plain_router(const Technology& technology, const std::string& figure,
                    const PartShape& shape) {
    return technology.cost("buffers." + figure, shape) +
           technology.cost("crossbar." + figure, shape) +
           technology.cost("allocation." + figure, shape);
}

}  // namespace

Characterisation characterise(const LibertyFile& liberty, bool quick) {
    Characterisation made{.routers = quick ? kQuickShapes : kSampleShapes.size()};
    Samples samples = measure_all(liberty, made.routers);
    Technology& technology = made.technology;
    technology.name = liberty.cells.name();
    technology.description =
        fmt::format("Flip-flops and standard cells of {} at {:g} V, without clock gating",
                    technology.name, liberty.cells.volts());
    const auto fit = [&](const std::string& name, std::span<const CostSample> points) {
        CostFormula& formula = technology.formulas[name] = fit_formula(terms_of(name), points);
        formula.source =
            fmt::format("cubenoc characterise: {} in {}, fitted within {:.0f}% of the whole module",
                        counted(points.size(), "gate-level measurement"), technology.name,
                        100 * worst_error(formula, points));
    };
    for (const auto& [name, points] : samples) {
        if (!name.starts_with("router.")) {
            fit(name, points);
        }
    }
    // The slots share gates with the switch, so they cost what a router has beyond the other parts.
    for (const std::string figure : {"area_um2", "leakage_mw", "clock_pj"}) {
        std::vector<CostSample> beyond;
        for (const auto& [shape, value, whole] : samples["router." + figure]) {
            if (shape.at("trees") > 0) {
                beyond.push_back({shape, value - plain_router(technology, figure, shape), whole});
            }
        }
        fit("trees." + figure, beyond);
    }
    for (const auto& [shape, area, whole] : samples["router.area_um2"]) {
        const double model =
            plain_router(technology, "area_um2", shape) + technology.cost("trees.area_um2", shape);
        made.worst_area_error = std::max(made.worst_area_error, std::abs(model - area) / whole);
        for (const auto& [variable, value] : shape) {
            auto& range =
                technology.fitted.try_emplace(std::string(variable), std::array{value, value})
                    .first->second;
            range = {std::min(range[0], value), std::max(range[1], value)};
        }
    }
    return made;
}

}  // namespace cubenoc
