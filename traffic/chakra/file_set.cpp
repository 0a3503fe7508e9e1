#include "traffic/chakra/file_set.hpp"

#include <cubenoc/parameters.hpp>

#include <charconv>
#include <optional>

#include "hw/base/require.hpp"

namespace cubenoc::chakra {
namespace {

/// Empty if it has neither.
std::string_view ending_of(std::string_view file) {
    return file.ends_with(".et") ? ".et" : file.ends_with(".et.gz") ? ".et.gz" : "";
}

struct FileName {
    std::string name;
    std::uint32_t rank = 0;
    std::string ending;
};

std::optional<FileName> split_name(const std::filesystem::path& file) {
    const std::string whole = file.filename().string();
    const std::string_view ending = ending_of(whole);
    const std::string_view stem = std::string_view(whole).substr(0, whole.size() - ending.size());
    const std::size_t dot = stem.rfind('.');
    if (ending.empty() || dot == std::string_view::npos) {
        return std::nullopt;
    }
    FileName parts{.name = std::string(stem.substr(0, dot)), .ending = std::string(ending)};
    const char* const end = stem.data() + stem.size();
    const auto [behind, error] = std::from_chars(stem.data() + dot + 1, end, parts.rank);
    if (error != std::errc() || behind != end || parts.rank >= kMaxCores) {
        return std::nullopt;
    }
    return parts;
}

}  // namespace

bool is_trace_file(const std::filesystem::path& file) { return !ending_of(file.native()).empty(); }

std::string FileSet::file_name(std::uint32_t rank) const {
    return fmt::format("{}.{}{}", name, rank, ending);
}

FileSet find_file_set(const std::filesystem::path& file) {
    const std::optional<FileName> given = split_name(file);
    if (!given) {
        refuse(
            "{}: the name has no rank. Name the files of a Chakra set NAME.0.et, NAME.1.et and so "
            "on, and give any one of them",
            file.string());
    }
    FileSet set{file.parent_path(), given->name, given->ending, {}};
    std::error_code unreadable;
    for (const auto& entry :
         std::filesystem::directory_iterator(set.folder.empty() ? "." : set.folder, unreadable)) {
        const std::optional<FileName> other = split_name(entry.path());
        if (!other || other->name != set.name) {
            continue;
        }
        const std::filesystem::path sibling = set.folder / entry.path().filename();
        const auto [known, fresh] = set.files.emplace(other->rank, sibling);
        if (!fresh && ending_of(known->second.native()) == other->ending) {
            refuse("{} and {} are both rank {}; remove one", known->second.string(),
                   sibling.string(), other->rank);
        }
        if (other->ending == set.ending) {
            known->second = sibling;
        }
    }
    set.files[given->rank] = file;
    return set;
}

}  // namespace cubenoc::chakra
