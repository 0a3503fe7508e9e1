#include "testbench/cli/signals.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>

#include "testbench/cli/progress.hpp"
#include "testbench/config/json.hpp"

namespace cubenoc {
namespace {

volatile std::sig_atomic_t stop_requested = 0;
volatile std::sig_atomic_t end_prepared = 0;

struct ForcedEnd {
    int descriptor = STDERR_FILENO;
    std::string last_words;
    std::string draft;
} forced_end;

/// With system calls alone, which is all that a signal handler may use.
void remove_tree(int parent, const char* name) {
    if (unlinkat(parent, name, 0) == 0) {
        return;
    }
    const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    alignas(dirent64) std::array<char, 4096> entries{};
    for (ssize_t bytes = 0; (bytes = getdents64(folder, entries.data(), entries.size())) > 0;) {
        for (ssize_t at = 0; at < bytes;) {
            const auto* const entry = reinterpret_cast<const dirent64*>(&entries[at]);
            if (const std::string_view inner = entry->d_name; inner != "." && inner != "..") {
                remove_tree(folder, entry->d_name);
            }
            at += entry->d_reclen;
        }
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void end_by_force(int /*signal*/) {
    if (end_prepared != 0) {
        remove_tree(AT_FDCWD, forced_end.draft.c_str());
        write_all(forced_end.descriptor, forced_end.last_words);
    }
    _exit(exit_status(Status::kInterrupted));
}

void request_stop(int /*signal*/) {
    if (stop_requested == 0) {
        stop_requested = 1;
        alarm(1);
    }
}

}  // namespace

bool interrupted() { return stop_requested != 0; }

void handle_signals() {
    std::signal(SIGALRM, end_by_force);
    std::signal(SIGINT, request_stop);
    std::signal(SIGTERM, request_stop);
    if (std::signal(SIGHUP, request_stop) == SIG_IGN) {
        // Under nohup.
        std::signal(SIGHUP, SIG_IGN);
    }
    // Unlike SIG_IGN, a handler is not passed on to the tools that cubenoc starts.
    std::signal(SIGPIPE, [](int) {});
    std::signal(SIGXFSZ, [](int) {});
}

void prepare_forced_end(int descriptor, std::string last_words) {
    forced_end = {descriptor, std::move(last_words)};
    end_prepared = 1;
}

void remove_at_forced_end(const std::filesystem::path& draft) {
    const std::sig_atomic_t prepared = std::exchange(end_prepared, 0);
    forced_end.draft = draft;
    end_prepared = prepared;
}

void cancel_forced_end() { end_prepared = 0; }

bool write_all(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = write(descriptor, text.data(), text.size());
        if (written < 0) {
            return false;
        }
        text.remove_prefix(written);
    }
    return true;
}

}  // namespace cubenoc
