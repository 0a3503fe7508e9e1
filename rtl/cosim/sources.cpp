#include "rtl/cosim/sources.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "rtl/own/placeholders.hpp"

namespace cubenoc {
namespace {

bool is_word_character(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos) {
        return {};
    }
    return std::string(text.substr(first, text.find_last_not_of(" \t") + 1 - first));
}

bool is_literal(std::string_view value) {
    if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
        return std::ranges::all_of(value.substr(1, value.size() - 2), is_word_character);
    }
    const auto in_number = [](char c) { return is_word_character(c) || c == '\'' || c == '.'; };
    value.remove_prefix(value.starts_with('-') ? 1 : 0);
    return !value.empty() && !is_identifier(value) && std::ranges::all_of(value, in_number);
}

void add_once(std::vector<std::filesystem::path>& paths, const std::filesystem::path& path) {
    // The last name is kept as it is: a link may give a file the name of its module.
    const std::filesystem::path whole = std::filesystem::absolute(path);
    const std::filesystem::path plain =
        std::filesystem::canonical(whole.parent_path()) / whole.filename();
    if (std::ranges::find(paths, plain) == paths.end()) {
        paths.push_back(plain);
    }
}

}  // namespace

bool is_identifier(std::string_view text) {
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
           std::ranges::all_of(text, is_word_character);
}

std::pair<std::string, std::string> split_setting(std::string_view setting) {
    const std::size_t sign = std::min(setting.find('='), setting.size());
    std::string name = trimmed(setting.substr(0, sign));
    if (!is_identifier(name)) {
        refuse("'{}' does not begin with a SystemVerilog name; write NAME=VALUE", setting);
    }
    return {std::move(name), trimmed(setting.substr(std::min(sign + 1, setting.size())))};
}

void add_file(RtlSources& sources, const std::filesystem::path& file) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(file, error)) {
        refuse("{} is not a file", file.string());
    }
    add_once(sources.files, file);
}

void add_source(RtlSources& sources, const std::filesystem::path& file, const FileReader& read) {
    if (file.extension() == ".f" || file.extension() == ".F" || file.extension() == ".vc") {
        add_file_list(sources, read(file), file, read);
    } else {
        add_file(sources, file);
    }
}

void add_folder(RtlSources& sources, const std::filesystem::path& folder) {
    std::error_code error;
    if (!std::filesystem::is_directory(folder, error)) {
        refuse("{} is not a folder", folder.string());
    }
    add_once(sources.folders, folder);
}

void add_define(RtlSources& sources, std::string_view setting) {
    auto [name, text] = split_setting(setting);
    if (text.find_first_of("\r\n") != std::string::npos || text.ends_with('\\')) {
        refuse("the text of the define {} must be one line", name);
    }
    sources.defines[name] = std::move(text);
}

void add_parameter(RtlSources& sources, std::string_view setting) {
    auto [name, value] = split_setting(setting);
    if (!is_literal(without_placeholders(value))) {
        refuse(
            "the parameter {} is '{}'; it must be a number, a literal such as 8'hff, or a word "
            "in double quotes",
            name, value);
    }
    sources.parameters[name] = std::move(value);
}

std::string defines_text(const RtlSources& sources) {
    std::string text;
    for (const auto& [name, value] : sources.defines) {
        text += fmt::format("`define {} {}\n", name, value);
    }
    return text;
}

bool has_module_extension(const RtlSources& sources, const std::filesystem::path& file) {
    const std::string extension = file.extension();
    return extension == ".v" || extension == ".sv" ||
           std::ranges::count(sources.extensions, extension) != 0;
}

std::string lookup_hash(const RtlSources& sources) {
    std::vector<std::string> paths(sources.files.begin(), sources.files.end());
    // A new file in one folder may hide a file of that name in a later folder.
    for (const std::filesystem::path& folder : sources.folders) {
        std::set<std::string> names{folder};
        std::error_code unreadable;
        for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
            const std::filesystem::path& file = entry.path();
            if (has_module_extension(sources, file) || file.extension() == ".svh" ||
                file.extension() == ".vh") {
                names.insert(file);
            }
        }
        paths.insert(paths.end(), names.begin(), names.end());
    }
    return content_hash(fmt::format("{}{}{}{}{}{}", paths, sources.extensions, sources.defines,
                                    sources.parameters, sources.top, sources.options));
}

}  // namespace cubenoc
