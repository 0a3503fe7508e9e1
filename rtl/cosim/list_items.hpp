// The `.f` format that simulators share: words, comments, environment variables and options.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

/// One thing that a file list asks for.
struct ListItem {
    enum class Kind : std::uint8_t {
        file,
        folder,
        /// By -f: its paths may be relative to the current folder.
        list,
        /// By -F: its paths are relative to its own folder.
        local_list,
        define,
        undefine,
        parameter,
        extension,
        top,
        /// A word for Verilator's command line.
        option,
        warning,
    };

    Kind kind;
    /// In a path, environment variables are replaced.
    std::string text;
    unsigned line = 0;

    bool is_path() const { return kind <= Kind::local_list; }
};

/// Leaves out the options that do not change what the RTL does. Throws InvalidInput with `name` and
/// the line.
std::vector<ListItem> list_items(std::string_view text, const std::string& name);

}  // namespace cubenoc
