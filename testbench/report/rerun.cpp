#include "testbench/report/rerun.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

#include "testbench/cli/held_folder.hpp"
#include "testbench/config/value.hpp"
#include "testbench/report/stored.hpp"
#include "testbench/report/typed_settings.hpp"

namespace cubenoc::report {
namespace {

void append_words(CommandWords& words, const CommandWords& more) {
    words.insert(words.end(), more.begin(), more.end());
}

CommandWords words_at(const Json& json, std::string_view path) {
    CommandWords words;
    std::ranges::transform(list_at(json, path), std::back_inserter(words), shown);
    return words;
}

/// The settings of a group as they were typed. A case's file has no key.
CommandWords varied_settings(const Json& point) {
    CommandWords words;
    if (const Json* const settings = find_field(point, "settings")) {
        for (const auto& setting : settings->items()) {
            words.push_back((setting.key() == "case" ? "" : setting.key() + "=") +
                            shown(setting.value()));
        }
    }
    return words;
}

/// What a point needs beside its seed, and beside its load if the sweep searched for that.
CommandWords case_settings(const Json& point) {
    CommandWords words = point.contains("config") ? needed_settings(point) : varied_settings(point);
    std::erase_if(words, [&point](const std::string& word) {
        return word.starts_with("seed=") ||
               (point.contains("curve") && word.starts_with("traffic.load="));
    });
    if (point.contains("curve")) {
        words.emplace_back("traffic.kind=synthetic");
    }
    return words;
}

/// One word of a --case, which is split at spaces outside quotes.
std::string case_word(const std::string& setting) {
    const std::size_t value = setting.find('=') + 1;
    return setting.find(' ') == std::string::npos || setting[value] == '[' || setting[value] == '"'
               ? setting
               : fmt::format("{}\"{}\"", setting.substr(0, value), setting.substr(value));
}

/// A sweep that has not recorded its arguments is the list of its groups, each as a case.
CommandWords sweep_as_cases(const Json& sweep) {
    std::vector<CommandWords> cases;
    CommandWords seeds;
    bool saturation = false;
    for (const Json& point : list_at(sweep, "points")) {
        if (number_at(point, "group") == cases.size()) {
            cases.push_back(case_settings(point));
        }
        if (cases.size() == 1 && number_at(point, "seed")) {
            seeds.push_back(point["seed"].dump());
        }
        saturation = saturation || point.contains("curve");
    }
    CommandWords shared = cases.empty() ? CommandWords() : cases.front();
    for (const CommandWords& own : cases) {
        std::erase_if(shared, [&](const auto& word) { return std::ranges::count(own, word) == 0; });
    }
    CommandWords words = shared;
    for (CommandWords& own : cases) {
        std::erase_if(own, [&](const auto& word) { return std::ranges::count(shared, word) != 0; });
        std::ranges::transform(own, own.begin(), case_word);
        append_words(words, {"--case", fmt::format("{}", fmt::join(own, " "))});
    }
    if (!seeds.empty() && seeds != CommandWords{"1"}) {
        append_words(words, {"--vary", fmt::format("seed={}", fmt::join(seeds, ","))});
    }
    if (saturation) {
        words.emplace_back("--saturation");
    }
    if (find_field(sweep, "points.0.area.network_gate_equivalents") != nullptr) {
        words.emplace_back("--area");
    }
    for (const std::string flag : {"rank", "pareto"}) {
        if (const std::string field = text_at(sweep, flag + "_by.field"); !field.empty()) {
            const bool maximise = text_at(sweep, flag + "_by.maximise") == "true";
            append_words(words, {"--" + flag, field + (maximise ? ":max" : ":min")});
        }
    }
    return words;
}

CommandWords sweep_words(const Json& sweep) {
    if (find_field(sweep, "arguments.settings") == nullptr) {
        return sweep_as_cases(sweep);
    }
    CommandWords words = words_at(sweep, "arguments.settings");
    append_words(words, words_at(sweep, "arguments.flags"));
    return words;
}

std::string command_with(const Json& result, CommandWords words, const CommandWords& more) {
    const std::string kind = text_at(result, "kind");
    // A point of a sweep with --area also has the keys of its synthesis. Energy reads some of them.
    const bool metered = find_field(result, "config.tech.file") != nullptr;
    std::erase_if(words, [&](const std::string& word) {
        return kind == "run" &&
               (word.starts_with("synth.") || (word.starts_with("rtl.") && !metered));
    });
    words.insert(words.begin(), kind);
    append_words(words, more);
    const bool needs_out = kind == "export" || text_at(result, "config.cosim.coverage") == "true";
    if (needs_out && kind != "sweep" && std::ranges::count(more, "--out") == 0) {
        append_words(words, {"--out", kind == "export" ? "export" : "coverage"});
    }
    return shell_command(words);
}

/// Those that take a value, which are the ones that can change a result.
CommandWords recorded_flags(const std::filesystem::path& folder) {
    CommandWords words;
    if (!std::filesystem::exists(folder / kOriginFile)) {
        return words;
    }
    const Json flags = read_stored(folder / kOriginFile).value("flags", Json::object());
    for (const auto& flag : flags.items()) {
        for (const std::string& value : words_at(flags, flag.key())) {
            if (flag.key() != "--jobs") {
                append_words(words, {flag.key(), value});
            }
        }
    }
    return words;
}

void collect_inputs(const Json& result, std::set<std::string>& files) {
    if (const Json* const inputs = find_field(result, "inputs");
        inputs != nullptr && inputs->is_object()) {
        for (const auto& input : inputs->items()) {
            files.insert(input.key());
        }
    }
}

}  // namespace

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-+=./:,").find(letter) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    }
    return quoted + "'";
}

