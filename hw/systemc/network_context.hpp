// What the parts of one StructuralNetwork have in common. A part that is wired by hand has none of
// this: it counts the clock's edges itself, and so can never sleep.
#pragma once

#include <cubenoc/fabric.hpp>

#include <exception>
#include <systemc>

#include "hw/base/active_set.hpp"
#include "hw/pins/device.hpp"

namespace cubenoc {

class RouterLogic;

struct NetworkContext {
    /// Runs one process's work. While `keeps_failures` is set, the first exception is kept as it
    /// was thrown, where SystemC would make a report of it, and ends all work.
    template <class Work>
    void guard(const Work& work) {
        try {
            if (!failure) {
                work();
            }
        } catch (...) {
            if (!keeps_failures) {
                throw;
            }
            failure = std::current_exception();
        }
    }

    /// Its `now` is the cycle that the next edge begins.
    const Fabric& fabric;
    sc_core::sc_simcontext* kernel = sc_core::sc_get_curr_simcontext();
    /// No cycle has passed since the last reset, so what is on the signals may be older than that.
    bool fresh = true;
    /// The routers that have taken in an edge's inputs, and wait for the observers' turn to end.
    std::vector<RouterLogic*> unfinished;
    /// The interfaces whose ejectors hold a flit.
    ActiveSet ejecting;
    /// Of the routers, in the cycle that they last finished.
    Activity activity;
    std::uint64_t switched_flits = 0;
    bool keeps_failures = false;
    std::exception_ptr failure;
};

}  // namespace cubenoc
