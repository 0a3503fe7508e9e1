// The two promises: what worked with a release keeps working, and what it stored keeps opening.
// Each folder beside this file holds what scripts/pin-release took from one release.
#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "io/files.hpp"
#include "io/typed.hpp"
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

namespace fs = std::filesystem;

const fs::path kReleases = CUBENOC_SOURCE_DIR "/tests/release";

Words releases() {
    Words versions;
    for (const auto& entry : fs::directory_iterator(kReleases)) {
        if (entry.is_directory()) {
            versions.push_back(entry.path().filename());
        }
    }
    return versions;
}

Words lines_of(const std::string& text) {
    std::istringstream stream(text);
    Words lines;
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

/// A search may find a faster schedule, and synthesis depends on the version of Yosys, so their
/// results keep only their fields.
enum class Keeps { kValues, kFields };

void expect_value_kept(const Json& then, const Json& now, const std::string& path) {
    if (path.ends_with(".bound_cycles") || path.ends_with(".bound_steps")) {
        EXPECT_GE(now, then) << path;
    } else if (path.ends_with(".bound") && then.is_number()) {
        EXPECT_LE(now, then.get<double>() * (1 + 1e-9)) << path;
    } else if (path.starts_with("predicted/") && then.is_number_float()) {
        // A model may add up the same rates in another order.
        EXPECT_NEAR(now.get<double>(), then.get<double>(), then.get<double>() * 1e-12) << path;
    } else if (path.ends_with(".files")) {
        // A later release may export more modules.
        EXPECT_THAT(now.get<Words>(), testing::IsSupersetOf(then.get<Words>())) << path;
    } else {
        EXPECT_EQ(now, then) << path;
    }
}

void expect_kept(const Json& then, const Json& now, const std::string& path, Keeps keeps) {
    const bool in_words = path.ends_with(".version") || path.ends_with(".notes") ||
                          path.ends_with("bound_by") || path.ends_with("bound_steps_by") ||
                          path.ends_with(".caveats");
    if (then.is_object()) {
        for (const auto& field : then.items()) {
            const std::string inner = path + "." + field.key();
            ASSERT_TRUE(now.contains(field.key())) << inner << " is gone";
            expect_kept(field.value(), now[field.key()], inner, keeps);
        }
    } else if (keeps == Keeps::kFields || in_words) {
        EXPECT_TRUE(then.is_null() || then.type() == now.type()) << path;
    } else if (then.is_array() && now.is_array() && then.size() == now.size()) {
        for (std::size_t at = 0; at < then.size(); ++at) {
            expect_kept(then[at], now[at], fmt::format("{}.{}", path, at), keeps);
        }
    } else {
        expect_value_kept(then, now, path);
    }
}

/// The cells of each column, by its name.
Json columns_of(const std::string& csv) {
    const Words rows = lines_of(csv);
    const Words names = typed::split(rows.at(0), ',');
    Json columns = Json::object();
    for (std::size_t column = 0; column < names.size(); ++column) {
        Json& cells = columns[names[column]] = Json::array();
        for (std::size_t row = 1; row < rows.size(); ++row) {
            cells.push_back(typed::split(rows[row], ',').at(column));
        }
    }
    return columns;
}

class Release : public ProgramTest, public testing::WithParamInterface<std::string> {
protected:
    Release() {
        fs::remove_all(folder.path() / "examples");
        fs::copy(pinned("examples"), folder.path() / "examples", fs::copy_options::recursive);
    }

    static fs::path pinned(const fs::path& name) { return kReleases / GetParam() / name; }

    /// As if the release had written it in this test's folder.
    std::string stored(const fs::path& name) const {
        return std::regex_replace(read_file(pinned("stored" / name)), std::regex("@FOLDER@"),
                                  fs::canonical(folder.path()).string());
    }

    void restore(const std::string& name) const {
        fs::remove_all(folder.path() / name);
        for (const auto& entry : fs::recursive_directory_iterator(pinned("stored") / name)) {
            if (entry.is_regular_file()) {
                const fs::path file = entry.path().lexically_relative(pinned("stored"));
                folder.write(file, stored(file));
            }
        }
    }

    Json restored_result(const std::string& name) const {
        restore(name);
        return Json::parse(stored(name + "/result.json"));
    }

    void expect_runs_kept(const std::string& more_settings) const {
        const Words runs = lines_of(read_file(pinned("runs.jsonl")));
        ASSERT_GE(runs.size(), 40);
        for (const std::string& line : runs) {
            const Json run = Json::parse(line);
            const std::string settings = run["settings"].get<std::string>() + more_settings;
            SCOPED_TRACE(settings);
            expect_kept(run["result"], result("run " + settings), "", Keeps::kValues);
        }
    }

    void expect_file_kept(const fs::path& file, Keeps keeps) const {
        ASSERT_TRUE(exists(file)) << file;
        const std::string then = stored(file);
        const std::string now = folder.read(file);
        if (file.extension() == ".json") {
            expect_kept(Json::parse(then), Json::parse(now), file, keeps);
        } else if (file.extension() == ".csv") {
            expect_kept(columns_of(then), columns_of(now), file, keeps);
        } else if (file.extension() == ".toml") {
            EXPECT_THAT(lines_of(now), testing::IsSupersetOf(lines_of(then))) << file;
        }
    }
};

TEST_P(Release, RunsKeepTheirDigestsCyclesAndCounters) { expect_runs_kept(""); }

TEST_P(Release, RunsKeepThemOnAStructuralNetworkToo) { expect_runs_kept(" run.structural=true"); }

TEST_P(Release, KeysKeepTheirDefaultsAndChoices) {
    const Json listed = result("keys");
    Json keys;
    for (const Json& key : listed["keys"]) {
        keys[key["name"].get<std::string>()] = key;
    }
    for (const std::string& line : lines_of(read_file(pinned("keys.jsonl")))) {
        const Json key = Json::parse(line);
        const std::string name = key["name"];
        ASSERT_TRUE(keys.contains(name)) << name;
        EXPECT_EQ(keys[name]["default"], key["default"]) << name;
        EXPECT_THAT(keys[name]["choices"].get<Words>(),
                    testing::IsSupersetOf(key["choices"].get<Words>()))
            << name;
    }
}

TEST_P(Release, CommandsKeepTheirFlags) {
    for (const std::string& line : lines_of(read_file(pinned("flags.txt")))) {
        const Words flag = words(line);
        EXPECT_THAT(cubenoc(flag[0] + " --help").out, testing::HasSubstr(flag[1] + " ")) << line;
    }
}

TEST_P(Release, CommandsWriteTheSameFieldsAndTakeTheirOldFolders) {
    for (const std::string& line : lines_of(read_file(pinned("folders.txt")))) {
        SCOPED_TRACE(line);
        const std::string name = line.substr(0, line.find(' '));
        const std::string command = line.substr(name.size()) + " --out " + name;
        const Keeps keeps =
            name == "tuned" || name == "paths" || name == "synth" ? Keeps::kFields : Keeps::kValues;
        result(command);
        for (const auto& entry : fs::directory_iterator(pinned("stored") / name)) {
            const fs::path file = name / entry.path().filename();
            if (entry.is_regular_file() && file.filename() != ".origin.json") {
                expect_file_kept(file, keeps);
            }
        }
        restore(name);
        if (name == "export") {
            folder.write("export/sv/cubenoc_router.sv", "// Stands for the release's module.\n");
        }
        result(command);
    }
}

TEST_P(Release, ASweepReusesNoPointOfAnotherVersion) {
    restore("sweep");
    const Ending again = cubenoc(
        "sweep topology.k=2 traffic.algorithm=ring traffic.bytes=256 --vary router.stages=1,3 "
        "--out sweep --json");
    EXPECT_THAT(again.err, testing::HasSubstr("come from cubenoc " + GetParam()));
    const Json points = again.json()["points"];
    ASSERT_EQ(points.size(), 2);
    for (const Json& point : points) {
        EXPECT_NE(point["version"], GetParam());
    }
}

TEST_P(Release, StoredResultsGiveTheirReports) {
    for (const auto& [name, shown] : {std::pair<std::string, std::string>("collective", "/digest"),
                                      {"synthetic", "/links/busiest/flits"},
                                      {"trace", "/collective/description"},
                                      {"tuned", "/description"},
                                      {"sweep", "/varied/0"}}) {
        const Json field = restored_result(name).at(Json::json_pointer(shown));
        fs::remove(folder.path() / name / "report.html");
        result("report " + name);
        EXPECT_THAT(
            folder.read(name + "/report.html"),
            testing::HasSubstr(field.is_string() ? field.get<std::string>() : field.dump()));
    }
}

TEST_P(Release, StoredConfigurationsAndTracesRepeatTheirRuns) {
    for (const std::string name : {"collective", "synthetic", "trace"}) {
        const Json run = restored_result(name);
        const Ending again =
            cubenoc(fmt::format("run {0}/config.toml --out {0} --wave --json", name));
        EXPECT_EQ(again.err, "");
        EXPECT_EQ(again.json()["digest"], run["digest"]) << name;
    }
    const Json recorded = restored_result("collective");
    const Json replayed = result("run topology.k=2 traffic.file=collective/trace.csv");
    EXPECT_EQ(replayed["cycles"], recorded["cycles"]);
    EXPECT_EQ(replayed["flits"], recorded["flits"]);
}

TEST_P(Release, StoredSchedulesAndTablesRun) {
    restore("schedule");
    const Ending plain = cubenoc("run topology.k=2 traffic.file=schedule/schedule.json --json");
    EXPECT_EQ(plain.err, "");
    EXPECT_EQ(plain.json()["digest"], result("run schedule/config.toml")["digest"]);

    const Json paths = restored_result("paths");
    const Json routed = result("run topology.k=4 topology.n=1 traffic.file=paths/schedule.json");
    EXPECT_EQ(routed["collective"]["steps"], paths["steps"]);
    EXPECT_EQ(routed["collective"]["verified"], true);

    const Json tuning = restored_result("tuned");
    EXPECT_EQ(result("run tuned/replay.toml")["cycles"], tuning["tuned_cycles"]);

    restore("table");
    EXPECT_EQ(result("run table/config.toml router.table=table/table.csv")["digest"],
              result("run table/config.toml")["digest"]);
}

INSTANTIATE_TEST_SUITE_P(Each, Release, testing::ValuesIn(releases()));

}  // namespace
}  // namespace cubenoc::test
