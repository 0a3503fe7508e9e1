#include "hw/systemc/logic.hpp"

#include <algorithm>

#include "hw/base/require.hpp"
#include "hw/systemc/endpoint.hpp"

namespace cubenoc {
namespace {

const Design& checked(const Design& design, RouterId router) {
    validate(design);
    require_range("a router's number", index(router), 0, design.topology->routers() - 1);
    return design;
}

class DeviceLogic final : public Part::Logic {
public:
    DeviceLogic(const Design& design, RouterId router, const RouterMaker& make)
        : design_(checked(design, router)),
          device_(make(design_, router)),
          ports_(design.topology->ports(router)) {}
    explicit DeviceLogic(const LinkParameters& link) : device_(model_link(link)), ports_(2) {}

    unsigned ports() const override { return ports_; }
    void reset() override { device_->reset(); }
    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        device_->clock(now, in, out);
    }

private:
    Design design_;
    std::unique_ptr<Device> device_;
    unsigned ports_;
};

InterfaceSite site_of(const Design& design, CoreId core, unsigned port) {
    validate(design);
    const Topology& topology = *design.topology;
    require_range("a core's number", index(core), 0, topology.cores() - 1);
    require_range("a core's port", port, 0, topology.node().ports - 1);
    const PortId at = topology.core_port(core, port);
    return node_sites(design, at.router)[at.port - topology.link_ports(at.router)];
}

class InterfaceLogic final : public Part::Logic {
public:
    InterfaceLogic(const Design& design, CoreId core, unsigned port, const CoreHooks* hooks)
        : design_(design), sinks_(hooks), endpoint_(design_, site_of(design, core, port), sinks_) {}

    unsigned ports() const override { return 1; }
    void send(const Message& message) override { endpoint_.send(message); }
    void reset() override { endpoint_.reset(); }
    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        endpoint_.arrive(now, in[0], out[0]);
        endpoint_.inject();
    }

private:
    Design design_;
    Sinks sinks_;
    Endpoint endpoint_;
};

class NodeLogic final : public Part::Logic {
public:
    NodeLogic(const Design& design, RouterId router, const CoreHooks* hooks)
        : design_(checked(design, router)),
          id_(router),
          sinks_(hooks),
          router_(model_router(design_, router)),
          link_ports_(design.topology->link_ports(router)),
          router_in_(design.topology->ports(router)),
          router_out_(router_in_.size()),
          turns_(design.topology->cores(router)) {
        for (const InterfaceSite& site : node_sites(design_, router)) {
            endpoints_.emplace_back(design_, site, sinks_);
        }
        endpoint_out_.resize(endpoints_.size());
    }

    unsigned ports() const override { return link_ports_; }

    void send(const Message& message) override {
        first_header(design_, message);
        const Topology& topology = *design_.topology;
        if (topology.router_of(message.source) != id_) {
            refuse("core {} is not on router {}", index(message.source), topology.name(id_));
        }
        Message placed = message;
        std::uint8_t& turn = turns_[index(message.source) - index(topology.first_core(id_))];
        endpoints_[choose_site(topology, placed, turn)].send(placed);
    }

    void reset() override {
        router_->reset();
        std::ranges::for_each(endpoints_, &Endpoint::reset);
        std::ranges::fill(router_out_, PortPins{});
        std::ranges::fill(endpoint_out_, PortPins{});
    }

    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        std::ranges::copy(in, router_in_.begin());
        for (unsigned site = 0; site < endpoints_.size(); ++site) {
            const PortPins sent = endpoint_out_[site];
            const unsigned port = link_ports_ + site;
            const bool bypass = port >= router_in_.size();
            endpoints_[site].arrive(now, bypass ? sent : router_out_[port], endpoint_out_[site]);
            if (!bypass) {
                router_in_[port] = sent;
            }
        }
        std::ranges::for_each(endpoints_, &Endpoint::inject);
        router_->clock(now, router_in_, router_out_);
        std::copy_n(router_out_.begin(), link_ports_, out.begin());
    }

private:
    Design design_;
    RouterId id_;
    Sinks sinks_;
    std::unique_ptr<Device> router_;
    unsigned link_ports_;
    std::vector<PortPins> router_in_;
    std::vector<PortPins> router_out_;
    std::deque<Endpoint> endpoints_;
    std::vector<PortPins> endpoint_out_;
    std::vector<std::uint8_t> turns_;
};

}  // namespace

std::unique_ptr<Part::Logic> router_logic(const Design& design, RouterId router,
                                          const RouterMaker& make) {
    return std::make_unique<DeviceLogic>(design, router, make);
}

std::unique_ptr<Part::Logic> link_logic(const LinkParameters& link) {
    return std::make_unique<DeviceLogic>(link);
}

std::unique_ptr<Part::Logic> interface_logic(const Design& design, CoreId core, unsigned port,
                                             const CoreHooks* hooks) {
    return std::make_unique<InterfaceLogic>(design, core, port, hooks);
}

std::unique_ptr<Part::Logic> node_logic(const Design& design, RouterId router,
                                        const CoreHooks* hooks) {
    return std::make_unique<NodeLogic>(design, router, hooks);
}

}  // namespace cubenoc
