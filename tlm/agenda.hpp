// Things to do at a later time. They run from a method of their own, so that a socket is never
// called from inside a peer's call or a cycle of the network.
#pragma once

#include <functional>
#include <map>
#include <systemc>

namespace cubenoc {

class Agenda : public sc_core::sc_module {
public:
    explicit Agenda(const sc_core::sc_module_name& name) : sc_module(name) {
        SC_METHOD(run);
        sensitive << due_;
        dont_initialize();
    }

    /// Actions of one time run in the order in which they were added.
    void after(const sc_core::sc_time& delay, std::function<void()> action) {
        actions_.emplace(sc_core::sc_time_stamp() + delay, std::move(action));
        if (!running_) {
            due_.notify(delay);
        }
    }

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = Agenda;

    void run() {
        const sc_core::sc_time now = sc_core::sc_time_stamp();
        running_ = true;
        while (!actions_.empty() && actions_.begin()->first <= now) {
            actions_.extract(actions_.begin()).mapped()();
        }
        running_ = false;
        if (!actions_.empty()) {
            due_.notify(actions_.begin()->first - now);
        }
    }

    std::multimap<sc_core::sc_time, std::function<void()>> actions_;
    sc_core::sc_event due_;
    bool running_ = false;
};

}  // namespace cubenoc
