#include "testbench/sweep/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/typed.hpp"
#include "testbench/config/value.hpp"
#include "testbench/report/typed_settings.hpp"

namespace cubenoc {
namespace {

bool names_a_file(const std::string& word) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(word, ignored);
}

/// BookSim's keys are not declared, so there a value counts as a path if the file exists.
std::string absolute_value(const std::string& name, const std::string& value) {
    const Key* const key = find_key(typed::lower(typed::trim(name)));
    if (key == nullptr) {
        return name.ends_with("file") && names_a_file(value) ? resolved_path(value) : value;
    }
    try {
        const Json paths =
            key->type == KeyType::kPath ? value_json(parse_value(*key, value)) : Json();
        return paths.is_null() ? value : report::typed_value(key->name, paths);
    } catch (const InvalidInput&) {
        return value;
    }
}

/// As one item of a list, which is cut at `separator` outside quotes.
std::string as_one_item(const std::string& value, char separator) {
    const char quote = value.find('"') == std::string::npos ? '"' : '\'';
    return typed::split(value + separator, separator).size() == 2
               ? value
               : fmt::format("{0}{1}{0}", quote, value);
}

std::string absolute_vary(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string name = text.substr(0, equals);
    std::vector<std::string> values = typed::split(text.substr(equals + 1), ',');
    for (std::string& value : values) {
        value = as_one_item(absolute_value(name, value), ',');
    }
    return fmt::format("{}={}", name, fmt::join(values, ","));
}

std::string absolute_case(const std::string& text) {
    std::vector<std::string> words = typed::split(text, ' ');
    std::erase(words, "");
    for (std::string& word : words) {
        const std::size_t equals = word.find('=');
        word = equals == std::string::npos
                   ? as_one_item(resolved_path(typed::unquote(word)), ' ')
                   : word.substr(0, equals + 1) +
                         as_one_item(
                             absolute_value(word.substr(0, equals), word.substr(equals + 1)), ' ');
    }
    return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace

std::vector<std::string> deciding_flags(const Invocation& invocation) {
    std::vector<std::string> words;
    for (const char* flag :
         {"--case", "--vary", "--seeds", "--rank", "--pareto", "--show", "--expect"}) {
        for (const std::string& value : invocation.options(flag)) {
            words.insert(words.end(), {flag, value});
        }
    }
    for (const char* flag : {"--saturation", "--area", "--skip-invalid"}) {
        if (invocation.flag(flag)) {
            words.emplace_back(flag);
        }
    }
    return words;
}

Json sweep_arguments(const Invocation& invocation, const SweepGrid& grid) {
    std::vector<std::string> settings;
    std::set<std::string> files;
    for (const std::string& word : invocation.settings) {
        const std::size_t equals = word.find('=');
        if (equals < word.find('/') && !names_a_file(word)) {
            settings.push_back(word.substr(0, equals + 1) +
                               absolute_value(word.substr(0, equals), word.substr(equals + 1)));
        } else {
            settings.push_back(*files.insert(resolved_path(word)).first);
        }
    }
    for (std::size_t group = 0; group < grid.groups(); ++group) {
        for (const auto& [key, value] : grid.settings(group)) {
            if (key == kCaseFile) {
                files.insert(resolved_path(value));
            }
        }
    }
    if (std::ranges::any_of(files, [](const std::string& file) {
            return file == "/dev/stdin" || file.starts_with("/proc/") || !names_a_file(file);
        })) {
        return nullptr;
    }
    std::vector<std::string> flags = deciding_flags(invocation);
    for (std::size_t at = 0;
         at + 1 < flags.size() && (flags[at] == "--case" || flags[at] == "--vary"); at += 2) {
        flags[at + 1] = (flags[at] == "--case" ? absolute_case : absolute_vary)(flags[at + 1]);
    }
    return {{"settings", settings}, {"flags", flags}, {"files", files}};
}

std::vector<std::string> point_arguments(const SweepGrid& grid, std::size_t group,
                                         const Json& seed) {
    std::vector<std::string> words;
    for (const auto& [key, value] : grid.settings(group)) {
        words.push_back(key == kCaseFile ? resolved_path(value)
                                         : key + "=" + absolute_value(key, value));
    }
    if (grid.seeds() > 1 && !seed.is_null()) {
        words.push_back("seed=" + seed.dump());
    }
    return words;
}

}  // namespace cubenoc
