// The --out folder, and the rule that it never loses another configuration's results unasked.
#pragma once

#include <filesystem>
#include <string>

#include "testbench/cli/command.hpp"
#include "testbench/cli/held_folder.hpp"

namespace cubenoc {

[[noreturn]] void refuse_overwrite(const std::filesystem::path& folder,
                                   std::string_view difference);

/// Refuses if the command would write over one of its own inputs or, without --overwrite, over a
/// file that cubenoc did not write. `outputs` are as Command::files.
void protect_users_files(const Invocation& invocation, const std::vector<std::string>& outputs);

/// Removes the files that the folder's origin lists, before other results take their place. The
/// command's inputs stay.
void remove_earlier_results(const Invocation& invocation);

/// Whether each file in a result's `inputs` still has that hash.
bool inputs_unchanged(const Json& inputs);

class ResultFolder {
public:
    /// Holds `invocation.out`. Refuses if it has other results, unless --overwrite is given.
    ResultFolder(std::string kind, const Invocation& invocation);

    const std::filesystem::path& draft() const { return held_.draft(); }
    /// Adds result.json, the report and, unless the command has operands, config.toml to the draft,
    /// and publishes it.
    void store(const Json& result) const;
    /// Moves what the command has written into place, if anything, and removes other results.
    void publish() const;

private:
    Json valued_flags() const;
    /// In words; empty if the folder holds no results, or those of this configuration.
    std::string difference() const;
    Json origin() const;

    std::string kind_;
    const Invocation& invocation_;
    std::vector<std::string> outputs_{"result.json"};
    HeldFolder held_;
    bool replacing_ = false;
};

}  // namespace cubenoc
