// Small helpers for reading text that people wrote.
#pragma once

#include "traffic/formats/typed.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

/// "Delay Cycles" and "delay-cycles" become "delay_cycles".
std::string plain_name(std::string_view text);
/// Short enough for a message, and without control characters.
std::string excerpt(std::string_view text);
/// Takes "16", "+16" and "16.0". "16.000" could be sixteen thousand, and is not taken.
std::optional<std::uint64_t> whole_number(std::string_view text);

/// Finds the line of a position in a text, whichever line ends it has.
class LineIndex {
public:
    explicit LineIndex(std::string_view text);
    /// Counts from 1.
    std::uint32_t line_at(std::size_t offset) const;

private:
    std::vector<std::uint32_t> line_ends_;
};

}  // namespace cubenoc
