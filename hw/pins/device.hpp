// The router, the link and the interface as they are seen at their pins, a clock edge at a time.
// The SystemC parts wrap the model's devices, and co-simulation compares RTL with them.
#pragma once

#include <cubenoc/flit.hpp>
#include <cubenoc/routing.hpp>

#include <memory>
#include <span>

#include "hw/interface/parameters.hpp"

namespace cubenoc {

class RouterCore;

inline bool carries(const PortPins& pins) { return pins.flit.valid || pins.credit.valid; }

/// These leave alone the fields that do not count, so an idle cycle copies no payload.
inline void copy_pins(const FlitPins& from, FlitPins& to) {
    if (from.valid) {
        to = from;
    } else {
        to.valid = false;
    }
}

inline void copy_pins(const PortPins& from, PortPins& to) {
    copy_pins(from.flit, to.flit);
    to.credit = from.credit;
}

inline void lower_valids(std::span<PortPins> ports) {
    for (PortPins& port : ports) {
        port.flit.valid = false;
        port.credit.valid = false;
    }
}

[[noreturn]] void reject_pins(const char* part, const char* input, unsigned vc);

/// Throws ProtocolError, saying that `part` received `input`, unless the input is `legal`.
inline void require_pins(bool legal, const char* part, const char* input, unsigned vc) {
    if (!legal) {
        reject_pins(part, input, vc);
    }
}

/// The input VCs that held a flit in one cycle, and the flits that left them.
struct Activity {
    std::uint64_t occupied_vcs = 0;
    std::uint64_t switched_flits = 0;
    /// The flits that left on trees, which say nothing of the VCs' mobility.
    std::uint64_t tree_flits = 0;

    std::uint64_t moved_flits() const { return switched_flits + tree_flits; }
    Activity& operator+=(const Activity& other) {
        occupied_vcs += other.occupied_vcs;
        switched_flits += other.switched_flits;
        tree_flits += other.tree_flits;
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
    /// May come before the `clock` of the same edge, with the same inputs. The model then buffers
    /// them at once, and its counters read as the fast kernel's do during the observers' turn.
    virtual void capture(Cycle /*now*/, std::span<const PortPins> /*in*/) {}
    /// True if an edge without valid inputs would change nothing and give no valid output.
    virtual bool idle() const { return false; }
    /// Of the model, if the device runs one. It knows why flits stall, which pins do not show.
    virtual const RouterView* model() const { return nullptr; }
    /// True if its `clock` changes something that other devices use too. Such devices are clocked
    /// in their order on the caller's thread, and all others on any thread.
    virtual bool shares_state() const { return false; }
};

/// The design must outlive the router. Both throw ProtocolError for inputs that break the contract.
std::unique_ptr<Device> model_router(const Design& design, RouterId router);
/// A half-duplex link takes its priorities from `router`, and a link between dies its queues too.
std::unique_ptr<Device> model_link(const LinkParameters& link, const RouterParameters& router = {},
                                   unsigned sideband_bits = 0);

/// The cycle being simulated, for interfaces, whose `clock` is not told.
using SharedCycle = std::shared_ptr<const Cycle>;

/// The cores' side of an interface in one cycle. Its sets are indexed by core * `core_vnets` +
/// vnet, with cores counted within the interface.
struct CorePins {
    explicit CorePins(const InterfaceParameters& parameters)
        : offers(std::size_t{parameters.cores} * core_vnets(parameters)), stalled(offers.size()) {}

    /// In: the flit that each core offers. The interface sets `head`, `tail` and the VC.
    std::vector<FlitPins> offers;
    /// In: which cores refuse flits. An interface of one core ignores Header::core.
    std::vector<bool> stalled;
    /// Out: the offer that is injected, or -1.
    int taken = -1;
    /// Out: the other cores whose offers on that tree are joined with it.
    PortMask joined = 0;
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

}  // namespace cubenoc
