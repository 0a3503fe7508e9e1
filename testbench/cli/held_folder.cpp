#include "testbench/cli/held_folder.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>

#include "hw/base/require.hpp"
#include "testbench/cli/signals.hpp"

namespace cubenoc {
namespace {

constexpr std::string_view kDraftFolder = "cubenoc.part";

/// On a file system without locks, every process counts as alone.
bool take_lock(int descriptor, int kind) {
    return flock(descriptor, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace

void make_out_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (!error && access(folder.c_str(), R_OK | W_OK | X_OK) != 0) {
        error.assign(errno, std::generic_category());
    }
    if (error) {
        throw std::system_error(error, "cannot write to --out " + folder.string());
    }
}

std::set<std::string> files_like(const std::filesystem::path& folder,
                                 const std::vector<std::string>& patterns) {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (std::ranges::any_of(patterns, [&](const std::string& pattern) {
                return fnmatch(pattern.c_str(), name.c_str(), FNM_EXTMATCH) == 0;
            })) {
            names.insert(name);
        }
    }
    return names;
}

std::string without_draft_folder(std::string message) {
    const std::size_t found = message.find(kDraftFolder);
    return found == std::string::npos ? message : message.erase(found, kDraftFolder.size() + 1);
}

HeldFolder::HeldFolder(std::filesystem::path folder, const std::string& share)
    : folder_(std::move(folder)),
      draft_(folder_ / (share.empty() ? kDraftFolder : "cubenoc." + share + ".part")),
      existed_(access(folder_.c_str(), F_OK) == 0) {
    // The workers of a killed sweep need a moment to die, and the first of several shards may need
    // seconds to check a large sweep.
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + (share.empty() ? 1s : 30s);
    while (!try_to_lock(!share.empty())) {
        if (std::chrono::steady_clock::now() > deadline) {
            refuse("another cubenoc is writing to {}. Wait until it ends, or choose another --out",
                   folder_.string());
        }
        std::this_thread::sleep_for(10ms);
    }
    std::filesystem::remove_all(draft_);
    remove_at_forced_end(draft_);
}

HeldFolder::~HeldFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(draft_, ignored);
    remove_at_forced_end({});
    if (!existed_) {
        rmdir(folder_.c_str());
    }
}

bool HeldFolder::try_to_lock(bool shares) {
    make_out_folder(folder_);
    const int descriptor = lock_.emplace(open(folder_.c_str(), O_RDONLY | O_CLOEXEC)).get();
    alone_ = take_lock(descriptor, LOCK_EX);
    // The last holder may have removed the folder before it let go.
    struct stat status {};
    return (alone_ || (shares && take_lock(descriptor, LOCK_SH))) &&
           fstat(descriptor, &status) == 0 && status.st_nlink > 0;
}

void HeldFolder::admit_others() const { flock(lock_->get(), LOCK_SH); }

void HeldFolder::remove_drafts(const std::vector<std::string>& files) const {
    std::vector<std::string> patterns{"cubenoc?(.slurm|.+([0-9])of+([0-9])).part",
                                      fmt::format("{}.+([0-9]).part", kOriginFile)};
    for (const std::string& file : files) {
        patterns.push_back(file + ".+([0-9]).part");
    }
    for (const std::string& name : files_like(folder_, patterns)) {
        std::filesystem::remove_all(folder_ / name);
    }
}

const std::filesystem::path& HeldFolder::draft() const {
    make_out_folder(draft_);
    return draft_;
}

std::set<std::string> HeldFolder::drafted() const {
    std::set<std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(draft())) {
        if (!entry.is_directory()) {
            files.insert(entry.path().lexically_relative(draft_));
        }
    }
    return files;
}

void HeldFolder::publish() const {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(draft_)) {
        if (entry.is_directory()) {
            std::filesystem::create_directory(folder_ / entry.path().lexically_relative(draft_));
        }
    }
    const std::set<std::string> names = drafted();
    std::vector<std::filesystem::path> files(names.begin(), names.end());
    std::ranges::sort(files, {}, [](const std::filesystem::path& file) {
        return std::pair(file != kOriginFile, file == "result.json");
    });
    for (const std::filesystem::path& file : files) {
        std::filesystem::rename(draft_ / file, folder_ / file);
    }
    std::filesystem::remove_all(draft_);
}

}  // namespace cubenoc
