#include "rtl/cosim/rtl_devices.hpp"

#include <fmt/core.h>

namespace cubenoc {
namespace {

class RtlDevice final : public Device {
public:
    RtlDevice(std::shared_ptr<Instance> instance, unsigned ports, const FlitShape& shape)
        : instance_(std::move(instance)), ports_(*instance_, ports, shape), own_flits_(shape.own) {}

    void reset() override {
        if (own_flits_) {
            own_flits_->clear();
        }
        ports_.clear();
        instance_->reset();
        valid_ = {};
        fresh_ = true;
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        ports_.write(in);
        instance_->settle();
        if (ports_.valid_outputs() != valid_) {
            report_early_output();
        }
        instance_->rise(now);
        valid_ = ports_.valid_outputs();
        fresh_ = false;
        ports_.read(out);
    }

private:
    [[noreturn]] void report_early_output() const {
        const auto [flits, credits] = ports_.valid_outputs();
        const bool flit = flits != valid_.first;
        throw ProtocolError(fmt::format(
            "cycle {}, {}: {}_valid_o[{}] {}", instance_->now(), instance_->name(),
            flit ? "flit" : "credit", lowest(flit ? flits ^ valid_.first : credits ^ valid_.second),
            fresh_ ? "is high after the reset"
                   : "changes within the cycle; outputs may depend on registers alone"));
    }

    std::shared_ptr<Instance> instance_;
    PortVectors ports_;
    std::shared_ptr<OwnFlits> own_flits_;
    /// As they were after the last edge.
    std::pair<PortMask, PortMask> valid_;
    bool fresh_ = true;
};

/// The pins of an instance that holds one interface or several.
struct InterfacePins {
    InterfacePins(std::shared_ptr<Instance> of, unsigned queue_count, unsigned interfaces,
                  const FlitShape& shape)
        : instance(std::move(of)),
          queues(queue_count),
          port(*instance, 1, shape),
          offers(*instance, "offer", true, interfaces * queues, shape),
          arrivals(*instance, "arrival", false, interfaces, shape),
          taken(instance->pin("offer_taken_o")),
          stall(instance->pin("stall_i")) {}

    std::shared_ptr<Instance> instance;
    unsigned queues;
    PortVectors port;
    FlitVectors offers;
    FlitVectors arrivals;
    Pin taken;
    Pin stall;
    SharedCycle now;
};

class RtlInterface final : public InterfaceDevice {
public:
    RtlInterface(std::shared_ptr<InterfacePins> pins, unsigned number,
                 const InterfaceParameters& parameters)
        : pins_(std::move(pins)),
          number_(number),
          vnets_(core_vnets(parameters)),
          reads_headers_(parameters.classes.ordered != 0 || !parameters.shared_straps.empty()) {}

    void reset() override {
        if (number_ == 0) {
            pins_->port.clear();
            pins_->offers.valid().clear();
            pins_->stall.clear();
            pins_->instance->reset();
        }
    }

    void clock(const PortPins& in, PortPins& out) override {
        if (number_ != 0) {
            return;
        }
        pins_->port.write({&in, 1});
        pins_->instance->settle();
        pins_->instance->rise(*pins_->now);
        pins_->port.read({&out, 1});
    }

    void eject(CorePins& cores) override {
        bool changed = false;
        for (unsigned queue = 0; queue < pins_->queues; ++queue) {
            changed |= drive(pins_->stall, queue, cores.stalled[queue]);
        }
        if (changed) {
            pins_->instance->settle();
        }
        cores.arrival.valid = pins_->arrivals.valid().get({number_, 1}) != 0;
        if (cores.arrival.valid) {
            pins_->arrivals.read(number_, cores.arrival);
        }
    }

    void inject(CorePins& cores) override {
        const unsigned first = number_ * pins_->queues;
        bool changed = false;
        for (unsigned queue = 0; queue < pins_->queues; ++queue) {
            const FlitPins& offer = cores.offers[queue];
            changed |= drive(pins_->offers.valid(), first + queue, offer.valid);
            if (offer.valid) {
                pins_->offers.write(first + queue, offer);
                changed |= reads_headers_;
            }
        }
        // Which offer is taken depends on the valid bits alone, unless headers count.
        if (changed) {
            pins_->instance->settle();
        }
        cores.taken = -1;
        cores.joined = 0;
        for (unsigned queue = 0; queue < pins_->queues; ++queue) {
            if (pins_->taken.get({first + queue, 1}) == 0) {
                continue;
            }
            if (cores.taken < 0) {
                cores.taken = static_cast<int>(queue);
            } else {
                cores.joined |= bit<PortMask>(queue / vnets_);
            }
        }
    }

private:
    /// Returns whether the bit changes.
    static bool drive(const Pin& pin, unsigned position, bool high) {
        const bool was = pin.get({position, 1}) != 0;
        pin.set({position, 1}, high ? 1 : 0);
        return was != high;
    }

    std::shared_ptr<InterfacePins> pins_;
    unsigned number_;
    unsigned vnets_;
    /// For the VC on an ordered virtual network, or to join reductions.
    bool reads_headers_;
};

}  // namespace

std::unique_ptr<Device> rtl_device(std::shared_ptr<Instance> instance, unsigned ports,
                                   const FlitShape& shape) {
    return std::make_unique<RtlDevice>(std::move(instance), ports, shape);
}

std::vector<PinDeclaration> interface_pins(const InterfaceParameters& parameters,
                                           unsigned interfaces, const FlitShape& shape) {
    const unsigned queues = parameters.cores * core_vnets(parameters);
    std::vector<PinDeclaration> pins = port_pins(1, shape);
    FlitVectors::declare(pins, "offer", true, interfaces * queues, shape);
    FlitVectors::declare(pins, "arrival", false, interfaces, shape);
    pins.push_back({"offer_taken_o", false, interfaces * queues});
    pins.push_back({"stall_i", true, queues});
    return pins;
}

std::vector<std::unique_ptr<InterfaceDevice>> rtl_interfaces(std::shared_ptr<Instance> instance,
                                                             const InterfaceParameters& parameters,
                                                             unsigned interfaces,
                                                             const FlitShape& shape,
                                                             SharedCycle now) {
    const auto pins = std::make_shared<InterfacePins>(
        std::move(instance), parameters.cores * core_vnets(parameters), interfaces, shape);
    pins->now = std::move(now);
    std::vector<std::unique_ptr<InterfaceDevice>> devices;
    for (unsigned number = 0; number < interfaces; ++number) {
        devices.push_back(std::make_unique<RtlInterface>(pins, number, parameters));
    }
    return devices;
}

}  // namespace cubenoc
