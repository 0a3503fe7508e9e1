// A user's own RTL, and the `.f` file lists that name it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

struct RtlSources {
    /// In the order of compilation. A module here replaces the library's of the same name.
    std::vector<std::filesystem::path> files;
    /// Searched for included files, and for modules in files of their own name.
    std::vector<std::filesystem::path> folders;
    /// Of those files, beside .v and .sv.
    std::vector<std::string> extensions;
    std::map<std::string, std::string> defines;
    /// Of the top module. They win over those that the design sets.
    std::map<std::string, std::string> parameters;
    /// The top module, if a file list names one.
    std::string top;
    /// Further words for Verilator, from the options of file lists that change what the RTL does.
    std::vector<std::string> options;
    /// For the user, about file lists that can be read in two ways.
    std::vector<std::string> warnings;
};

/// Each file's `content_hash`.
using FileHashes = std::map<std::filesystem::path, std::string>;

// Each of these throws InvalidInput for what no compiler would take.

void add_file(RtlSources& sources, const std::filesystem::path& file);
void add_folder(RtlSources& sources, const std::filesystem::path& folder);
/// `NAME` or `NAME=TEXT`.
void add_define(RtlSources& sources, std::string_view setting);
/// `NAME=VALUE`, with a number, a based literal such as 8'hff, or a word in double quotes. The
/// value may have placeholders.
void add_parameter(RtlSources& sources, std::string_view setting);
/// The name and the value of `NAME=VALUE`.
std::pair<std::string, std::string> split_setting(std::string_view setting);

bool is_identifier(std::string_view text);

/// The defines as a file of SystemVerilog, which is compiled first.
std::string defines_text(const RtlSources& sources);

/// Whether a module could be looked for in a file with this extension.
bool has_module_extension(const RtlSources& sources, const std::filesystem::path& file);

/// Changes with all that decides which files are read, and how, but not with their contents.
std::string lookup_hash(const RtlSources& sources);

using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// Adds what a file list names; `read` fetches the lists that it includes. The list's paths resolve
/// against the folder of `name` if all are found there, and else against the current folder.
void add_file_list(RtlSources& sources, std::string_view text, const std::filesystem::path& name,
                   const FileReader& read);

/// Adds a source file or, if the name ends in .f, .F or .vc, a file list.
void add_source(RtlSources& sources, const std::filesystem::path& file, const FileReader& read);

}  // namespace cubenoc
