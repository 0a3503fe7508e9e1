#include "testbench/config/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "testbench/config/state.hpp"

namespace cubenoc {
namespace {

constexpr std::array<std::string_view, 13> kStatusNames{
    "ok",        "saturated", "deadlock", "wrong_data", "lost_flit", "mismatch",   "protocol_error",
    "assertion", "timeout",   "unmet",    "invalid",    "error",     "interrupted"};

constexpr int kMaxStoredDepth = 64;

const Json* json_child(const Json& parent, std::string_view name) {
    if (parent.is_array()) {
        const std::int64_t position = typed::integer(name).value_or(-1);
        return position >= 0 && position < std::ssize(parent) ? &parent[position] : nullptr;
    }
    const auto found = parent.find(name);
    return found == parent.end() ? nullptr : &*found;
}

}  // namespace

std::string_view status_name(Status status) {
    return kStatusNames.at(static_cast<std::size_t>(status));
}

Status status_of(const Json& result) {
    const auto* const found = std::ranges::find(kStatusNames, result.value("status", ""));
    return found == kStatusNames.end() ? Status::kError
                                       : static_cast<Status>(found - kStatusNames.begin());
}

int exit_status(Status status) {
    switch (status) {
        case Status::kOk:
        case Status::kSaturated:
            return 0;
        case Status::kInvalid:
            return 2;
        case Status::kError:
            return 3;
        case Status::kInterrupted:
            return 130;
        default:
            return 1;
    }
}

std::string_view version() { return CUBENOC_VERSION; }

Json envelope(std::string_view kind, Status status) {
    return {{"format", kJsonFormat},
            {"kind", kind},
            {"version", version()},
            {"status", status_name(status)}};
}

void set_failure(Json& result, Status status, std::string_view message) {
    result["status"] = status_name(status);
    result["error"]["message"] = message;
}

Json config_json(const Config& config) {
    Json nested = Json::object();
    for (const Key* key : config.state().keys()) {
        if (config.state().used.contains(key->name)) {
            Json* field = &nested;
            for (const std::string& part : typed::split(key->name, '.')) {
                field = &(*field)[part];
            }
            *field = value_json(config.state().effective(*key));
        }
    }
    return nested;
}

Json inputs_json(const Config& config) {
    Json hashes = Json::object();
    for (const auto& [file, hash] : config.state().input_hashes) {
        hashes[file] = hash;
    }
    return hashes;
}

const Json* find_field(const Json& result, std::string_view path) {
    if (const Json* const whole = json_child(result, path)) {
        return whole;
    }
    const std::size_t dot = path.find('.');
    const Json* const first =
        dot == std::string_view::npos ? nullptr : json_child(result, path.substr(0, dot));
    return first == nullptr ? nullptr : find_field(*first, path.substr(dot + 1));
}

std::string json_text(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json parse_stored(std::string_view text, const std::string& name) {
    const auto limit_depth = [&name](int depth, Json::parse_event_t, Json&) {
        if (depth > kMaxStoredDepth) {
            refuse("{}: it is nested more than {} deep", name, kMaxStoredDepth);
        }
        return true;
    };
    Json stored;
    try {
        stored = Json::parse(text, limit_depth);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        refuse("{}: {}", name, typed::shown(message.substr(message.find(' ') + 1)));
    }
    if (!stored.is_object() || !stored.contains("format") ||
        !stored["format"].is_number_integer()) {
        refuse("{}: cubenoc did not write it; it has no `format`", name);
    }
    if (stored["format"] > kJsonFormat) {
        refuse("{}: its format is {}, and cubenoc {} reads format {}; use a newer cubenoc", name,
               stored["format"].dump(), version(), kJsonFormat);
    }
    return stored;
}

Json read_stored(const std::filesystem::path& file) {
    return parse_stored(read_file(file), file.string());
}

}  // namespace cubenoc
