// Heavy random traffic with stalling sinks, also on the design's trees, and a router whose outputs
// a test may spoil.
#pragma once

#include <cubenoc/fabric.hpp>
#include <cubenoc/random.hpp>

#include "hw/kernel/datapath.hpp"
#include "rtl/checks/protocol_checker.hpp"
#include "tests/hw/network/random_trees.hpp"

namespace cubenoc::test {

struct LoadOutcome {
    std::uint64_t digest = 0;
    Cycle cycles = 0;
    std::uint64_t switched = 0;
    /// Summed over the cycles with messages under way.
    double mobility = 0;
    friend bool operator==(const LoadOutcome&, const LoadOutcome&) = default;
};

class RandomLoad final : public Observer {
public:
    static LoadOutcome run(Fabric& fabric) {
        RandomLoad load(fabric);
        fabric.stall_sinks([](CoreId core, unsigned vnet, Cycle now) {
            return mix(now * 977 + index(core) * 4 + vnet) % 3 == 0;
        });
        fabric.attach(load);
        for (Cycle next = 0; next < kGiveUpCycle; next = fabric.step()) {
            fabric.skip_to(next);
        }
        fabric.detach(load);
        load.outcome_.cycles = fabric.now();
        load.outcome_.switched = fabric.flits().switched;
        return load.outcome_;
    }

    void on_flit(const Arrival& arrival) override {
        outcome_.digest += flit_digest(arrival.header, arrival.payload, arrival.cycle);
    }

    Cycle on_cycle(Cycle now) override {
        outcome_.mobility += fabric_.messages_in_flight() > 0 ? fabric_.mobility() : 0;
        if (now >= kSendingCycles) {
            return kNever;
        }
        const Design& design = fabric_.design();
        const std::uint32_t cores = design.topology->endpoints();
        fabric_.send({.id = static_cast<std::uint32_t>(now),
                      .source = CoreId{random_.below(cores)},
                      .destination = CoreId{random_.below(cores)},
                      .bytes = random_.below(12 * design.topology->link().flit_bytes),
                      .vnet = static_cast<std::uint8_t>(random_.below(design.router.vnets))});
        if (design.trees && now % 8 == 0) {
            for (const Message& message : random_tree_use(design, now, random_)) {
                fabric_.send(message);
            }
        }
        return now + 1;
    }

private:
    static constexpr Cycle kSendingCycles = 120;
    static constexpr Cycle kGiveUpCycle = 20000;

    explicit RandomLoad(Fabric& fabric) : fabric_(fabric) {}

    Fabric& fabric_;
    Random random_{7};
    LoadOutcome outcome_;
};

inline std::unique_ptr<Device> checked(std::unique_ptr<Device> device, const Design& design,
                                       RouterId router) {
    return with_protocol_checker(std::move(device), std::make_shared<NetworkWatch>(design),
                                 instance_ports(design, {}, router));
}

/// Changes a cycle's outputs, and returns whether it did. It is not called again after that.
using Spoil = std::function<bool(Cycle now, std::span<PortPins> out)>;

class SpoiledDevice final : public Device {
public:
    SpoiledDevice(std::unique_ptr<Device> inner, Spoil spoil)
        : inner_(std::move(inner)), spoil_(std::move(spoil)) {}

    void reset() override { inner_->reset(); }
    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        inner_->clock(now, in, out);
        if (spoil_ && spoil_(now, out)) {
            spoil_ = nullptr;
        }
    }

private:
    std::unique_ptr<Device> inner_;
    Spoil spoil_;
};

/// Applies `change` to the first flit that leaves by `port` and is accepted by it.
inline Spoil spoil_flit(unsigned port, const std::function<bool(FlitPins&)>& change) {
    return [=](Cycle, std::span<PortPins> out) {
        return out[port].flit.valid && change(out[port].flit);
    };
}

inline Spoil spoil_credit(unsigned port, const std::function<void(CreditPins&)>& change) {
    return [=](Cycle, std::span<PortPins> out) {
        const bool valid = out[port].credit.valid;
        if (valid) {
            change(out[port].credit);
        }
        return valid;
    };
}

}  // namespace cubenoc::test
