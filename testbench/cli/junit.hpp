// `--junit FILE`: the checks and expectations of a result, for a CI server.
#pragma once

#include <filesystem>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// Throws InvalidInput if the file's folder is missing, unless that is `out`, or if the report
/// would replace a file that is no such report.
void require_junit_file(const std::filesystem::path& file, const std::filesystem::path& out);

/// A test case for the result or for each of its points or runs, and one for each expectation.
void write_junit(const std::filesystem::path& file, const Json& result);

}  // namespace cubenoc
