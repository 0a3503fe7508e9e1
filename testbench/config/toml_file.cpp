#include "testbench/config/toml_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "hw/base/require.hpp"
#include "io/typed.hpp"
#include "testbench/config/state.hpp"
#include "testbench/config/toml_syntax.hpp"

namespace cubenoc {
namespace {

/// toml++ limits the nesting of values but not of dotted keys, which it then walks recursively.
constexpr std::ptrdiff_t kMaxTomlDots = 10000;
constexpr std::int64_t kTomlFormat = 1;

std::string toml_scalar(const toml::node& node, const Key& key) {
    if (const auto* text = node.as_string()) {
        return text->get();
    }
    if (const auto* integer = node.as_integer()) {
        return fmt::to_string(integer->get());
    }
    if (const auto* real = node.as_floating_point()) {
        // The parser keeps only the width of a number's text, which is enough to restore 20.000.
        const std::string grouped = fmt::format("{:.3f}", real->get());
        const bool as_written =
            node.source().end.column - node.source().begin.column == grouped.size() &&
            typed::real(grouped) == real->get();
        return as_written ? grouped : fmt::to_string(real->get());
    }
    if (const auto* boolean = node.as_boolean()) {
        return fmt::to_string(boolean->get());
    }
    refuse("{} holds a table, a date or a nested list; its type is {}", key.name, type_name(key));
}

/// A table in a list is one text, "a=1 b=2", as it would be written on the command line. So is a
/// pair.
std::string toml_item(const toml::node& node, const Key& key) {
    if (node.is_array() && key.type == KeyType::kPair) {
        std::vector<std::string> members;
        for (const toml::node& member : *node.as_array()) {
            members.push_back(toml_scalar(member, key));
        }
        return fmt::format("[{}]", fmt::join(members, ","));
    }
    const toml::table* const table = node.as_table();
    if (table == nullptr || !key.fields) {
        return toml_scalar(node, key);
    }
    std::vector<std::string> fields;
    for (const auto& [name, value] : *table) {
        std::string text = toml_scalar(value, key);
        std::erase(text, ' ');
        fields.push_back(fmt::format("{}={}", name.str(), text));
    }
    return fmt::format("{}", fmt::join(fields, " "));
}

KeyValue toml_value(const toml::node& node, const Key& key, const std::filesystem::path& folder) {
    const toml::array* const array = node.as_array();
    if (array == nullptr) {
        return parse_items(key, {toml_scalar(node, key)}, false, folder);
    }
    std::vector<std::string> items;
    for (const toml::node& item : *array) {
        items.push_back(toml_item(item, key));
    }
    return parse_items(key, items, true, folder);
}

class TomlLoader {
public:
    TomlLoader(Config::State& state, const std::filesystem::path& file,
               const std::filesystem::path& folder)
        : state_(state), file_(file), folder_(folder) {}

    void load(const toml::table& table, const std::string& prefix) {
        if (table.empty() && table_of(typed::lower(prefix)).starts_with("workload.")) {
            // A workload with every key at its default is still one.
            load(toml::table{{"kind", "auto"}}, prefix);
        }
        for (const auto& [part, node] : table) {
            const std::string name = prefix + std::string(part.str());
            if (node.is_table() && find_key(name) == nullptr && name.size() < kLongestName) {
                load(*node.as_table(), name + ".");
                continue;
            }
            const std::string place =
                fmt::format("{}:{}", file_.string(), part.source().begin.line);
            try {
                set(name, node, place);
            } catch (const InvalidInput& error) {
                throw InvalidInput(at_place(place, error.what()));
            }
        }
    }

private:
    static constexpr std::size_t kLongestName = 100;

    void set(const std::string& name, const toml::node& node, const std::string& place) {
        if (name == "format") {
            return;
        }
        const Key& key = require_key(name);
        if (!seen_.insert(&key).second) {
            refuse("{} is set twice", key.name);
        }
        state_.store(key, toml_value(node, key, folder_), place);
    }

    Config::State& state_;
    const std::filesystem::path& file_;
    const std::filesystem::path& folder_;
    std::set<const Key*> seen_;
};

}  // namespace

toml::table parse_toml(std::string_view text, const std::filesystem::path& name) {
    if (std::ranges::count(text, '.') > kMaxTomlDots) {
        refuse("{}: it is nested too deeply; the limit is {} dots", name.string(), kMaxTomlDots);
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::size_t line = error.source().begin.line;
        for (std::size_t skipped = 1; skipped < line; ++skipped) {
            text.remove_prefix(text.find('\n') + 1);
        }
        text = typed::trim(text.substr(0, text.find('\n')));
        const bool bare = text.find('=') != std::string_view::npos &&
                          text.find_first_of("\"'") == std::string_view::npos &&
                          error.description().find("redefine") == std::string_view::npos;
        refuse("{}:{}: `{}`: {}{}", name.string(), line, typed::shown(text),
               typed::shown(error.description()),
               bare ? R"(; in a file, text needs quotes, as in "mesh", "8x4" and "64KiB")" : "");
    }
}

bool is_toml(std::string_view text) {
    try {
        // An empty pipe is what a failed program leaves, and must not run the defaults.
        return !parse_toml(text, {}).empty();
    } catch (const InvalidInput&) {
        return text.find(';') == std::string_view::npos;
    }
}

void load_toml(Config::State& state, std::string_view text, const std::filesystem::path& name,
               const std::filesystem::path& folder) {
    const toml::table table = parse_toml(text, name);
    if (table.contains("format") && table["format"].value<std::int64_t>() != kTomlFormat) {
        refuse(
            "{}: its format is not {}, the one that cubenoc {} reads; it may need a newer cubenoc",
            name.string(), kTomlFormat, version());
    }
    TomlLoader(state, name, folder).load(table, "");
}

std::string effective_toml(Config::State& state) {
    std::string text = fmt::format("format = {}\n", kTomlFormat);
    std::string section;
    for (const Key* key : state.keys()) {
        const Json value =
            state.used.contains(key->name) ? value_json(state.effective(*key)) : Json();
        if (value.is_null()) {
            continue;
        }
        const std::size_t dot = key->name.rfind('.');
        if (dot != std::string::npos && key->name.substr(0, dot) != section) {
            section = key->name.substr(0, dot);
            text += fmt::format("\n[{}]\n", section);
        }
        // JSON's numbers, strings and arrays are also TOML's.
        text += fmt::format("{} = {}\n", key->name.substr(dot + 1),
                            value.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
    return text;
}

}  // namespace cubenoc
