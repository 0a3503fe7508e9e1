// The commands that repeat a stored result. They can be pasted into a POSIX shell in any folder.
#pragma once

#include <set>

#include "testbench/config/json.hpp"
#include "testbench/report/html.hpp"

namespace cubenoc::report {

using CommandWords = std::vector<std::string>;

/// As a shell reads it back.
std::string shell_word(const std::string& word);
/// "cubenoc" and the words.
std::string shell_command(const CommandWords& words);

/// "cubenoc run topology.kind=mesh traffic.bytes=16KiB", for a result or for a point of a sweep,
/// with `more` at its end. Empty if the result has no configuration.
std::string rerun_command(const Json& result, const CommandWords& more = {});
/// The same with the flags that the folder records. Where the settings are too long to paste, as
/// with a mapping of thousands of cores, it names the folder's config.toml.
std::string rerun_command(const std::filesystem::path& folder, const Json& result,
                          const CommandWords& more = {});

/// `cubenoc run` for one point of a sweep, even if the point failed before it had a configuration.
std::string point_command(const Json& sweep, const Json& point);

/// The folder by its absolute name, as it is called once its draft is published.
std::filesystem::path published_folder(const std::filesystem::path& folder);

/// Nothing for an empty command.
Html command_block(std::string_view command);
/// A sentence that names the input files which the result's command needs; empty if there are none.
std::string inputs_note(const Json& result);
/// The command and its note.
Html rerun_card(const std::filesystem::path& folder, const Json& result);

}  // namespace cubenoc::report
