#include "testbench/compare/side.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/cli/command.hpp"

namespace cubenoc::compare {
namespace {

void require_result(const Json& result, const std::string& file) {
    for (const char* const name : {"kind", "version", "status"}) {
        if (!field(result, name).is_string()) {
            refuse("{}: it is not a result of cubenoc; it has no `{}`", file, name);
        }
    }
    const std::string kind = result["kind"];
    std::vector<std::string> kinds = Registry<Command>::names();
    std::erase_if(kinds, [](const std::string& name) {
        return !Registry<Command>::get(name).operands.empty();
    });
    if (std::ranges::count(kinds, kind) == 0) {
        refuse("{}: its kind is '{}'; compare takes the results of {}", file, typed::shown(kind),
               fmt::join(kinds, ", "));
    }
}

}  // namespace

Side read_side(const std::string& name, const Config& config) {
    Side side{name, name};
    std::error_code unreadable;
    if (std::filesystem::is_directory(name, unreadable)) {
        side.file /= "result.json";
        if (!std::filesystem::exists(side.file, unreadable) && !unreadable) {
            refuse("{0} has no result.json; a command stores it there with --out {0}", name);
        }
    } else if (!std::filesystem::exists(name, unreadable) && !unreadable) {
        refuse("'{}' does not exist; name a result folder, or a file that holds a JSON result",
               typed::shown(name));
    }
    if (side.file.filename() == "result.json") {
        side.folder = std::filesystem::absolute(side.file).parent_path();
    }
    const std::string text = config.read_input(side.file);
    if (text.find('\0') != std::string::npos) {
        refuse("{}: it is not UTF-8 text; if it is UTF-16, save it as UTF-8", side.file.string());
    }
    if (!typed::trim(typed::without_byte_order_mark(text)).starts_with('{')) {
        refuse("{}: it is not a JSON object; a command prints its result as one with --json",
               side.file.string());
    }
    side.result = parse_stored(text, side.file.string());
    require_result(side.result, side.file.string());
    // `schedule --json` lists the transfers, where result.json counts them.
    if (const Json& transfers = field(side.result, "transfers"); transfers.is_array()) {
        side.result["transfers"] = transfers.size();
    }
    return side;
}

bool finished(const Json& result) {
    const Status status = status_of(result);
    return exit_status(status) == 0 || status == Status::kUnmet;
}

const Json& field(const Json& json, std::string_view path) {
    static const Json kNull;
    const Json* const found = find_field(json, path);
    return found == nullptr ? kNull : *found;
}

Json outcome_fields(const Json& result) {
    return {{"status", field(result, "status")},
            {"finished", finished(result)},
            {"error", field(result, "error.message")},
            {"digest", field(result, "digest")}};
}

Json same_digest(const Json& a, const Json& b) {
    const auto has_digest = [](const Json& result) {
        return finished(result) && field(result, "digest").is_string();
    };
    return has_digest(a) && has_digest(b) ? Json(a["digest"] == b["digest"]) : Json();
}

}  // namespace cubenoc::compare
