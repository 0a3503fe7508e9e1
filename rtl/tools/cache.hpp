// The build cache: a folder for each thing that an outside tool has made, named after all that went
// into it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cubenoc {

/// $CUBENOC_CACHE; else cubenoc/ in $XDG_CACHE_HOME or in ~/.cache.
std::filesystem::path cache_folder();

struct CacheKey {
    /// Begins the folder's name: "router", "synth".
    std::string kind;
    /// All that the result depends on: tool versions, arguments, texts or their hashes.
    std::vector<std::string> parts;
};

/// Where the entry is, or will be.
std::filesystem::path cache_entry(const CacheKey& key);

/// The entry's folder, if it is there and its files are as they were made.
std::optional<std::filesystem::path> find_cached(const CacheKey& key);

/// Returns the entry's folder. If it is missing or damaged, `make` first fills an empty draft,
/// which is renamed when it returns and removed when it throws. Other processes and threads that
/// want the same entry wait for that. Meanwhile a terminal shows `activity`: "Synthesising the
/// router".
std::filesystem::path cached(const CacheKey& key, const std::string& activity,
                             const std::function<void(const std::filesystem::path& draft)>& make);

}  // namespace cubenoc
