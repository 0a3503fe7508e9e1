#include "testbench/sweep/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "hw/base/require.hpp"
#include "io/files.hpp"
#include "io/typed.hpp"
#include "rtl/tools/process.hpp"
#include "testbench/cli/held_folder.hpp"
#include "testbench/sweep/arguments.hpp"

namespace cubenoc {
namespace {

constexpr Tool kSbatch{"sbatch", "CUBENOC_SBATCH", "slurm-client", "--version"};
constexpr Tool kSqueue{"squeue", "CUBENOC_SQUEUE", "slurm-client", "--version"};

/// Slurm wants a script. All that the user typed reaches it as arguments, which no shell parses.
constexpr std::string_view kTaskScript = R"(#!/bin/sh
cd "$1" || exit 3
shards=$2
shift 2
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
)";

std::vector<std::string> task_command(const Invocation& invocation) {
    std::vector<std::string> words{std::filesystem::read_symlink("/proc/self/exe"), "sweep",
                                   "--jobs", invocation.option("--jobs").value_or("1")};
    words.insert(words.end(), invocation.settings.begin(), invocation.settings.end());
    std::ranges::copy(deciding_flags(invocation), std::back_inserter(words));
    words.insert(words.end(), {"--out", invocation.out});
    return words;
}

/// Slurm expands % in the whole path, the working folder included, and gives up at a backslash.
std::string log_pattern(const std::filesystem::path& logs) {
    std::string pattern;
    for (const char letter : std::filesystem::absolute(logs).string()) {
        if (letter == '\\') {
            refuse("--slurm: Slurm cannot write logs below {}, which has a backslash",
                   logs.string());
        }
        pattern.append(letter == '%' ? 2 : 1, letter);
    }
    return pattern + "/%A_%a.log";
}

/// squeue also filters by SQUEUE_PARTITION, SQUEUE_STATES and the like, which would hide the job.
void forget_squeue_defaults() {
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view text = *entry; text.starts_with("SQUEUE_")) {
            names.emplace_back(text.substr(0, text.find('=')));
        }
    }
    for (const std::string& name : names) {
        unsetenv(name.c_str());
    }
}

/// A controller that does not answer says nothing about the job, so waiting goes on for a while.
bool still_in_slurm(const SlurmJob& job, int& failures) {
    constexpr int kMostFailures = 20;
    std::vector<std::string> words{"--noheader", "--format=%i", "--jobs=" + job.id};
    if (!job.cluster.empty()) {
        words.push_back("--clusters=" + job.cluster);
    }
    const ToolRun queue = run_tool(kSqueue, words);
    if (queue.succeeded || queue.output.find("Invalid job id") != std::string::npos) {
        failures = 0;
        // Warnings, and the cluster's name, may stand between the lines of the job's tasks.
        return queue.succeeded && ("\n" + queue.output).find("\n" + job.id) != std::string::npos;
    }
    if (++failures == kMostFailures) {
        throw std::runtime_error(
            fmt::format("squeue cannot follow job {}: {}", job.id, typed::trim(queue.output)));
    }
    return true;
}

}  // namespace

SlurmJob submit_to_slurm(const Invocation& invocation, const std::set<std::size_t>& shards,
                         std::size_t count) {
    const std::filesystem::path logs = invocation.out / "slurm";
    make_out_folder(logs);
    write_file(logs / "task.sh", kTaskScript);
    std::vector<std::string> words{"--parsable", "--job-name=cubenoc",
                                   "--output=" + log_pattern(logs),
                                   "--cpus-per-task=" + invocation.option("--jobs").value_or("1"),
                                   fmt::format("--array={}", fmt::join(shards, ","))};
    std::ranges::copy(invocation.options("--sbatch"), std::back_inserter(words));
    words.insert(words.end(), {"task.sh", std::filesystem::current_path(), std::to_string(count)});
    std::ranges::copy(task_command(invocation), std::back_inserter(words));
    // After any warnings comes "ID", or "ID;CLUSTER".
    const std::string output(typed::trim(require_tool(kSbatch, words, logs)));
    const std::vector<std::string> parts = typed::split(output.substr(output.rfind('\n') + 1), ';');
    if (!typed::integer(parts.front())) {
        throw std::runtime_error("sbatch gave no job id: " + typed::shown(output));
    }
    return {parts.front(), parts.size() > 1 ? parts[1] : ""};
}

void wait_for_slurm(const SlurmJob& job, const std::function<std::size_t()>& stored,
                    std::size_t points) {
    // The folder is cheap to watch; a cluster's controller is asked ever less often.
    constexpr int kLongestPause = 60;
    forget_squeue_defaults();
    int failures = 0;
    for (int pause = 2; still_in_slurm(job, failures); pause = std::min(pause + 1, kLongestPause)) {
        std::size_t done = 0;
        for (int tick = 0; tick < pause && done < points; ++tick) {
            std::this_thread::sleep_for(std::chrono::milliseconds(500));
            done = stored();
            show_progress(fmt::format("{} of {} points, job {}", done, points, job.id), done,
                          points);
        }
    }
}

}  // namespace cubenoc
