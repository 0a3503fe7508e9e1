#include "tests/fuzz/readers.hpp"

#include <cubenoc/config.hpp>
#include <cubenoc/player.hpp>

#include <sstream>

#include "hw/analysis/deadlock.hpp"
#include "rtl/power/cell_library.hpp"
#include "testbench/design/anynet_file.hpp"
#include "testbench/design/files.hpp"
#include "testbench/energy/technology_file.hpp"
#include "testbench/experiment/stall_times.hpp"
#include "testbench/workload/flows.hpp"
#include "testbench/workload/layers_file.hpp"
#include "testbench/workload/sizes_file.hpp"
#include "traffic/chakra/translation.hpp"
#include "traffic/noc_trace/translate.hpp"
#include "traffic/schedule/plan.hpp"

namespace cubenoc::test {
namespace {

/// A schedule that the checker accepts must also finish, with the right data.
void play(const Plan& plan) {
    constexpr std::uint64_t kMostBytes = 1U << 14U;
    std::uint64_t bytes = 0;
    for (TransferId id = 0; id < plan.schedule().transfers.size(); ++id) {
        bytes += plan.bytes(id);
    }
    for (const Collective& collective : plan.schedule().collectives) {
        bytes += collective.bytes;
    }
    if (bytes > kMostBytes || !check_deadlock(plan).deadlock_free) {
        return;
    }
    Fabric fabric(plan.design());
    const Player player(plan, fabric);
    fabric.run();
    if (!player.verified()) {
        throw std::logic_error("a checked schedule went wrong: " + player.wrong_data());
    }
}

const Design& small_torus() {
    static const Design design = make_design(Topology(torus({2, 3}), {.cores = 2, .ports = 2}),
                                             "dor", {.vnets = 2, .trees = 2}, Ties::random);
    return design;
}

Reader schedule_reader(const std::string& file) {
    return [file](std::string_view text) {
        const Plan plan(read_schedule(text, file, 96), small_torus());
        check(read_schedule(schedule_json(plan.schedule()), "written.json", 96));
        play(plan);
    };
}

/// The files of the ranks follow each other, with "<next>" between them.
chakra::TraceSet read_chakra_set(std::string_view text) {
    constexpr std::string_view kSeparator = "<next>";
    chakra::TraceSet set;
    while (!text.empty() || set.ranks() == 0) {
        const std::string_view file = text.substr(0, text.find(kSeparator));
        read_rank(set, file, "a.et");
        text.remove_prefix(std::min(text.size(), file.size() + kSeparator.size()));
    }
    return set;
}

void run_chakra_set(std::string_view text) {
    const chakra::Program program = match_ranks(
        read_chakra_set(text), {.given = {{"1", {Rank{1}, Rank{0}}}}, .dimensions = {2, 2, 3}});
    if (program.set.ranks() > small_torus().topology->cores()) {
        return;
    }
    chakra::Translation translation = translate(
        program, {.job = {.request = {.design = small_torus()}}, .algorithm = "halving_doubling"});
    std::optional<Plan> plan;
    try {
        plan.emplace(std::move(translation.schedule), small_torus(), translation.mapping);
    } catch (const InvalidInput& fault) {
        throw std::logic_error(std::string("a translated set fails the check: ") + fault.what());
    }
    play(*plan);
}

/// What a configuration writes must read back.
void dump(const Config& config) {
    Config().load_text(config.to_toml(), "written.toml");
    config.unused_keys();
}

Reader config_reader(const std::string& file) {
    return [file](std::string_view text) {
        Config config;
        config.load_text(text, file);
        dump(config);
    };
}

void read_overrides(std::string_view text) {
    Config config;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        config.set(line);
    }
    dump(config);
}

void route_graph(std::string_view text) {
    const Design design = make_design(Topology(read_graph(text, "graph.csv")), "table");
    if (!check_deadlock(design).deadlock_free) {
        throw std::logic_error("a generated table can deadlock");
    }
}

void play_noc_trace(std::string_view text) {
    Design design = small_torus();
    design.router.vnets = kMaxVnets;
    play(Plan(translate(noc_trace::read_trace(text, "a.json"), design, 5), design));
}

void check_table(std::string_view text) {
    Design design = make_design(Topology(kring(4, {1})), "table");
    design.routing = read_table(text, "table.csv", *design.topology);
    check_deadlock(design);
}

}  // namespace

const std::map<std::string, Reader>& readers() {
    static const std::map<std::string, Reader> all{
        {"anynet",
         [](std::string_view text) {
             make_design(Topology(read_anynet(text, "net").graph), "shortest");
         }},
        {"booksim", config_reader("a.cfg")},
        {"chakra", run_chakra_set},
        {"flows", [](std::string_view text) { read_flows(text, "flows.csv", 12, 8); }},
        {"graph", route_graph},
        {"groups", [](std::string_view text) { chakra::read_process_groups(text, "a.json"); }},
        {"layers", [](std::string_view text) { read_layers(text, "layers.csv"); }},
        {"liberty", [](std::string_view text) { CellLibrary(text, "a.lib"); }},
        {"msccl", schedule_reader("a.xml")},
        {"noc_trace", play_noc_trace},
        {"overrides", read_overrides},
        {"schedule", schedule_reader("a.json")},
        {"sizes", [](std::string_view text) { read_sizes(text, "sizes.csv", 12); }},
        {"stalls", [](std::string_view text) { read_stall_times(text, "a.csv", small_torus()); }},
        {"table", check_table},
        {"technology",
         [](std::string_view text) { technology_toml(read_technology(text, "a.toml")); }},
        {"toml", config_reader("a.toml")},
        {"trace", schedule_reader("a.csv")}};
    return all;
}

bool accepts(const Reader& reader, std::string_view text) {
    try {
        reader(text);
        return true;
    } catch (const InvalidInput&) {
        return false;
    }
}

}  // namespace cubenoc::test
