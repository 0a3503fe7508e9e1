#include "traffic/chakra/process_groups.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <set>

#include "traffic/formats/json_fields.hpp"

namespace cubenoc::chakra {
namespace {

using GroupsJson = nlohmann::json;

constexpr std::string_view kGroupsForm =
    R"(it must be a JSON object with the ranks of each pg_name, as in {"1": [0, 1], "2": [2, 3]})";

/// Refuses a name that comes twice, which the parser would let the later one win, and nesting deep
/// enough to overflow the stack when it is printed.
GroupsJson parse_groups(std::string_view text, const std::string& file) {
    std::set<std::string> names;
    const auto watch = [&](int depth, GroupsJson::parse_event_t event, const GroupsJson& item) {
        constexpr int kDeepest = 8;
        if (depth > kDeepest) {
            refuse("{}: {}", file, kGroupsForm);
        }
        if (depth == 1 && event == GroupsJson::parse_event_t::key &&
            !names.insert(item.get<std::string>()).second) {
            refuse("{}: the group '{}' comes twice", file, typed::shown(item.get<std::string>()));
        }
        return true;
    };
    try {
        return GroupsJson::parse(text, watch, true, true);
    } catch (const GroupsJson::parse_error& error) {
        refuse("{}:{}: this is not valid JSON; {}", file,
               LineIndex(text).line_at(std::max<std::size_t>(error.byte, 1) - 1), kGroupsForm);
    } catch (const GroupsJson::exception&) {
        refuse("{}: a number is out of range; {}", file, kGroupsForm);
    }
}

std::vector<Rank> ranks_of_group(const JsonFields& fields, const std::string& name) {
    std::vector<Rank> ranks;
    fields.read_list(name, ranks, kMaxCores - 1);
    std::vector<Rank> sorted = ranks;
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
        fields.refuse(name,
                      fmt::format("the group '{}' has rank {} twice", typed::shown(name), *twice));
    }
    return ranks;
}

/// PyTorch lists no ranks for a group of all ranks.
std::vector<Rank> ranks_of_pytorch_group(const JsonFields& fields) {
    std::vector<Rank> ranks = ranks_of_group(fields, "ranks");
    std::uint32_t size = 0;
    fields.read("group_size", size, kMaxCores);
    for (bool all = ranks.empty(); all && ranks.size() < size;) {
        ranks.push_back(Rank{static_cast<std::uint32_t>(ranks.size())});
    }
    return ranks;
}

}  // namespace

ProcessGroups read_process_groups(std::string_view text, const std::string& file) {
    const GroupsJson object = parse_groups(text, file);
    if (!object.is_object()) {
        refuse("{}: {}", file, kGroupsForm);
    }
    const JsonFields fields(object, file, [&](std::string_view name) {
        const std::size_t found = text.find(fmt::format("\"{}\"", name));
        return LineIndex(text).line_at(found == std::string_view::npos ? 0 : found);
    });
    ProcessGroups groups;
    for (const auto& item : object.items()) {
        groups[item.key()] = ranks_of_group(fields, item.key());
    }
    return groups;
}

ProcessGroups pytorch_process_groups(std::string_view input_values) {
    // The JSON list is the one string of a Python list.
    const std::size_t first = input_values.find("[{");
    const std::size_t last = input_values.rfind("}]");
    if (first == std::string_view::npos || last == std::string_view::npos || last < first) {
        return {};
    }
    const std::string no_file;
    ProcessGroups groups;
    std::size_t members = 0;
    try {
        for (const GroupsJson& item :
             parse_groups(input_values.substr(first, last + 2 - first), no_file)) {
            const JsonFields fields(item, no_file, [](std::string_view) { return 0; });
            std::vector<Rank> ranks = ranks_of_pytorch_group(fields);
            members += ranks.size();
            if (!ranks.empty() && members <= kMaxCores) {
                groups[fields.text("pg_name")] = std::move(ranks);
            }
        }
    } catch (const InvalidInput&) {
        return {};
    }
    return groups;
}

}  // namespace cubenoc::chakra
