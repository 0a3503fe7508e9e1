#include "testbench/sweep/workers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <csignal>
#include <cstring>
#include <list>
#include <system_error>

#include "testbench/cli/failure.hpp"
#include "testbench/cli/progress.hpp"
#include "testbench/cli/signals.hpp"

namespace cubenoc {
namespace {

using JobWork = std::function<Json(std::size_t)>;

[[noreturn]] void work_and_exit(const JobWork& work, std::size_t job, int output, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(EXIT_FAILURE);
    }
    cancel_forced_end();
    enable_progress(false);
    std::string text;
    try {
        text = json_text(work(job));
    } catch (...) {
        text = json_text(failure_result("run"));
    }
    _exit(write_all(output, text) ? EXIT_SUCCESS : EXIT_FAILURE);
}

class Worker {
public:
    Worker(const JobWork& work, std::size_t job) : job_(job) {
        std::array<int, 2> ends{};
        const pid_t parent = getpid();
        if (pipe2(ends.data(), O_CLOEXEC) != 0 || (process_ = fork()) < 0) {
            throw std::system_error(errno, std::generic_category(), "cannot start a process");
        }
        if (process_ == 0) {
            work_and_exit(work, job, ends[1], parent);
        }
        close(ends[1]);
        output_ = ends[0];
    }

    ~Worker() {
        close(output_);
        if (process_ > 0) {
            kill(process_, SIGKILL);
            wait_for_end();
        }
    }

    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    std::size_t job() const { return job_; }
    int output() const { return output_; }

    /// False once the process has closed its output.
    bool read_some() {
        std::array<char, 16384> block{};
        const ssize_t bytes = read(output_, block.data(), block.size());
        text_.append(block.data(), std::max<ssize_t>(bytes, 0));
        return bytes > 0 || (bytes < 0 && errno == EINTR);
    }

    Json result() {
        const int status = wait_for_end();
        Json result = Json::parse(text_, nullptr, false);
        if (!result.is_object()) {
            result = envelope("run");
            set_failure(
                result, Status::kError,
                WIFSIGNALED(status)
                    ? fmt::format("its process crashed: {}", strsignal(WTERMSIG(status)))
                    : fmt::format("its process ended early, with status {}", WEXITSTATUS(status)));
        }
        // Only this point was stopped, or the sweep ends before it looks at the result.
        if (status_of(result) == Status::kInterrupted) {
            set_failure(result, Status::kError, "its process was told to stop");
        }
        return result;
    }

private:
    int wait_for_end() {
        int status = 0;
        waitpid(std::exchange(process_, 0), &status, 0);
        return status;
    }

    std::size_t job_;
    pid_t process_ = 0;
    int output_ = -1;
    std::string text_;
};

}  // namespace

unsigned usable_processors() {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

Json run_in_child_process(const std::function<Json()>& work) {
    Worker worker([&](std::size_t /*job*/) { return work(); }, 0);
    while (worker.read_some()) {
    }
    return worker.result();
}

void run_in_processes(const std::vector<std::size_t>& jobs, unsigned width, const JobWork& work,
                      const std::function<void(std::size_t, Json)>& finished) {
    constexpr int kRedrawMilliseconds = 200;
    std::list<Worker> workers;
    for (std::size_t started = 0; started < jobs.size() || !workers.empty();) {
        while (started < jobs.size() && workers.size() < width) {
            workers.emplace_back(work, jobs[started++]);
        }
        std::vector<pollfd> outputs;
        outputs.reserve(workers.size());
        for (const Worker& worker : workers) {
            outputs.push_back({worker.output(), POLLIN, 0});
        }
        poll(outputs.data(), outputs.size(), kRedrawMilliseconds);
        const std::size_t done = started - workers.size();
        show_progress(fmt::format("{} of {} runs", done, jobs.size()), done, jobs.size());
        auto worker = workers.begin();
        for (const pollfd& output : outputs) {
            const auto current = worker++;
            if (output.revents != 0 && !current->read_some()) {
                finished(current->job(), current->result());
                workers.erase(current);
            }
        }
    }
}

}  // namespace cubenoc
