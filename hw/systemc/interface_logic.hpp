// The router's side of a network interface, behind SystemC signals. The cores' side is driven after
// each edge by whoever has the cores: a network, or HookedCores.
#pragma once

#include "hw/interface/model_interface.hpp"
#include "hw/systemc/pin_logic.hpp"

namespace cubenoc {

class InterfaceLogic final : public PinLogic {
public:
    /// `site` is its number in the network, if it is in one.
    InterfaceLogic(const InterfaceParameters& parameters, NetworkContext* network,
                   std::uint32_t site)
        : PinLogic(1, network), interface_(parameters), site_(site) {}

    ModelInterface& device() { return interface_; }
    /// Outside a network, `listener` is called after every edge.
    void on_edges(std::function<void()> listener) { listener_ = std::move(listener); }

private:
    void reset_device() override { interface_.reset(); }
    bool idle() const override { return interface_.idle(); }
    void clock(std::span<const PortPins> in) override {
        interface_.clock(in[0], outputs().pins()[0]);
        outputs().drive();
        if (network() != nullptr && interface_.holds_flits()) {
            network()->ejecting.insert(site_);
        }
    }
    void after_edge() override { listener_(); }

    ModelInterface interface_;
    std::uint32_t site_;
    std::function<void()> listener_;
};

}  // namespace cubenoc
