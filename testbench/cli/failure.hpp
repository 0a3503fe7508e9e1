// What the user is told on standard error, and what an exception means for the status.
#pragma once

#include <string>
#include <string_view>

#include "testbench/cli/command.hpp"
#include "testbench/config/json.hpp"

namespace cubenoc {

/// Call it while handling an exception: a result of this kind, with its status and message.
Json failure_result(std::string_view kind);

/// Each distinct warning is printed once a process, and an empty one not at all.
void print_warning(const std::string& message);

/// For a key that is set, but that `command` has not read: why not, and what to do.
std::string unused_key_warning(const std::string& name, const Command& command);

/// Prints the configuration's own warnings and, if the command has read all that it needs, one for
/// each key without effect.
void print_config_warnings(const Config& config, const Command& command, bool all_read = true);

}  // namespace cubenoc
