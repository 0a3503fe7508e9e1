// Small helpers for reading text that people wrote.
#pragma once

#include "io/typed.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

/// Takes a reader's warnings. Each names its file and line.
using WarningSink = std::function<void(const std::string&)>;
inline void drop_warning(const std::string& /*warning*/) {}

/// Every no-break or other Unicode space becomes a plain one, and characters without width go.
std::string with_plain_spaces(std::string_view text);
/// "Delay Cycles" and "delay-cycles" become "delay_cycles".
std::string plain_name(std::string_view text);
/// Short enough for a message, and without control characters.
std::string excerpt(std::string_view text);
/// Takes "16", "+16", "16.0" and "1.6E+01". "16.000" could be sixteen thousand, and is not taken.
std::optional<std::uint64_t> whole_number(std::string_view text);
/// The number that a name stands for, however a spreadsheet has rewritten it: "16", "16.000" or
/// "1.6E+01". "16e1" is only a name.
std::optional<std::uint64_t> numbered_name(std::string_view name);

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
