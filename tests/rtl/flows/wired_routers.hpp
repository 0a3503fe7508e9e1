// A network that is wired by hand from interfaces, links and routers of the test's choice.
#pragma once

#include <cubenoc/parts.hpp>
#include <cubenoc/random.hpp>

#include <deque>

namespace cubenoc::test {

/// For designs with one core a router. Each core sends the same random messages in every network.
class WiredRouters : public sc_core::sc_module {
public:
    using MakeRouter = std::function<std::unique_ptr<Part>(const char* name, RouterId router)>;

    static constexpr unsigned kMessages = 40;

    WiredRouters(const sc_core::sc_module_name& name, const Design& design, const MakeRouter& make)
        : sc_module(name), topology_(design.topology) {
        for (std::uint32_t number = 0; number < topology_->routers(); ++number) {
            connect(*routers_.emplace_back(make(unique("router"), RouterId{number})));
            add_interface(design, CoreId{number});
        }
        for (std::uint32_t channel = 0; channel < topology_->channels(); ++channel) {
            const PortId end = topology_->port_of(channel);
            if (end.port < topology_->link_ports(end.router)) {
                add_link(end);
            }
        }
        send_messages();
    }

    /// Starts high, so that the routers also show that they need no reset.
    sc_core::sc_signal<bool> rst_n{"rst_n", true};
    std::uint64_t digest = 0;
    unsigned received = 0;

    void send_messages() {
        Random random(3);
        for (std::uint32_t id = 0; id < kMessages; ++id) {
            const std::uint32_t source = random.below(topology_->cores());
            interfaces_[source].send({.id = id,
                                      .source = CoreId{source},
                                      .destination = CoreId{random.below(topology_->cores())},
                                      .bytes = 1 + random.below(48)});
        }
    }

private:
    static const char* unique(const char* stem) { return sc_core::sc_gen_unique_name(stem); }
    Port& pins(PortId port) { return routers_[index(port.router)]->ports[port.port]; }

    void connect(Part& part) {
        part.clk_i(clock_);
        part.rst_ni(rst_n);
    }

    void add_interface(const Design& design, CoreId core) {
        NetworkInterface& interface = interfaces_.emplace_back(unique("interface"), design, core);
        connect(interface);
        wires_.emplace_back(unique("core"), interface.ports[0], pins(topology_->core_port(core)));
        interface.hooks = {
            .on_flit = [this](CoreId, const FlitPins& flit,
                              Cycle now) { digest += flit_digest(flit.header, flit.payload, now); },
            .on_message = [this](const Received&) { ++received; },
            .stalls = [](CoreId at, unsigned,
                         Cycle now) { return mix(now * 8 + index(at)) % 3 == 0; }};
    }

    void add_link(PortId end) {
        const std::optional<PortId> peer = topology_->peer(end);
        if (!peer) {
            wires_.emplace_back(unique("rim"), pins(end));
        } else if (end.router < peer->router) {
            connect(links_.emplace_back(unique("link"), topology_->link()));
            wires_.emplace_back(unique("a"), pins(end), links_.back().ports[0]);
            wires_.emplace_back(unique("b"), pins(*peer), links_.back().ports[1]);
        }
    }

    std::shared_ptr<const Topology> topology_;
    sc_core::sc_clock clock_{"clock", 1, sc_core::SC_NS};
    std::vector<std::unique_ptr<Part>> routers_;
    std::deque<NetworkInterface> interfaces_;
    std::deque<Link> links_;
    std::deque<Wires> wires_;
};

}  // namespace cubenoc::test
