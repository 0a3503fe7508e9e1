// A user's sources as Verilator sees them: through links with plain names in the build's folder.
// Verilator would expand, split or pass to a shell some of the characters that a path may hold.
#pragma once

#include "rtl/cosim/sources.hpp"

namespace cubenoc {

class Stage {
public:
    explicit Stage(const RtlSources& sources);

    /// The sources' staged names, in order.
    const std::vector<std::string>& files() const { return files_; }
    /// The options that name the folders to search.
    const std::vector<std::string>& options() const { return options_; }

    void make_links(const std::filesystem::path& folder) const;
    void remove_links(const std::filesystem::path& folder) const;

    /// The file behind a name that Verilator used; empty for one that is not the user's.
    std::filesystem::path original(std::string_view name) const;
    /// A message of Verilator's, with the user's own paths in it.
    std::string with_originals(std::string text) const;

    /// Of the files behind the names that Verilator read, as they are now.
    FileHashes hashes(const std::vector<std::string>& names) const;
    /// Changes with those hashes, and when a file of the same name appears in a folder where it
    /// might be found first.
    std::string fingerprint(const std::vector<std::string>& names, const FileHashes& hashes) const;

private:
    std::string link_to(const std::filesystem::path& target, std::string_view ending);

    /// By staged name.
    std::map<std::string, std::filesystem::path> links_;
    std::vector<std::string> files_;
    std::vector<std::string> options_;
};

}  // namespace cubenoc
