// One side of a comparison: a stored result, named by its folder or by its file.
#pragma once

#include <nlohmann/json.hpp>

#include "testbench/config/json.hpp"

namespace cubenoc::compare {

struct Side {
    /// As the user wrote it.
    std::string name;
    std::filesystem::path file;
    /// Where its tables are. Empty for a file that was saved from --json.
    std::filesystem::path folder;
    Json result;
};

/// Throws InvalidInput unless it is the result of a command that takes a configuration. `config`
/// notes the file as an input.
Side read_side(const std::string& name, const Config& config);

/// Whether the command got to its end, so that its figures mean something.
bool finished(const Json& result);

/// The field at a dotted path; null if there is none.
const Json& field(const Json& json, std::string_view path);

/// What tells a result apart at a glance: `status`, `finished`, `error` and `digest`.
Json outcome_fields(const Json& result);

/// Null unless both results finished and have a digest.
Json same_digest(const Json& a, const Json& b);

}  // namespace cubenoc::compare
