// A forked process for each job, so that a crash, or a lack of memory, costs that job alone.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "testbench/config/json.hpp"

namespace cubenoc {

/// The processors that this process may use.
unsigned usable_processors();

/// The threads that each of so many processes can have without taking another's processor.
inline unsigned threads_for_each(std::size_t processes, unsigned processors = usable_processors()) {
    return std::max<std::size_t>(processors / std::max<std::size_t>(processes, 1), 1);
}

/// Calls `work` for each of `jobs`, in up to `width` processes at a time, and `finished` in this
/// process as each ends. An exception or a crash in `work` becomes a failed result. No process
/// outlives this call, or this process.
void run_in_processes(const std::vector<std::size_t>& jobs, unsigned width,
                      const std::function<Json(std::size_t)>& work,
                      const std::function<void(std::size_t, Json)>& finished);

/// The same for one job, whose result it returns.
Json run_in_child_process(const std::function<Json()>& work);

}  // namespace cubenoc
