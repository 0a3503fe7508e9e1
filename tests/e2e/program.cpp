#include "tests/e2e/program.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <sstream>
#include <thread>

namespace cubenoc::test {

Words words(const std::string& text, const Words& more) {
    std::istringstream stream(text);
    Words all{std::istream_iterator<std::string>(stream), {}};
    all.insert(all.end(), more.begin(), more.end());
    return all;
}

Words program_words(const std::string& text) {
    Words all = words(text);
    all.insert(all.begin(), kProgram);
    return all;
}

std::size_t occurrences(const std::string& text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

ProgramTest::ProgramTest() {
    std::filesystem::copy(CUBENOC_SOURCE_DIR "/examples", folder.path() / "examples",
                          std::filesystem::copy_options::recursive);
}

pid_t ProgramTest::start(const Words& argv, const std::function<void()>& prepare) const {
    const std::filesystem::path out = streams_.write("out", "");
    const std::filesystem::path err = streams_.write("err", "");
    const pid_t process = fork();
    if (process != 0) {
        return process;
    }
    std::filesystem::current_path(folder.path());
    dup2(open(out.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
    dup2(open(err.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
    if (prepare) {
        prepare();
    }
    Words copy = argv;
    std::vector<char*> pointers(copy.size() + 1, nullptr);
    std::ranges::transform(copy, pointers.begin(), [](std::string& word) { return word.data(); });
    execvp(pointers[0], pointers.data());
    _exit(127);
}

Ending ProgramTest::finish(pid_t process) const {
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), streams_.read("out"),
            streams_.read("err")};
}

Ending ProgramTest::cubenoc(const Words& arguments, const std::function<void()>& prepare) const {
    Words argv = arguments;
    argv.insert(argv.begin(), kProgram);
    return finish(start(argv, prepare));
}

Json ProgramTest::result(const std::string& arguments, int status) const {
    const Ending ending = cubenoc(arguments + " --json");
    EXPECT_EQ(ending.status, status) << arguments << "\n"
                                     << ending.out.substr(0, 2000) << ending.err;
    return ending.json();
}

Words ProgramTest::listing(const std::string& name) const {
    Words names;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / name, missing)) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

std::function<void()> limited(int resource, rlim_t limit) {
    return [=] {
        const rlimit both{limit, limit};
        setrlimit(resource, &both);
    };
}

void await(const std::function<bool()>& ready) {
    for (int tries = 0; !ready(); ++tries) {
        ASSERT_LT(tries, 60000) << "it never happened";
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

}  // namespace cubenoc::test
