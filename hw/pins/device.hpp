// The router, the link and the interface as they are seen at their pins, a clock edge at a time.
// The SystemC parts wrap the model's devices, and co-simulation compares RTL with them.
#pragma once

#include <cubenoc/flit.hpp>
#include <cubenoc/routing.hpp>

#include <memory>
#include <span>

namespace cubenoc {

class RouterCore;

/// The input VCs that held a flit in one cycle, and the flits that left them.
struct Activity {
    std::uint64_t occupied_vcs = 0;
    std::uint64_t switched_flits = 0;

    Activity& operator+=(const Activity& other) {
        occupied_vcs += other.occupied_vcs;
        switched_flits += other.switched_flits;
        return *this;
    }
    double mobility() const {
        return occupied_vcs == 0
                   ? 1.0
                   : static_cast<double>(switched_flits) / static_cast<double>(occupied_vcs);
    }
};

/// A router's insides, as they were in the cycle last clocked.
struct RouterView {
    const RouterCore* core = nullptr;
    Activity activity;
};

/// A router, or a link, whose port 0 is end A and port 1 end B.
class Device {
public:
    virtual ~Device() = default;
    virtual void reset() = 0;
    /// One clock edge. `in` is what was on each port's input pins in the cycle that ends; `out`
    /// receives the outputs of cycle `now`, which begins.
    virtual void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) = 0;
    /// Of the model, if the device runs one. It knows why flits stall, which pins do not show.
    virtual const RouterView* model() const { return nullptr; }
};

/// The design must outlive the router. Both throw ProtocolError for inputs that break the contract.
std::unique_ptr<Device> model_router(const Design& design, RouterId router);
std::unique_ptr<Device> model_link(const LinkParameters& link);

/// The cycle being simulated, for interfaces, whose `clock` is not told.
using SharedCycle = std::shared_ptr<const Cycle>;

struct InterfaceParameters {
    unsigned cores = 1;
    unsigned vcs = 4;
    unsigned vnets = 1;
    unsigned buffer_flits = 8;
    unsigned packet_flits = 8;
    unsigned flit_bytes = 16;
};

/// The cores' side of an interface in one cycle. Its sets are indexed by core * vnets + vnet, with
/// cores counted within the interface.
struct CorePins {
    /// In: the flit that each core offers. The interface sets `head`, `tail`, `offset` and the VC.
    std::vector<FlitPins> offers;
    /// In: which cores refuse flits. An interface of one core ignores Header::core.
    std::vector<bool> stalled;
    /// Out: the offer that is injected, or -1.
    int taken = -1;
    /// Out: the flit that arrives.
    FlitPins arrival;
};

/// A cycle is `clock`, then `eject`, then `inject`; a core may answer an arrival in the same cycle.
class InterfaceDevice {
public:
    virtual ~InterfaceDevice() = default;
    virtual void reset() = 0;
    /// The router's side, as in Device::clock.
    virtual void clock(const PortPins& in, PortPins& out) = 0;
    /// Reads `stalled`, writes `arrival`.
    virtual void eject(CorePins& cores) = 0;
    /// Reads `offers`, writes `taken`.
    virtual void inject(CorePins& cores) = 0;
};

std::unique_ptr<InterfaceDevice> model_interface(const InterfaceParameters& parameters);

}  // namespace cubenoc
