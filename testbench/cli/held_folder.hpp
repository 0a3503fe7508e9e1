// A process's hold on the --out folder. It keeps other commands out, and collects new files in a
// draft folder, so that the results change only once all of them are written.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rtl/tools/descriptor.hpp"

namespace cubenoc {

/// Beside the results, it says what they are results of.
inline constexpr const char* kOriginFile = ".origin.json";

/// Makes the folder. Throws std::system_error if it cannot be written to.
void make_out_folder(const std::filesystem::path& folder);

/// The names in `folder` that match one of `patterns`, which are the shell's extended ones.
std::set<std::string> files_like(const std::filesystem::path& folder,
                                 const std::vector<std::string>& patterns);

/// A message about a drafted file, with that file under the name that the user expects.
std::string without_draft_folder(std::string message);

class HeldFolder {
public:
    /// Makes the folder, and refuses if another command is writing to it. Processes that fill one
    /// folder together each name their `share` of the work.
    explicit HeldFolder(std::filesystem::path folder, const std::string& share = "");
    /// Removes the draft, and a folder that was made for nothing.
    ~HeldFolder();
    HeldFolder(const HeldFolder&) = delete;
    HeldFolder& operator=(const HeldFolder&) = delete;

    /// Whether no other process held the folder. The first of several stays alone until it calls
    /// `admit_others`, so that it can claim the folder undisturbed.
    bool alone() const { return alone_; }
    void admit_others() const;

    /// Removes every draft that killed processes left, also those of single `files`.
    void remove_drafts(const std::vector<std::string>& files) const;

    /// Where new files are written.
    const std::filesystem::path& draft() const;
    /// Those that are there, by their paths within it.
    std::set<std::string> drafted() const;
    /// Moves them into place. The origin goes first, so that cubenoc knows its own files wherever
    /// it is killed, and result.json goes last.
    void publish() const;

private:
    bool try_to_lock(bool shares);

    std::filesystem::path folder_;
    std::filesystem::path draft_;
    bool existed_;
    bool alone_ = false;
    std::optional<Descriptor> lock_;
};

}  // namespace cubenoc
