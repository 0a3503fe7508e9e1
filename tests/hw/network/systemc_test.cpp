// Network under SystemC's time, and networks wired from the stand-alone parts.
#include <cubenoc/network.hpp>
#include <cubenoc/parts.hpp>

#include <deque>

#include "tests/hw/network/bench.hpp"
#include "tests/hw/network/random_trees.hpp"

namespace cubenoc::test {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;

std::uint64_t plain_digest(const Design& design, const std::vector<Message>& messages,
                           const SinkStall& stalls = {}) {
    Fabric fabric(design);
    Log log(fabric);
    fabric.stall_sinks(stalls);
    std::ranges::for_each(messages, [&](const Message& message) { fabric.send(message); });
    fabric.run();
    return log.digest;
}

class HostResolution : public testing::TestWithParam<int> {};

TEST_P(HostResolution, DoesNotChangeACycleAndNeitherDoesAReset) {
    sc_core::sc_set_time_resolution(GetParam(), sc_core::SC_PS);
    const Design design = design_of(torus({3, 3}));
    const std::vector<Message> messages = random_messages(design, 100, 1);
    Network network("network", design, sc_time(2, SC_NS));
    for (int run = 0; run < 3; ++run) {
        network.reset();
        const sc_time start = sc_core::sc_time_stamp();
        Log log(network.fabric());
        std::ranges::for_each(messages, [&](const Message& m) { network.fabric().send(m); });
        network.run();
        network.fabric().detach(log);
        EXPECT_EQ(log.digest, plain_digest(design, messages));
        EXPECT_EQ(sc_core::sc_time_stamp() - start,
                  (network.fabric().now() - 1) * network.period());
    }
}

INSTANTIATE_TEST_SUITE_P(Picoseconds, HostResolution, testing::Values(1, 10, 1000));

TEST(Network, SleepsWhileEmptyAndWakesAtTheNextEdge) {
    Network network("network", design_of(mesh({2})), sc_time(1, SC_NS));
    Log log(network.fabric());
    sc_core::sc_start(1000000.5, SC_NS);
    EXPECT_FALSE(sc_core::sc_pending_activity());
    network.fabric().send(flits_between(0, 1, 1));
    sc_core::sc_start();
    EXPECT_EQ(log.last_cycle, 1000001 + 3 + 3 * 2 + 1);
    EXPECT_LT(sc_core::sc_delta_count(), 50);
}

TEST(Network, PassesOnAnObserversExceptionAsItWasThrown) {
    struct Thrower final : Observer {
        void on_flit(const Arrival& /*arrival*/) override { throw std::range_error("mine"); }
    } thrower;
    Network network("network", design_of(mesh({2})), sc_time(1, SC_NS));
    network.fabric().attach(thrower);
    network.fabric().send(flits_between(0, 1, 1));
    EXPECT_THROW(network.run(), std::range_error);
}

/// A whole network of FatNodes and Links.
class WiredNetwork {
public:
    explicit WiredNetwork(const Design& design) : topology_(*design.topology) {
        for (std::uint32_t router = 0; router < topology_.routers(); ++router) {
            connect(nodes_.emplace_back(unique("node"), design, RouterId{router}));
            nodes_.back().hooks = {
                .on_flit =
                    [this](CoreId, const FlitPins& flit, Cycle now) {
                        digest += flit_digest(flit.header, flit.payload, now);
                    },
                .on_message = [this](const Received& message) { received.push_back(message); },
                .stalls = random_stalls(30)};
        }
        for (std::uint32_t channel = 0; channel < topology_.channels(); ++channel) {
            const PortId end = topology_.port_of(channel);
            if (end.port < topology_.link_ports(end.router)) {
                wire(end);
            }
        }
    }

    void play(const std::vector<Message>& messages, std::size_t expected) {
        for (const Message& message : messages) {
            nodes_[index(topology_.router_of(message.source))].send(message);
        }
        sc_core::sc_start(2.5, SC_NS);
        rst_n_.write(true);
        while (received.size() < expected && sc_core::sc_time_stamp() < sc_time(5000, SC_NS)) {
            sc_core::sc_start(10, SC_NS);
        }
    }

    std::uint64_t digest = 0;
    std::vector<Received> received;

private:
    static const char* unique(const char* stem) { return sc_core::sc_gen_unique_name(stem); }
    Port& pins(PortId port) { return nodes_[index(port.router)].ports[port.port]; }

    void connect(Part& part) {
        part.clk_i(clock_);
        part.rst_ni(rst_n_);
    }

    void wire(PortId end) {
        const std::optional<PortId> peer = topology_.peer(end);
        if (!peer) {
            wires_.emplace_back(unique("rim"), pins(end));
        } else if (end.router < peer->router) {
            connect(links_.emplace_back(unique("link"), topology_.link()));
            wires_.emplace_back(unique("a"), pins(end), links_.back().ports[0]);
            wires_.emplace_back(unique("b"), pins(*peer), links_.back().ports[1]);
        }
    }

