// The model's network interface at its pins: the injector and the ejector, with the registers
// between them and the router.
#pragma once

#include "hw/interface/ejector.hpp"
#include "hw/interface/injector.hpp"
#include "hw/pins/device.hpp"

namespace cubenoc {

/// It throws ProtocolError for inputs that break the contract.
class ModelInterface final : public InterfaceDevice {
public:
    explicit ModelInterface(const InterfaceParameters& parameters);

    void reset() override;
    void clock(const PortPins& in, PortPins& out) override;
    void eject(CorePins& cores) override;
    void inject(CorePins& cores) override;

    /// Whether `eject` could find a flit.
    bool holds_flits() const { return !state_->ejector.empty(); }
    /// As Device::idle, while no core offers a flit.
    bool idle() const;
    unsigned credits_out() const { return state_->injector.credits().outstanding(); }

private:
    struct State {
        explicit State(const InterfaceParameters& parameters)
            : injector(arena, parameters), ejector(arena, parameters) {}

        Arena arena;
        Injector injector;
        Ejector ejector;
        FlitPins injected;
        /// The register between the input pins and the buffer.
        std::optional<Ejection> received;
        /// The two registers of a credit on its way to the pins.
        CreditPins freed;
        CreditPins returning;
    };

    void accept(const PortPins& in);

    InterfaceParameters parameters_;
    FlitPool pool_;
    std::unique_ptr<State> state_;
};

}  // namespace cubenoc
