// The files of a set of Chakra traces: NAME.RANK.et or NAME.RANK.et.gz, side by side.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace cubenoc::chakra {

/// By its ending.
bool is_trace_file(const std::filesystem::path& file);

struct FileSet {
    std::filesystem::path folder;
    std::string name;
    /// ".et" or ".et.gz".
    std::string ending;
    /// Those that exist, by rank.
    std::map<std::uint32_t, std::filesystem::path> files;

    /// The name that a rank's file would have.
    std::string file_name(std::uint32_t rank) const;
};

/// The set that `file` belongs to. A rank with files of both endings takes the ending of `file`.
/// Throws InvalidInput.
FileSet find_file_set(const std::filesystem::path& file);

}  // namespace cubenoc::chakra
