// The `cubenoc` program as a user starts it: in a folder of its own, with a copy of examples/.
#pragma once

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "testbench/config/json.hpp"
#include "tests/support/scratch.hpp"

namespace cubenoc::test {

using Words = std::vector<std::string>;

/// The build's own, unless CUBENOC_PROGRAM names another: that shows which tests a release fails.
inline const char* const kProgram = std::getenv("CUBENOC_PROGRAM") != nullptr
                                        ? std::getenv("CUBENOC_PROGRAM")
                                        : CUBENOC_BINARY_DIR "/cubenoc";

/// Splits at spaces, and then adds `more` as they are.
Words words(const std::string& text, const Words& more = {});
/// The same, after the path of the program.
Words program_words(const std::string& text);

/// How often `part` stands in `text`.
std::size_t occurrences(const std::string& text, std::string_view part);

struct Ending {
    /// The exit status, or minus the number of the signal that ended the process.
    int status = 0;
    std::string out;
    std::string err;

    Json json() const { return Json::parse(out); }
};

class ProgramTest : public testing::Test {
protected:
    ProgramTest();

    /// Starts `argv`; `prepare` runs in the new process first.
    pid_t start(const Words& argv, const std::function<void()>& prepare = {}) const;
    Ending finish(pid_t process) const;

    Ending cubenoc(const Words& arguments, const std::function<void()>& prepare = {}) const;
    Ending cubenoc(const std::string& arguments) const { return cubenoc(words(arguments)); }
    /// Adds --json, and expects the exit status.
    Json result(const std::string& arguments, int status = 0) const;

    bool exists(const std::string& name) const {
        return std::filesystem::exists(folder.path() / name);
    }
    /// The names in a folder, in order.
    Words listing(const std::string& name) const;

    Scratch folder;

private:
    Scratch streams_;
};

/// For `prepare`: lowers a resource limit.
std::function<void()> limited(int resource, rlim_t limit);

/// Returns once `ready` is true, or fails the test after a minute.
void await(const std::function<bool()>& ready);

}  // namespace cubenoc::test
