#include "rtl/tools/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <mutex>
#include <system_error>

#include "rtl/tools/descriptor.hpp"

namespace cubenoc {
namespace {

std::string program_of(const Tool& tool) {
    const char* chosen = std::getenv(tool.variable);
    if (chosen == nullptr || *chosen == '\0') {
        return tool.program;
    }
    // The tool starts in another folder, where a relative path would mean something else.
    return std::strchr(chosen, '/') == nullptr ? chosen
                                               : std::filesystem::absolute(chosen).string();
}

/// A list that ends in null, as `exec` takes it.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1, nullptr);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

/// A tool keeps its temporary files in its own folder, so that they go with it after a kill.
std::vector<std::string> tool_environment() {
    std::vector<std::string> settings{"TMPDIR=."};
    for (char** setting = environ; *setting != nullptr; ++setting) {
        if (!std::string_view(*setting).starts_with("TMPDIR=")) {
            settings.emplace_back(*setting);
        }
    }
    return settings;
}

pid_t spawn(const Tool& tool, std::vector<std::string> words, const std::filesystem::path& folder,
            int output) {
    words.insert(words.begin(), program_of(tool));
    std::vector<std::string> environment = tool_environment();
    // Fails for a missing folder, which below could not be told from a missing program.
    const std::filesystem::path start = std::filesystem::canonical(folder);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, start.c_str());
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0].c_str(), &actions, nullptr,
                                   pointers_to(words).data(), pointers_to(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw MissingTool(fmt::format(
            "cannot start {}: {}. Install it (on Debian: apt install {}), or set {} to its path",
            words[0], std::strerror(error), tool.package, tool.variable));
    }
    return child;
}

std::string read_to_end(int descriptor) {
    std::string text;
    std::array<char, 4096> block{};
    while (true) {
        const ssize_t bytes = read(descriptor, block.data(), block.size());
        if (bytes > 0) {
            text.append(block.data(), bytes);
        } else if (bytes == 0 || errno != EINTR) {
            return text;
        }
    }
}

}  // namespace

ToolRun run_tool(const Tool& tool, const std::vector<std::string>& arguments,
                 const std::filesystem::path& folder) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    const Descriptor reading(ends[0]);
    const pid_t child = spawn(tool, arguments, folder, Descriptor(ends[1]).get());
    std::string output = read_to_end(reading.get());
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) {
        throw std::runtime_error(
            fmt::format("{} was stopped: {}", tool.program, strsignal(WTERMSIG(status))));
    }
    return {WEXITSTATUS(status) == 0, std::move(output)};
}

std::string require_tool(const Tool& tool, const std::vector<std::string>& arguments,
                         const std::filesystem::path& folder) {
    constexpr std::size_t kShownBytes = 3000;
    ToolRun run = run_tool(tool, arguments, folder);
    if (!run.succeeded) {
        run.output.erase(0, run.output.size() - std::min(run.output.size(), kShownBytes));
        throw std::runtime_error(fmt::format("{} failed:\n{}", tool.program, run.output));
    }
    return std::move(run.output);
}

void unexpected_output(const Tool& tool, std::string_view problem) {
    throw std::runtime_error(fmt::format(
        "cannot read the output of {} ({}): {}. Set {} to a version that docs/install.md lists as "
        "tested",
        tool.program, tool_version(tool), problem, tool.variable));
}

std::string tool_version(const Tool& tool) {
    static std::mutex mutex;
    static std::map<std::string, std::string> versions;
    const std::lock_guard lock(mutex);
    std::string& version = versions[program_of(tool)];
    if (version.empty()) {
        const std::string output = require_tool(tool, {tool.version_flag});
        version = output.substr(0, output.find('\n'));
    }
    return version;
}

}  // namespace cubenoc