    const Topology& topology_;
    sc_core::sc_clock clock_{"clock", 1, SC_NS};
    sc_core::sc_signal<bool> rst_n_{"rst_n"};
    std::deque<FatNode> nodes_;
    std::deque<Link> links_;
    std::deque<Wires> wires_;
};

void expect_parts_to_match_the_network(const Design& design) {
    const std::vector<Message> messages = random_messages(design, 200, 2);
    WiredNetwork wired(design);
    wired.play(messages, messages.size());
    EXPECT_EQ(wired.digest, plain_digest(design, messages, random_stalls(30)));
    EXPECT_NE(wired.digest, plain_digest(design, messages, random_stalls(31)));
    ASSERT_EQ(wired.received.size(), messages.size());
    for (const Received& message : wired.received) {
        const Message& sent = messages[message.id];
        std::vector<std::byte> data(flits_for(sent.bytes, 16) * 16);
        for (std::size_t offset = 0; offset < data.size() / 16; ++offset) {
            write_payload(sent, offset, std::span(data).subspan(offset * 16, 16));
        }
        EXPECT_EQ(message.data, data);
        EXPECT_EQ(message.destination, sent.destination);
    }
}

TEST(Parts, WiredIntoATorusGiveTheNetworksDigest) {
    expect_parts_to_match_the_network(
        design_of(torus({3, 2}), {.vnets = 2}, {.cores = 2, .ports = 2}, {.latency_cycles = 2}));
}

TEST(Parts, WithSharedPortsHalfDuplexLinksAndOneStageGiveTheNetworksDigest) {
    expect_parts_to_match_the_network(design_of(
        mesh({2, 2}), {.vnets = 2, .buffer_flits = 3, .stages = 1}, {.cores = 3, .shared = true},
        {.lanes = 2, .duplex = Duplex::half, .turnaround_cycles = 1}, "duato"));
}

TEST(Parts, WithTreesGiveTheNetworksDigest) {
    const Design design =
        with_random_trees(design_of(mesh({2, 2}), {}, {.cores = 2, .shared = true}), 2, 3);
    std::vector<Message> messages = random_messages(design, 50, 2);
    std::size_t expected = messages.size();
    Random random(4);
    for (std::uint32_t id = 100; id < 120; ++id) {
        const std::vector<Message> use = random_tree_use(design, id, random);
        const std::size_t members = trees_of(design)[use[0].tree].members.size();
        expected += use.size() == 1 ? members - 1 : use[0].to_root ? 1 : members;
        messages.insert(messages.end(), use.begin(), use.end());
    }
    WiredNetwork wired(design);
    wired.play(messages, expected);
    EXPECT_EQ(wired.received.size(), expected);
    EXPECT_EQ(wired.digest, plain_digest(design, messages, random_stalls(30)));
}

TEST(Parts, HooksOfANodeReadASignalAsItWasBeforeTheEdge) {
    struct Counter final : sc_core::sc_module {
        using SC_CURRENT_USER_MODULE = Counter;
        explicit Counter(const sc_core::sc_module_name& name) : sc_module(name) {
            SC_METHOD(count);
            sensitive << clock.posedge_event();
            dont_initialize();
        }
        void count() { edges.write(edges.read() + 1); }

        sc_core::sc_clock clock{"clock", 1, SC_NS};
        sc_core::sc_signal<Cycle> edges{"edges"};
    } counter("counter");
    sc_core::sc_signal<bool> rst_n("rst_n", true);
    FatNode node("node", design_of(mesh({1}), {}, {.cores = 2}), RouterId{0});
    node.clk_i(counter.clock);
    node.rst_ni(rst_n);
    const Wires up("up", node.ports[0]);
    const Wires down("down", node.ports[1]);
    std::vector<Cycle> lags;
    node.hooks.on_flit = [&](CoreId, const FlitPins&, Cycle now) {
        lags.push_back(counter.edges.read() - now);
    };
    node.send(flits_between(0, 1, 2));
    sc_core::sc_start(20, SC_NS);
    EXPECT_THAT(lags, testing::ElementsAre(0, 0));
    EXPECT_EQ(sc_core::sc_report_handler::get_count(sc_core::SC_INFO), 0);
}

TEST(Parts, ARouterReportsAFlitWithoutACredit) {
    const Design design = design_of(mesh({2}), {.buffer_flits = 1});
    const std::unique_ptr<Device> router = model_router(design, RouterId{0});
    std::vector<PortPins> in(3);
    std::vector<PortPins> out(3);
    in[2].flit = {.valid = true, .header = {.head = true}};
    router->clock(0, in, out);
    EXPECT_THAT([&] { router->clock(1, in, out); },
                testing::ThrowsMessage<ProtocolError>(testing::HasSubstr("without a credit")));
}

}  // namespace
}  // namespace cubenoc::test
