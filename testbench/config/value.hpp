// The value of a key: read from text against the key's declaration, and written back.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "testbench/config/json.hpp"
#include "testbench/config/key.hpp"

namespace cubenoc {

struct KeyValue {
    /// A choice or a word is a string.
    using Item = std::variant<bool, std::int64_t, double, std::string, std::filesystem::path>;

    /// Empty, and not a list, for a key without a value.
    std::vector<Item> items;
    bool list = false;
    /// The items belong together two by two.
    bool pairs = false;
    /// A warning about how it was written; usually empty.
    std::string doubt;
};

/// For a count written as `20.000`, which much of the world reads as 20000: a warning that names
/// `what` and both readings. Empty for any other text.
std::string thousands_doubt(std::string_view what, std::string_view text);

/// From the command line's form. Relative paths start at `folder`. Throws InvalidInput, naming the
/// key, the value and what is valid.
KeyValue parse_value(const Key& key, std::string_view text,
                     const std::filesystem::path& folder = {});
/// From items that a file's syntax has already told apart.
KeyValue parse_items(const Key& key, const std::vector<std::string>& items, bool list,
                     const std::filesystem::path& folder);

/// As a user would type it.
std::string value_text(const Key& key, const KeyValue& value);
/// Sizes are in bytes and paths are absolute. Null for no value.
Json value_json(const KeyValue& value);

/// The name by which a file is found from any folder.
std::string resolved_path(const std::filesystem::path& path);

}  // namespace cubenoc
