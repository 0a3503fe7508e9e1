// A run's result for a person: on one screen, the answer first.
#pragma once

#include <string>

#include "testbench/config/json.hpp"

namespace cubenoc {

std::string run_summary(const Json& result);

/// One line below the answer.
std::string summary_line(std::string_view label, std::string_view content);

std::string throughput_bound_line(const Json& result);
/// Puts it below the first line, unless the list is empty.
void add_approximations_line(std::string& summary, const Json& settings);
/// A line for each sentence in a list.
std::string note_lines(const Json& notes);

/// A field for a person: "12,345", "27.31", text as it is, and "-" for null.
std::string display_value(const Json& value);
/// The field at a dotted path: whether it has a value, that value as above, and the number or 0.
bool has_field(const Json& result, std::string_view path);
std::string display_field(const Json& result, std::string_view path);
double number_field(const Json& result, std::string_view path);

}  // namespace cubenoc
