// Running Verilator, Yosys and the other outside programs. No shell sees an argument.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

struct Tool {
    /// Looked for along PATH, unless the environment variable `variable` names another.
    const char* program;
    const char* variable;
    /// The Debian package that has it.
    const char* package;
    const char* version_flag;
};

inline constexpr Tool kVerilator{"verilator", "CUBENOC_VERILATOR", "verilator", "--version"};
inline constexpr Tool kCompiler{"c++", "CUBENOC_CXX", "g++", "--version"};
inline constexpr Tool kYosys{"yosys", "CUBENOC_YOSYS", "yosys", "-V"};
inline constexpr Tool kOpenSta{"sta", "CUBENOC_STA", "opensta", "-version"};

/// Its message says what to install.
class MissingTool : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct ToolRun {
    bool succeeded = false;
    /// Standard output and standard error, as they came.
    std::string output;
};

/// Runs the tool in `folder` and waits for it. Throws MissingTool, or std::runtime_error if a
/// signal ended it.
ToolRun run_tool(const Tool& tool, const std::vector<std::string>& arguments,
                 const std::filesystem::path& folder = ".");

/// The same where failure is not the user's doing: returns the output, or throws
/// std::runtime_error with the end of it.
std::string require_tool(const Tool& tool, const std::vector<std::string>& arguments,
                         const std::filesystem::path& folder = ".");

/// Throws std::runtime_error for a report that is not as expected: "it lists no flip-flops".
[[noreturn]] void unexpected_output(const Tool& tool, std::string_view problem);

/// The first line that the tool prints about itself. It is asked once a process.
std::string tool_version(const Tool& tool);

}  // namespace cubenoc
