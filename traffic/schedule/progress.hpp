// How long work on a schedule tells the program how far it has come. The program may stop the work
// by throwing from its listener.
#pragma once

#include <cstdint>
#include <string_view>

namespace cubenoc {

using ProgressListener = void (*)(std::string_view task, std::uint64_t done, std::uint64_t total);

/// Sets the listener for the work of the calling thread. With null, nobody listens.
void listen_to_planning(ProgressListener listener);

/// Counts the items of one task, and now and then tells the listener. A short task tells nothing.
class TaskProgress {
public:
    static constexpr std::uint64_t kItemsPerReport = 1024;

    TaskProgress(std::string_view task, std::uint64_t total) : task_(task), total_(total) {}

    void advance() { advance_to(done_ + 1); }
    void advance_to(std::uint64_t done) {
        done_ = done;
        if (done_ >= next_report_) {
            report();
        }
    }

private:
    void report();

    std::string_view task_;
    std::uint64_t total_;
    std::uint64_t done_ = 0;
    std::uint64_t next_report_ = kItemsPerReport;
};

}  // namespace cubenoc