std::string shell_command(const CommandWords& words) {
    std::string command = "cubenoc";
    for (const std::string& word : words) {
        command += ' ' + shell_word(word);
    }
    return command;
}

std::string rerun_command(const Json& result, const CommandWords& more) {
    if (text_at(result, "kind") == "sweep") {
        return command_with(result, sweep_words(result), more);
    }
    const Json* const config = find_field(result, "config");
    return config != nullptr && config->is_object()
               ? command_with(result, needed_settings(result), more)
               : "";
}

std::string rerun_command(const std::filesystem::path& folder, const Json& result,
                          const CommandWords& more) {
    constexpr std::size_t kLongestCommand = 4000;
    CommandWords flags =
        text_at(result, "kind") == "sweep" ? CommandWords() : recorded_flags(folder);
    append_words(flags, more);
    const std::string command = rerun_command(result, flags);
    return command.size() > kLongestCommand && std::filesystem::exists(folder / "config.toml")
               ? command_with(result, {published_folder(folder) / "config.toml"}, flags)
               : command;
}

std::string point_command(const Json& sweep, const Json& point) {
    if (point.contains("config") || find_field(sweep, "arguments.settings") == nullptr) {
        return rerun_command(point);
    }
    CommandWords words{"run"};
    append_words(words, words_at(sweep, "arguments.settings"));
    append_words(words, words_at(point, "arguments"));
    return shell_command(words);
}

std::filesystem::path published_folder(const std::filesystem::path& folder) {
    const std::filesystem::path file = without_draft_folder(folder / "result.json");
    return std::filesystem::path(resolved_path(file)).parent_path();
}

Html command_block(std::string_view command) {
    return {command.empty()
                ? ""
                : fmt::format("<pre class=\"command\"><code>{}</code></pre>\n", escaped(command))};
}

std::string inputs_note(const Json& result) {
    constexpr std::size_t kNamedFiles = 4;
    std::set<std::string> files;
    for (const std::string& file : words_at(result, "arguments.files")) {
        files.insert(file);
    }
    collect_inputs(result, files);
    for (const Json& point : list_at(result, "points")) {
        collect_inputs(point, files);
    }
    if (files.empty()) {
        return "";
    }
    const bool piped = std::ranges::any_of(files, [](const std::string& file) {
        return file.starts_with("/proc/") || file.starts_with("/dev/fd/") || file == "/dev/stdin";
    });
    const std::size_t named = std::min(files.size(), kNamedFiles);
    return fmt::format(
        "It needs {}, unchanged: {}{}.{}", files.size() == 1 ? "this file" : "these files",
        fmt::join(files.begin(), std::next(files.begin(), static_cast<int>(named)), ", "),
        named < files.size() ? fmt::format(" and {} more", files.size() - named) : "",
        piped ? " Input that came through a pipe must be saved in a file first." : "");
}

Html rerun_card(const std::filesystem::path& folder, const Json& result) {
    const std::string kind = text_at(result, "kind");
    return card(kind == "run" || kind == "sweep" ? "Repeat this " + kind
                : kind == "tune"                 ? "Repeat this tuning"
                                                 : "Repeat this command",
                inputs_note(result), command_block(rerun_command(folder, result)));
}

}  // namespace cubenoc::report
