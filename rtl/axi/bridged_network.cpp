#include "rtl/axi/bridged_network.hpp"

#include <fmt/core.h>

#include <deque>
#include <utility>

#include "hw/kernel/datapath.hpp"
#include "hw/pins/flit_offer.hpp"
#include "rtl/axi/bridged_cores.hpp"
#include "rtl/cosim/bundles.hpp"

namespace cubenoc {
namespace {

/// The pins of one bridge that face the network.
class NetworkSide final {
public:
    NetworkSide(const BridgeInstance& bridge, const FlitShape& shape, Fabric& inner,
                Observer& owner)
        : instance_(*bridge.instance),
          offers_(instance_, "offer", false, 1, shape),
          arrivals_(instance_, "arrival", true, 1, shape),
          taken_(instance_.pin("offer_taken_i")),
          stall_(instance_.pin("stall_o")),
          queue_(inner, owner, bridge.endpoint, bridge.kind.offer_vnet) {}

    bool stalls() const { return stall_.get() != 0; }

    void begin_cycle() {
        arrivals_.valid().set(0);
        flit_.valid = offers_.valid().get() != 0;
        if (flit_.valid) {
            offers_.read(0, flit_);
        }
        queue_.offer(flit_);
    }

    void arrive(const Arrival& arrival) {
        flit_.header = arrival.header;
        flit_.payload.assign(arrival.payload.begin(), arrival.payload.end());
        arrivals_.write(0, flit_);
        arrivals_.valid().set(1);
    }

    void end_cycle(Cycle now) {
        taken_.set(queue_.taken() ? 1 : 0);
        instance_.settle();
        instance_.rise(now + 1);
    }

private:
    Instance& instance_;
    FlitVectors offers_;
    FlitVectors arrivals_;
    Pin taken_;
    Pin stall_;
    FlitOffer queue_;
    FlitPins flit_;
};

class BridgedNetwork final : public Datapath, private Observer {
public:
    BridgedNetwork(Fabric& outer, std::shared_ptr<Fabric> inner, const Bridges& bridges,
                   std::vector<BridgeInstance> instances, BridgeOptions options,
                   std::shared_ptr<BridgeCounts> counts)
        : Datapath(outer.datapath().terminals()),
          inner_(std::move(inner)),
          instances_(std::move(instances)),
          options_(std::move(options)),
          counts_(std::move(counts)),
          parcels_(outer.design(), terminals()),
          context_{options_.stall_chance, Random(options_.seed)},
          receivers_(std::size_t{outer.design().topology->endpoints()} * kMaxVnets) {
        const FlitShape shape{.layout = std::make_shared<HeaderLayout>(bridges.layout()),
                              .flit_bytes = outer.design().topology->link().flit_bytes};
        for (const BridgeInstance& bridge : instances_) {
            start(bridge, bridges);
            receiver(bridge.endpoint, bridge.kind.arrival_vnet) =
                &sides_.emplace_back(bridge, shape, *inner_, static_cast<Observer&>(*this));
        }
        inner_->stall_sinks([this](CoreId core, unsigned vnet, Cycle /*now*/) {
            return vnet < kMaxVnets && receiver(core, vnet) != nullptr &&
                   receiver(core, vnet)->stalls();
        });
        const CoreBench bench{options_, instances_, parcels_, context_, *counts_};
        cores_ = options_.axi.stream ? stream_cores(bench) : burst_cores(bench);
    }

    void reset() override { throw std::logic_error("a network with AXI bridges serves one run"); }

    void arrive(Cycle now) override {
        moved_at_ = idle() ? now : moved_at_;
        cores_->receive(now);
    }

    void advance(Cycle now) override {
        cores_->send(now);
        inner_->skip_to(now);
        std::ranges::for_each(sides_, &NetworkSide::begin_cycle);
        inner_->step();
        std::ranges::for_each(sides_, [now](NetworkSide& side) { side.end_cycle(now); });
        require_progress(now);
    }

    bool idle() const override { return cores_->idle() && inner_->idle(); }

    std::uint64_t switched_flits() const override { return inner_->flits().switched; }
    PortCounters counters(PortId port, Cycle now) const override {
        return inner_->datapath().counters(port, now);
    }
    std::vector<WaitingVc> waiting_vcs() const override { return inner_->waiting_vcs(); }
    std::uint64_t credits_out() const override { return inner_->credits_out(); }
    double mobility() const override { return inner_->mobility(); }
    void probe(RouterId router, Probe watcher) override {
        inner_->datapath().probe(router, std::move(watcher));
    }

private:
    /// AXI wants one edge after the reset without a VALID.
    static void start(const BridgeInstance& bridge, const Bridges& bridges) {
        Instance& instance = *bridge.instance;
        instance.pin("number_i").set(index(bridge.endpoint));
        instance.pin("routes_i")
            .write({0, bridges.routes_bits()}, bridges.routes(bridge.kind, bridge.endpoint));
        instance.reset();
        instance.settle();
        instance.rise(0);
    }

    NetworkSide*& receiver(CoreId core, unsigned vnet) {
        return receivers_[index(core) * kMaxVnets + vnet];
    }

    void on_flit(const Arrival& arrival) override {
        const Message& message = arrival.message;
        if (arrival.core != message.destination ||
            receiver(arrival.core, message.vnet) == nullptr) {
            throw ProtocolError(
                fmt::format("cycle {}: {} arrives at endpoint {}, and is not for it", arrival.cycle,
                            flit_name(arrival.header), index(arrival.core)));
        }
        receiver(arrival.core, message.vnet)->arrive(arrival);
    }

    void require_progress(Cycle now) {
        const std::uint64_t moves = context_.handshakes + inner_->flits().switched;
        if (std::exchange(moves_, moves) != moves) {
            moved_at_ = now;
        } else if (now - moved_at_ > options_.hang_cycles) {
            throw ProtocolError(fmt::format(
                "AXI transactions are open, but no flit and no beat has moved from cycle {} to {}",
                moved_at_, now));
        }
    }

    std::shared_ptr<Fabric> inner_;
    std::vector<BridgeInstance> instances_;
    BridgeOptions options_;
    std::shared_ptr<BridgeCounts> counts_;
    Parcels parcels_;
    ChannelContext context_;
    std::deque<NetworkSide> sides_;
    /// By endpoint and virtual network; null where no bridge takes flits.
    std::vector<NetworkSide*> receivers_;
    std::unique_ptr<BridgedCores> cores_;
    std::uint64_t moves_ = 0;
    Cycle moved_at_ = 0;
};

}  // namespace

SvModule checked_module(const Bridges& bridges, BridgeKind kind) {
    SvModule module = bridges.module(kind);
    extend(module, {flag_parameter("CHECKED", true)});
    // A memory may take longer than any fixed patience. The run has a watch of its own.
    if (kind != kStreamBridge) {
        extend(module, {number_parameter("PATIENCE", 0)});
    }
    return module;
}

void wire_through_bridges(Fabric& outer, std::shared_ptr<Fabric> inner, const Bridges& bridges,
                          std::vector<BridgeInstance> instances, BridgeOptions options,
                          std::shared_ptr<BridgeCounts> counts) {
    outer.replace_datapath(std::make_unique<BridgedNetwork>(outer, std::move(inner), bridges,
                                                            std::move(instances),
                                                            std::move(options), std::move(counts)));
}

}  // namespace cubenoc
