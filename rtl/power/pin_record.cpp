#include "rtl/power/pin_record.hpp"

#include "hw/kernel/datapath.hpp"

namespace cubenoc {

void PinRecord::watch(Fabric& fabric) {
    topology_ = fabric.design().topology;
    // An interface's offer of one cycle shows at its router in the next.
    pins_.fill(std::vector<PortPins>((cycles_ + 1) * topology_->channels()));
    for (std::uint32_t number = 0; number < topology_->routers(); ++number) {
        const RouterId router{number};
        fabric.datapath().probe(router, [this, router](Cycle now, auto inputs, auto outputs) {
            for (unsigned port = 0; now <= cycles_ && port < inputs.size(); ++port) {
                copy_pins(inputs[port], pins_[0][place(now, {router, port})]);
                copy_pins(outputs[port], pins_[1][place(now, {router, port})]);
            }
        });
    }
}

}  // namespace cubenoc
