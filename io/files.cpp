#include "io/files.hpp"

#include <cubenoc/random.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <mutex>
#include <system_error>
#include <vector>

#include "hw/base/require.hpp"

namespace cubenoc {
namespace {

struct KeptPipe {
    std::filesystem::path path;
    std::string text;
};

std::mutex kept_pipes_mutex;
/// By device and inode, since one pipe has many names.
std::map<std::pair<dev_t, ino_t>, KeptPipe> kept_pipes;

std::string read_to_end(const std::filesystem::path& path, std::size_t expected_bytes) {
    std::ifstream stream(path, std::ios::binary);
    std::string text;
    text.reserve(expected_bytes);
    std::vector<char> block(std::size_t{1} << 16U);
    while (stream) {
        stream.read(block.data(), static_cast<std::streamsize>(block.size()));
        if (text.size() + stream.gcount() > kMaxFileBytes) {
            refuse("{}: it goes on past the limit for a file, which is 1 GiB", path.string());
        }
        text.append(block.data(), stream.gcount());
    }
    if (!stream.eof()) {
        refuse("{}: {}", path.string(), std::strerror(errno));
    }
    return text;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) {
        refuse("{}: {}", path.string(), std::strerror(errno));
    }
    if (static_cast<std::uintmax_t>(status.st_size) > kMaxFileBytes) {
        refuse("{}: it has {} bytes; the limit for a file is 1 GiB", path.string(), status.st_size);
    }
    if (S_ISREG(status.st_mode)) {
        return read_to_end(path, status.st_size);
    }
    const std::scoped_lock lock(kept_pipes_mutex);
    const std::pair identity(status.st_dev, status.st_ino);
    if (!kept_pipes.contains(identity)) {
        kept_pipes.emplace(identity, KeptPipe{path, read_to_end(path, 0)});
    }
    return kept_pipes.at(identity).text;
}

std::filesystem::path consumed_pipe() {
    const std::scoped_lock lock(kept_pipes_mutex);
    return kept_pipes.empty() ? std::filesystem::path() : kept_pipes.begin()->second.path;
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)),
      draft_(fmt::format("{}.{}.part", path_.string(), getpid())),
      stream_(draft_, std::ios::binary) {
    check();
}

AtomicFile::~AtomicFile() {
    std::error_code ignored;
    std::filesystem::remove(draft_, ignored);
}

void AtomicFile::write(std::string_view text) {
    stream_ << text;
    check();
}

void AtomicFile::commit() {
    stream_.close();
    check();
    std::filesystem::rename(draft_, path_);
    // The name is then free for a later draft of the same file.
    draft_.clear();
}

void AtomicFile::check() const {
    if (!stream_) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
    }
}

void write_file(const std::filesystem::path& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

std::string content_hash(std::string_view text) {
    std::uint64_t hash = text.size();
    for (const char letter : text) {
        hash = mix(hash + static_cast<unsigned char>(letter) + 1);
    }
    return fmt::format("{:016x}", hash);
}

}  // namespace cubenoc
