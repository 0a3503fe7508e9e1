#include "testbench/sweep/store.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "testbench/cli/failure.hpp"
#include "testbench/cli/out_folder.hpp"

namespace cubenoc {
namespace {

constexpr const char* kPointsFolder = "points";
constexpr std::size_t kNameDigits = 16;
const std::vector<std::string> kSweepFiles{"result.json", "points.csv", "report.html"};

/// As `PointStore::file` names them, so that nothing of the user's is taken for one.
bool is_point_name(const std::string& name) {
    return name.find_first_not_of("0123456789abcdef") == kNameDigits &&
           name.substr(kNameDigits).starts_with(".json");
}

std::set<std::string> point_files(const std::filesystem::path& folder) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder / kPointsFolder)) {
        if (is_point_name(entry.path().filename())) {
            names.insert(entry.path().filename());
        }
    }
    return names;
}

}  // namespace

PointStore::PointStore(const Invocation& invocation, const std::string& share, const Names& names)
    : folder_(invocation.out), held_(folder_, share), names_(names(version())) {
    const std::string other = difference(names);
    if (!other.empty() && !held_.alone()) {
        refuse("another sweep is writing to {}: {}. Wait until it ends, or choose another --out",
               folder_.string(), other);
    }
    if (!other.empty() && !invocation.flag("--overwrite")) {
        refuse_overwrite(folder_, other);
    }
    protect_users_files(invocation, kSweepFiles);
    make_out_folder(folder_ / kPointsFolder);
    Json origin = envelope("origin");
    origin.update({{"command", "sweep"}, {"files", kSweepFiles}, {"points", names_}});
    const std::filesystem::path origin_file = folder_ / kOriginFile;
    if (!other.empty()) {
        remove_earlier_results(invocation);
        remove_other_points();
    }
    if (!std::filesystem::exists(origin_file) || read_file(origin_file) != json_text(origin)) {
        write_file(held_.draft() / kOriginFile, json_text(origin));
        held_.publish();
    }
    if (share.empty()) {
        remove_drafts();
    } else {
        held_.admit_others();
    }
}

std::string PointStore::difference(const Names& names) const {
    if (!std::filesystem::exists(folder_ / kOriginFile)) {
        return "";
    }
    try {
        const Json origin = read_stored(folder_ / kOriginFile);
        if (origin.at("command") != "sweep") {
            return "they come from another command";
        }
        const std::string writer = origin.at("version");
        const std::vector<std::string> as_written = names(writer);
        const std::set<std::string> own(as_written.begin(), as_written.end());
        const auto others = std::ranges::count_if(origin.at("points"), [&own](const Json& name) {
            return !own.contains(name.get<std::string>());
        });
        if (others != 0) {
            return fmt::format("{} of its {} points differ in a key, an input file or a flag",
                               others, origin["points"].size());
        }
        if (writer != version()) {
            print_warning(fmt::format(
                "the points in {} come from cubenoc {}, and a result may have been corrected "
                "since, "
                "so all of them run again. To only redraw a stored sweep, use `cubenoc report`",
                folder_.string(), typed::shown(writer)));
        }
        return "";
    } catch (const std::exception& error) {
        return error.what();
    }
}

void PointStore::remove_other_points() const {
    std::set<std::string> others = point_files(folder_);
    for (const std::string& name : names_) {
        others.erase(name + ".json");
    }
    for (const std::string& name : others) {
        std::filesystem::remove(folder_ / kPointsFolder / name);
    }
}

std::filesystem::path PointStore::file(std::size_t point) const {
    return folder_ / kPointsFolder / (names_[point] + ".json");
}

std::optional<Json> PointStore::load(std::size_t point) {
    try {
        Json result = read_stored(file(point));
        const Json inputs = result.value("inputs", Json::object());
        const auto [current, fresh] = inputs_current_.try_emplace(inputs.dump());
        if (fresh) {
            current->second = inputs_unchanged(inputs);
        }
        return current->second ? std::optional(std::move(result)) : std::nullopt;
    } catch (const InvalidInput&) {
        return std::nullopt;
    }
}

void PointStore::save(std::size_t point, const Json& result) const {
    write_file(file(point), json_text(result));
}

void PointStore::forget(std::size_t point) const { std::filesystem::remove(file(point)); }

std::size_t PointStore::stored() const {
    const std::set<std::string> files = point_files(folder_);
    return std::ranges::count_if(
        names_, [&files](const std::string& name) { return files.contains(name + ".json"); });
}

void PointStore::remove_drafts(const std::vector<std::size_t>& points) const {
    std::set<std::string_view> own;
    for (const std::size_t point : points) {
        own.insert(names_[point]);
    }
    for (const std::string& name : point_files(folder_)) {
        if (name.ends_with(".part") && own.contains(name.substr(0, kNameDigits))) {
            std::filesystem::remove(folder_ / kPointsFolder / name);
        }
    }
}

void PointStore::remove_drafts() const {
    held_.remove_drafts(kSweepFiles);
    for (const std::string& name : point_files(folder_)) {
        if (name.ends_with(".part")) {
            std::filesystem::remove(folder_ / kPointsFolder / name);
        }
    }
}

}  // namespace cubenoc
