#include "traffic/schedule/progress.hpp"

namespace cubenoc {
namespace {

thread_local ProgressListener planning_listener = nullptr;

}  // namespace

void listen_to_planning(ProgressListener listener) { planning_listener = listener; }

void TaskProgress::report() {
    next_report_ = done_ + kItemsPerReport;
    if (planning_listener != nullptr) {
        planning_listener(task_, done_, total_);
    }
}

}  // namespace cubenoc
