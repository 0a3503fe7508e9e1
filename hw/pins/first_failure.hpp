// A device that fails cannot stop the devices on other threads. So that the state in which a run
// ends does not depend on the threads, it stops none: the edge is completed, and then it throws.
#pragma once

#include <exception>

namespace cubenoc {

/// Puts what `work` throws into `first`, unless that holds a failure already.
template <class Work>
void keep_first_failure(std::exception_ptr& first, const Work& work) {
    try {
        work();
    } catch (...) {
        first = first ? first : std::current_exception();
    }
}

}  // namespace cubenoc
