#include "testbench/compare/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "testbench/compare/side.hpp"
#include "testbench/config/value.hpp"
#include "testbench/report/typed_settings.hpp"

namespace cubenoc::compare {
namespace {

void collect_keys(const Json& table, const std::string& prefix, std::vector<std::string>& names) {
    for (const auto& entry : table.items()) {
        const std::string name = prefix + entry.key();
        if (entry.value().is_object()) {
            collect_keys(entry.value(), name + ".", names);
        } else if (std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    }
}

/// What a value comes to. A file is its contents, since a baseline is often made in another folder,
/// and `8x8` is `8`, since topology.n tells them apart where they differ.
Json meaning(const Key* key, const Json& value, const Json& result) {
    if (value.is_array()) {
        Json items = Json::array();
        for (const Json& item : value) {
            items.push_back(meaning(key, item, result));
        }
        const bool even = key != nullptr && key->name == "topology.k" && !items.empty() &&
                          std::count(items.begin(), items.end(), items[0]) == std::ssize(items);
        return even ? items[0] : items;
    }
    const Json& inputs = field(result, "inputs");
    return value.is_string() && inputs.contains(value) ? inputs[value.get<std::string>()] : value;
}

bool same_setting(const std::string& name, const Json& a, const Json& b) {
    const Json& value_a = field(a["config"], name);
    const Json& value_b = field(b["config"], name);
    return value_a == value_b ||
           meaning(find_key(name), value_a, a) == meaning(find_key(name), value_b, b);
}

Json key_entry(const std::string& name, const Json& a, const Json& b) {
    const auto text = [&name](const Json& result) {
        const Json* const value = find_field(result["config"], name);
        return value == nullptr ? Json() : Json(report::typed_value(name, *value));
    };
    return {{"key", name}, {"a", text(a)}, {"b", text(b)}};
}

std::vector<int> release_of(const Json& result) {
    std::vector<int> parts;
    std::istringstream text(result.value("version", ""));
    for (int part = 0; text >> part; text.ignore()) {
        parts.push_back(part);
    }
    return parts;
}

struct InputFile {
    std::filesystem::path path;
    Json hash;
};

std::vector<InputFile> input_files(const Json& result) {
    std::vector<InputFile> files;
    for (const auto& entry : field(result, "inputs").items()) {
        files.push_back({entry.key(), entry.value()});
    }
    return files;
}

Json input_json(const InputFile& file) {
    return {{"path", file.path.string()}, {"hash", file.hash}};
}

}  // namespace

void SettingChanges::add(const Json& a, const Json& b, bool alike) {
    if (!field(a, "config").is_object() || !field(b, "config").is_object()) {
        return;
    }
    known_ = true;
    std::vector<std::string> names;
    collect_keys(a["config"], "", names);
    collect_keys(b["config"], "", names);
    for (const std::string& name : names) {
        if (find_field(a["config"], name) == nullptr || find_field(b["config"], name) == nullptr) {
            add_lone_key(name, a, b, alike);
        } else if (!same_setting(name, a, b)) {
            note(differing_, name, key_entry(name, a, b));
        }
    }
    add_inputs(a, b);
}

/// A result lists only the keys that had an effect. So a key that one result alone has, at its
/// default, follows from another difference, or is one that the other's release did not know.
void SettingChanges::add_lone_key(const std::string& name, const Json& a, const Json& b,
                                  bool alike) {
    const bool in_a = find_field(a["config"], name) != nullptr;
    const Json& value = field((in_a ? a : b)["config"], name);
    const bool newer = release_of(in_a ? a : b) > release_of(in_a ? b : a);
    const Key* const key = find_key(name);
    // A result has what `auto` came to, and does not say whether the user chose that.
    const bool at_default =
        value.is_null() ||
        (key != nullptr &&
         (key->fallback == "auto" ? alike || !newer
                                  : value == value_json(parse_value(*key, key->fallback))));
    // A whole workload may come with nothing but defaults.
    const bool names_workload = name.starts_with("workload.") && name.ends_with(".kind");
    if (!at_default || names_workload) {
        note(differing_, name, key_entry(name, a, b));
    } else if (newer || !value.is_null()) {
        note(newer ? new_ : defaults_, "default " + name, key_entry(name, a, b));
    }
}

/// Files are paired by their path, then by their contents, and then by their name.
void SettingChanges::add_inputs(const Json& a, const Json& b) {
    std::vector<InputFile> left = input_files(a);
    std::vector<InputFile> right = input_files(b);
    const auto pair_by = [&](const auto& trait) {
        std::erase_if(left, [&](const InputFile& file) {
            const auto other = std::ranges::find(right, trait(file), trait);
            if (other == right.end()) {
                return false;
            }
            if (other->hash != file.hash) {
                note(inputs_, fmt::format("a {}", file.path.string()),
                     {{"a", input_json(file)}, {"b", input_json(*other)}});
            }
            right.erase(other);
            return true;
        });
    };
    pair_by([](const InputFile& file) { return file.path; });
    pair_by([](const InputFile& file) { return file.hash; });
    pair_by([](const InputFile& file) { return file.path.filename(); });
    for (const InputFile& file : left) {
        note(inputs_, fmt::format("a {}", file.path.string()),
             {{"a", input_json(file)}, {"b", nullptr}});
    }
    for (const InputFile& file : right) {
        note(inputs_, fmt::format("b {}", file.path.string()),
             {{"a", nullptr}, {"b", input_json(file)}});
    }
}

void SettingChanges::note(Json& list, const std::string& name, Json entry) {
    if (noted_.insert(name).second) {
        list.push_back(std::move(entry));
    }
}

Json SettingChanges::fields() const {
    if (!known_) {
        return {{"keys", nullptr}, {"inputs", nullptr}};
    }
    Json names = Json::array();
    for (const Json& entry : differing_) {
        names.push_back(entry["key"]);
    }
    std::sort(names.begin(), names.end());
    return {{"keys",
             {{"count", names.size()},
              {"names", names},
              {"differing", differing_},
              {"defaults", defaults_},
              {"new", new_}}},
            {"inputs", {{"count", inputs_.size()}, {"differing", inputs_}}}};
}

}  // namespace cubenoc::compare
