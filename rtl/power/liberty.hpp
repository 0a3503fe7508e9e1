// The syntax of a Liberty file: groups within groups, each with attributes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

/// As in `cell (NAND2) { ... }`.
struct LibertyGroup {
    std::string kind;
    std::vector<std::string> names;
    std::size_t line = 0;
    /// `area : 24;` has one value, and `index_1 ("1, 2");` has those in its brackets. No value has
    /// its quotes.
    std::map<std::string, std::vector<std::string>, std::less<>> attributes;
    std::vector<LibertyGroup> groups;

    /// The first value of an attribute; empty if there is none.
    std::string_view text(std::string_view attribute) const;
    /// Null if there is none.
    const LibertyGroup* first(std::string_view of_kind) const;
};

/// Returns the file's `library` group. Throws InvalidInput, with `file` and the line.
LibertyGroup parse_liberty(std::string_view text, const std::string& file);

}  // namespace cubenoc
