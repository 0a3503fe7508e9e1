// Threads that share the tasks of one job after another. A job lasts microseconds, so a thread that
// has none spins for a while before it sleeps.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace cubenoc {

/// Each task is run by whichever thread claims it first. So the caller never waits for a thread
/// that has no processor, unless that thread is within a task.
class Team {
public:
    using Job = std::function<void(std::uint32_t task)>;

    /// Every job has `tasks` tasks. The caller is one of the `threads`.
    Team(unsigned threads, std::uint32_t tasks);
    /// It finishes a job that is under way, and drops that job's exceptions.
    ~Team();
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;

    bool alone() const { return workers_.empty(); }

    /// The other threads begin, while the caller goes on. The last job must have been finished, and
    /// this one must live until it is.
    void start(const Job& job);
    /// Takes part in the job that is under way, if there is one, until it is done. Then it throws
    /// the exception of the lowest task that had one.
    void finish();
    /// Both in one.
    template <class Task>
    void run(const Task& task) {
        if (alone()) {
            for (std::uint32_t number = 0; number < tasks_.size(); ++number) {
                task(number);
            }
            return;
        }
        const Job job = std::cref(task);
        start(job);
        finish();
    }

private:
    struct alignas(64) Claim {
        /// The last round in which the task was claimed.
        std::atomic<std::uint32_t> round = 0;
        std::exception_ptr failure;
    };

    /// Returns false if another thread has the task.
    bool try_task(std::uint32_t task, std::uint32_t round);
    /// Goes round the tasks from `first` on, in steps of `stride`.
    void take_tasks(std::uint32_t first, std::uint32_t stride, std::uint32_t round);
    void work(std::uint32_t first);
    void complete();

    std::vector<Claim> tasks_;
    /// Two threads start at opposite ends, so each can stop where it meets the other.
    bool paired_;
    std::vector<std::thread> workers_;
    bool under_way_ = false;
    alignas(64) std::atomic<std::uint32_t> round_ = 0;
    std::atomic<bool> disbanded_ = false;
    const Job* job_ = nullptr;
    alignas(64) std::atomic<std::uint32_t> done_ = 0;
    std::atomic<bool> failed_ = false;
};

}  // namespace cubenoc
