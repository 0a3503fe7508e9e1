// The network as a hierarchy of SystemC modules that are joined by signals, so that it can be
// browsed and traced. It moves every flit in the same cycle as Network does, and takes longer to do
// so.
#pragma once

#include <cubenoc/core_port.hpp>
#include <cubenoc/fabric.hpp>

#include <systemc>

namespace cubenoc {

/// The most router ports, of links and of cores, that a StructuralNetwork may have in all.
inline constexpr std::uint32_t kMaxStructuralPorts = 1U << 15U;

/// Its children are a FatNode `node_R` for each router R, and a Link `link_R_P` for each link,
/// named for port P of the router R at its end A. A node holds a Router and its NetworkInterfaces.
class StructuralNetwork : public sc_core::sc_module {
public:
    /// Each rising edge begins a cycle, even in an empty network.
    sc_core::sc_in<bool> clk_i{"clk_i"};
    /// Cycle 0 begins with the first rising edge at which this is high. A later reset empties the
    /// network at its first edge. What a core's port is given during a reset waits for its end.
    sc_core::sc_in<bool> rst_ni{"rst_ni"};

    /// Throws InvalidInput for a design past its limits.
    StructuralNetwork(const sc_core::sc_module_name& name, Design design);
    ~StructuralNetwork() override;

    /// Attach observers, send and read counters here. The clock steps it, so do not.
    Fabric& fabric();
    /// As Network::core.
    CoreInterface& core(CoreId core, unsigned queue_messages = kCoreQueueMessages);
    /// Notified when nothing is left to happen, or the fabric has been stopped. The network runs
    /// for as long as its clock does.
    const sc_core::sc_event& finished() const;

    /// Adds the clock, the reset and every signal of the hierarchy to `file`, with all fields of
    /// the headers and with the payloads. Call it before the simulation starts.
    void trace_signals(sc_core::sc_trace_file* file);

private:
    /// SystemC 2's process macros need this name, and SystemC 3 deprecates the macro that gives it.
    using SC_CURRENT_USER_MODULE = StructuralNetwork;
    void on_edge();

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cubenoc
