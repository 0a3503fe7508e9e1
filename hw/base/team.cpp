#include "hw/base/team.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace cubenoc {
namespace {

/// A thread without a job looks so often before it offers its processor to others, and offers it so
/// often before it sleeps.
constexpr unsigned kSpins = 256;
constexpr unsigned kYields = 1024;
/// The caller waits only for tasks that are running, and they end long before it would have its
/// processor back.
constexpr unsigned kCallerSpins = 64 * kSpins;

template <class Condition>
bool spin_until(unsigned spins, const Condition& holds) {
    for (unsigned spin = 0; spin < spins; ++spin) {
        if (holds()) {
            return true;
        }
        hwy::Pause();
    }
    return false;
}

}  // namespace

Team::Team(unsigned threads, std::uint32_t tasks) : tasks_(tasks), paired_(threads == 2) {
    for (std::uint64_t worker = 1; worker < threads; ++worker) {
        const std::uint32_t end = std::max<std::uint64_t>((worker + 1) * tasks / threads, 1);
        try {
            workers_.emplace_back([this, end] { work(end - 1); });
        } catch (const std::system_error&) {
            // The threads that exist take the tasks of those that the system has refused.
            break;
        }
    }
}

Team::~Team() {
    complete();
    disbanded_ = true;
    ++round_;
    round_.notify_all();
    std::ranges::for_each(workers_, &std::thread::join);
}

void Team::start(const Job& job) {
    job_ = &job;
    under_way_ = true;
    done_.store(0, std::memory_order_relaxed);
    ++round_;
    round_.notify_all();
}

bool Team::try_task(std::uint32_t task, std::uint32_t round) {
    Claim& claim = tasks_[task];
    std::uint32_t before = round - 1;
    if (claim.round.load(std::memory_order_relaxed) != before ||
        !claim.round.compare_exchange_strong(before, round, std::memory_order_relaxed)) {
        return false;
    }
    try {
        (*job_)(task);
    } catch (...) {
        claim.failure = std::current_exception();
        failed_ = true;
    }
    return true;
}

void Team::take_tasks(std::uint32_t first, std::uint32_t stride, std::uint32_t round) {
    const auto tasks = static_cast<std::uint32_t>(tasks_.size());
    std::uint32_t taken = 0;
    for (std::uint32_t seen = 0, task = first; seen < tasks; ++seen) {
        if (try_task(task, round)) {
            ++taken;
        } else if (paired_) {
            break;
        }
        task += stride;
        task -= task >= tasks ? tasks : 0;
    }
    if (taken > 0) {
        done_.fetch_add(taken, std::memory_order_release);
    }
}

// Each thread starts at the same task every time, and so finds that task's state in its caches.
void Team::work(std::uint32_t first) {
    for (std::uint32_t round = 0;;) {
        const auto begun = [&] { return round_.load(std::memory_order_relaxed) != round; };
        for (unsigned yields = 0; yields < kYields && !spin_until(kSpins, begun); ++yields) {
            std::this_thread::yield();
        }
        round_.wait(round);
        round = round_.load(std::memory_order_acquire);
        if (disbanded_) {
            return;
        }
        take_tasks(first, tasks_.size() - 1, round);
    }
}

void Team::complete() {
    if (!std::exchange(under_way_, false)) {
        return;
    }
    take_tasks(0, 1, round_.load(std::memory_order_relaxed));
    while (!spin_until(kCallerSpins,
                       [&] { return done_.load(std::memory_order_acquire) == tasks_.size(); })) {
        std::this_thread::yield();
    }
}

void Team::finish() {
    complete();
    if (failed_.load(std::memory_order_relaxed)) [[unlikely]] {
        failed_ = false;
        std::exception_ptr first;
        for (Claim& claim : tasks_) {
            const std::exception_ptr failure = std::exchange(claim.failure, nullptr);
            first = first ? first : failure;
        }
        std::rethrow_exception(first);
    }
}

}  // namespace cubenoc
