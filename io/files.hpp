// Reading and writing whole files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace cubenoc {

inline constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{1} << 30U;

/// Throws InvalidInput, naming the file, if it cannot be read or is larger than kMaxFileBytes. A
/// pipe gives its contents only once, so they are kept for later calls, also in forked processes.
std::string read_file(const std::filesystem::path& path);

/// A pipe that `read_file` has read, and that other programs therefore cannot; empty if none.
std::filesystem::path consumed_pipe();

/// Writes beside `path` and renames on `commit`, so that no half-written file replaces a good one.
/// Failures are std::system_error, naming the file.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view text);
    void commit();

private:
    void check() const;

    std::filesystem::path path_;
    std::filesystem::path draft_;
    std::ofstream stream_;
};

void write_file(const std::filesystem::path& path, std::string_view text);

/// 16 hex digits that change with `text`: for caches and for `inputs`, not for security.
std::string content_hash(std::string_view text);

}  // namespace cubenoc
