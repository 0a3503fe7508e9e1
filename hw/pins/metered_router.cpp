#include "hw/pins/metered_router.hpp"

#include "hw/router/router_core.hpp"

namespace cubenoc {

void MeteredRouter::replace(std::unique_ptr<Device> device) {
    device_ = std::move(device);
    meter_.emplace(design_, router_);
}

void MeteredRouter::reset() {
    device_->reset();
    if (meter_) {
        meter_.emplace(design_, router_);
    }
}

bool MeteredRouter::clocks_early() const {
    return (device_->model() == nullptr && traversal_cycles(design_.router) > 0) ||
           bypasses_credits(design_.router);
}

Activity MeteredRouter::clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) {
    for (std::size_t number = 0; now > 0 && number < watchers_.size(); ++number) {
        watchers_[number](now - 1, in, out);
    }
    device_->clock(now, in, out);
    const Activity on_pins = meter_ ? meter_->observe(now, in, out) : Activity{};
    const RouterView* model = device_->model();
    return model != nullptr ? model->activity : on_pins;
}

PortCounters MeteredRouter::counters(unsigned port, Cycle now) const {
    const RouterView* model = device_->model();
    return model != nullptr ? model->core->counters(port, now) : meter_->counters(port, now);
}

void MeteredRouter::list_waiting(std::vector<WaitingVc>& waiting) const {
    if (const RouterView* model = device_->model()) {
        model->core->list_waiting(waiting);
    } else {
        meter_->list_waiting(waiting);
    }
}

std::uint64_t MeteredRouter::credits_out() const {
    return meter_ ? meter_->credits_out() : device_->model()->core->credits_out();
}

std::uint64_t MeteredRouter::unseen_credits(std::span<const PortPins> in) const {
    return meter_ && !clocks_early() ? meter_->credits_due(in) : 0;
}

}  // namespace cubenoc
