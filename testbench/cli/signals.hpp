// How the program ends when it is told to: a second to unwind, and then by force.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cubenoc {

/// SIGINT, SIGTERM and SIGHUP ask for a stop. A closed pipe and a file-size limit become write
/// errors.
void handle_signals();

/// A forced end still writes `last_words` to `descriptor`.
void prepare_forced_end(int descriptor, std::string last_words);
/// It also removes this folder with all that it holds, unless the path is empty.
void remove_at_forced_end(const std::filesystem::path& draft);

/// The command has its own last words, so a forced end adds none.
void cancel_forced_end();

/// False, with `errno` set, if not all of `text` could be written. A signal handler may call it.
bool write_all(int descriptor, std::string_view text);

}  // namespace cubenoc
