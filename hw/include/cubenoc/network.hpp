// The network as a SystemC module. One method steps the active parts once a clock period, and
// sleeps while there are none.
#pragma once

#include <cubenoc/core_port.hpp>
#include <cubenoc/fabric.hpp>

#include <systemc>

namespace cubenoc {

class CoreChannels;

class Network : public sc_core::sc_module {
public:
    /// `threads` is the Fabric's.
    Network(const sc_core::sc_module_name& name, Design design, const sc_core::sc_time& period,
            unsigned threads = 1);
    ~Network() override;

    /// Attach observers, send and read counters here. A message that another process sends is
    /// created at the next clock edge that the network has not yet simulated.
    Fabric& fabric() { return fabric_; }
    /// Bind a CorePort to this. The core's port queues that many messages in each direction, for
    /// each virtual network. Throws InvalidInput for a core that does not exist, or for a size that
    /// is 0 or differs from that of an earlier call.
    CoreInterface& core(CoreId core, unsigned queue_messages = kCoreQueueMessages);
    const sc_core::sc_time& period() const { return period_; }

    /// Empties the network. The present time becomes cycle 0, so one elaboration serves many runs.
    void reset();
    /// Has the next clock edge simulated, for an observer that has something new to do.
    void wake();
    /// Notified when nothing is left to happen, or the fabric has been stopped.
    const sc_core::sc_event& finished() const { return finished_; }
    /// Runs the kernel until then. An exception from an observer or the hardware comes out of here
    /// as it was thrown, not as a SystemC report.
    void run();

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = Network;
    void schedule(Cycle cycle);
    void tick();

    Fabric fabric_;
    std::unique_ptr<CoreChannels> channels_;
    sc_core::sc_time period_;
    sc_core::sc_time origin_;
    Cycle next_cycle_ = 0;
    sc_core::sc_event edge_;
    sc_core::sc_event finished_;
    std::exception_ptr failure_;
    bool stepping_ = false;
    bool owns_kernel_ = false;
};

}  // namespace cubenoc
