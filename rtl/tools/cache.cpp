#include "rtl/tools/cache.hpp"

#include <cubenoc/types.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <condition_variable>
#include <mutex>
#include <set>
#include <system_error>
#include <thread>

#include "io/files.hpp"
#include "rtl/tools/descriptor.hpp"

namespace cubenoc {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSealFile = "seal.txt";
constexpr const char* kDraftExtension = ".draft";

/// While it lives, a terminal shows what is being made and for how long.
class BuildTicker {
public:
    explicit BuildTicker(const std::string& activity) {
        if (isatty(STDERR_FILENO) != 0) {
            thread_ =
                std::jthread([activity](const std::stop_token& stop) { show(activity, stop); });
        }
    }

private:
    static void show(const std::string& activity, const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        for (unsigned seconds = 0; !stop.stop_requested(); ++seconds) {
            std::fprintf(stderr, "\r\033[K%s, once for the cache: %u s", activity.c_str(), seconds);
            sleeper.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
        }
        std::fputs("\r\033[K", stderr);
    }

    std::jthread thread_;
};

[[noreturn]] void cache_unusable(const std::error_code& error) {
    throw std::system_error(
        error, fmt::format("cannot use the build cache {} (CUBENOC_CACHE chooses another folder)",
                           cache_folder().string()));
}

/// The hash and name of each file in an entry.
std::string seal_of(const fs::path& folder) {
    std::set<fs::path> files;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
        if (file.is_regular_file() && file.path().filename() != kSealFile) {
            files.insert(file.path());
        }
    }
    std::string seal;
    for (const fs::path& file : files) {
        seal += fmt::format("{} {}\n", content_hash(read_file(file)),
                            file.lexically_relative(folder).string());
    }
    return seal;
}

/// Whoever holds this file's lock may make, replace or tidy up after the entry. The system drops
/// the lock with its process, so a run that is killed blocks no other.
fs::path lock_file(const std::string& entry_name) { return cache_folder() / "locks" / entry_name; }

/// A draft whose lock is free is a killed run's. That run's compiler may still be writing there, so
/// what cannot be removed now is left to the next build.
void remove_abandoned_drafts(const std::string& locked_name) {
    for (const fs::directory_entry& draft : fs::directory_iterator(cache_folder())) {
        if (draft.path().extension() != kDraftExtension) {
            continue;
        }
        const std::string name = draft.path().stem().stem();
        // Without a lock file, the folder is not the cache's own.
        const Descriptor lock(open(lock_file(name).c_str(), O_RDWR | O_CLOEXEC));
        if (std::error_code error;
            name == locked_name || flock(lock.get(), LOCK_EX | LOCK_NB) == 0) {
            fs::remove_all(draft, error);
        }
    }
}

}  // namespace

fs::path cache_folder() {
    for (const auto& [variable, below] : {std::pair{"CUBENOC_CACHE", ""},
                                          {"XDG_CACHE_HOME", "cubenoc"},
                                          {"HOME", ".cache/cubenoc"}}) {
        const char* value = std::getenv(variable);
        if (value != nullptr && *value != '\0') {
            return fs::absolute(value) / below;
        }
    }
    throw std::runtime_error("there is no home folder for the build cache; set CUBENOC_CACHE");
}

fs::path cache_entry(const CacheKey& key) {
    std::string hashes;
    for (const std::string& part : key.parts) {
        hashes += content_hash(part);
    }
    return cache_folder() / (key.kind + '-' + content_hash(hashes));
}

std::optional<fs::path> find_cached(const CacheKey& key) {
    const fs::path entry = cache_entry(key);
    try {
        if (read_file(entry / kSealFile) == seal_of(entry)) {
            return entry;
        }
    } catch (const InvalidInput&) {
        // The seal or another file is missing, or cannot be read.
    } catch (const fs::filesystem_error&) {
        // Another run is replacing the entry.
    }
    return std::nullopt;
}

fs::path cached(const CacheKey& key, const std::string& activity,
                const std::function<void(const fs::path&)>& make) {
    fs::path entry = cache_entry(key);
    if (find_cached(key)) {
        return entry;
    }
    const fs::path lock_name = lock_file(entry.filename());
    std::error_code error;
    if (fs::create_directories(lock_name.parent_path(), error); error) {
        cache_unusable(error);
    }
    const BuildTicker ticker(activity);
    const Descriptor lock(open(lock_name.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
    if (lock.get() < 0 || flock(lock.get(), LOCK_EX) != 0) {
        cache_unusable({errno, std::generic_category()});
    }
    remove_abandoned_drafts(entry.filename());
    if (find_cached(key)) {
        return entry;
    }
    fs::remove_all(entry);
    const fs::path draft = fmt::format("{}.{}{}", entry.string(), getpid(), kDraftExtension);
    fs::remove_all(draft);
    fs::create_directory(draft);
    try {
        make(draft);
        write_file(draft / kSealFile, seal_of(draft));
    } catch (...) {
        fs::remove_all(draft, error);
        throw;
    }
    fs::rename(draft, entry);
    return entry;
}

}  // namespace cubenoc
