// A link behind SystemC signals.
#pragma once

#include "hw/systemc/pin_logic.hpp"

namespace cubenoc {

class LinkLogic final : public PinLogic {
public:
    LinkLogic(const LinkParameters& link, const RouterParameters& router, NetworkContext* network)
        : PinLogic(2, network), link_(model_link(link, router)) {}

    bool idle() const override { return link_->idle(); }

private:
    void reset_device() override { link_->reset(); }
    void clock(std::span<const PortPins> in) override {
        link_->clock(now(), in, outputs().pins());
        outputs().drive();
    }

    std::unique_ptr<Device> link_;
};

}  // namespace cubenoc
