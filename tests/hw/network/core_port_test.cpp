#include <cubenoc/network.hpp>

#include <cubenoc/trees.hpp>

#include <set>

#include "tests/hw/network/bench.hpp"
#include "tests/hw/network/clocked.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

/// A module whose thread does what the test says.
class Core final : public sc_core::sc_module {
public:
    CorePort port{"port"};

    Core(const sc_core::sc_module_name& name, CoreInterface& core,
         std::function<void(CorePort&)> work)
        : sc_module(name), work_(std::move(work)) {
        port(core);
        SC_THREAD(run);
    }

private:
    using SC_CURRENT_USER_MODULE = Core;
    void run() { work_(port); }

    std::function<void(CorePort&)> work_;
};

/// A module that takes whatever has come, without ever waiting.
class Collector final : public sc_core::sc_module {
public:
    CorePort port{"port"};
    std::vector<CoreMessage> received;

    Collector(const sc_core::sc_module_name& name, CoreInterface& core) : sc_module(name) {
        port(core);
        SC_METHOD(collect);
        sensitive << port;
    }

private:
    using SC_CURRENT_USER_MODULE = Collector;
    void collect() {
        while (std::optional<CoreMessage> message = port->try_receive()) {
            received.push_back(std::move(*message));
        }
    }
};

std::vector<std::byte> bytes_of(unsigned number) {
    std::vector<std::byte> bytes(mix(number) % 150);
    std::ranges::generate(bytes, [random = Random(number)]() mutable {
        return static_cast<std::byte>(random.next());
    });
    return bytes;
}

void simulate_ns(double time) { sc_core::sc_start(time, sc_core::SC_NS); }

/// The parameter says whether the network is structural. Cycle c begins at c ns in both kinds.
class CorePorts : public testing::TestWithParam<bool> {
protected:
    void build(const Design& design) {
        if (GetParam()) {
            structural_.emplace(design, true);
        } else {
            fast_.emplace("noc", design, sc_core::sc_time(1, sc_core::SC_NS));
        }
    }
    CoreInterface& core(unsigned id, unsigned queue_messages = kCoreQueueMessages) {
        return fast_ ? fast_->core(CoreId{id}, queue_messages)
                     : structural_->network.core(CoreId{id}, queue_messages);
    }
    Fabric& fabric() { return fast_ ? fast_->fabric() : structural_->network.fabric(); }

private:
    std::optional<Network> fast_;
    std::optional<ClockedNetwork> structural_;
};

TEST_P(CorePorts, CarryALoneMessageFromTheNextEdgeInTheContractsTime) {
    build(design_of(mesh({4, 4})));
    const Core producer("producer", core(0), [](CorePort& port) {
        sc_core::wait(10, sc_core::SC_NS);
        port->send({CoreId{15}, std::vector(40, std::byte{7})});
    });
    Collector consumer("consumer", core(15));
    simulate_ns(100);
    ASSERT_EQ(consumer.received.size(), 1);
    const CoreMessage& message = consumer.received[0];
    EXPECT_EQ(message.source, CoreId{0});
    EXPECT_EQ(message.data, std::vector(40, std::byte{7}));
    EXPECT_EQ(message.created, 11);
    EXPECT_EQ(message.arrived, 11 + lone_latency(3, 6, 6, 3));
}

TEST_P(CorePorts, MulticastOnTheGroupsTreeOrElseByCopiesAndKeepTheOrder) {
    Design design = design_of(mesh({4, 4}), {.trees = 1});
    add_trees(design, {{.members = {CoreId{0}, CoreId{5}, CoreId{15}}}});
    build(design);
    const Core producer("producer", core(0, 1), [](CorePort& port) {
        port->send({CoreId{15}, std::vector(1600, std::byte{1})});
        port->send({.destination = CoreId{15},
                    .data = std::vector(160, std::byte{2}),
                    .more_destinations = {CoreId{5}}});
        port->send({.destination = CoreId{15},
                    .data = std::vector(16, std::byte{3}),
                    .more_destinations = {CoreId{6}}});
    });
    const Collector far("far", core(15, 1));
    const Collector member("member", core(5));
    const Collector other("other", core(6));
    simulate_ns(400);
    const auto marks = [](const Collector& collector) {
        std::vector<int> firsts;
        for (const CoreMessage& message : collector.received) {
            firsts.push_back(std::to_integer<int>(message.data.back()));
        }
        return firsts;
    };
    EXPECT_THAT(marks(far), testing::ElementsAre(1, 2, 3));
    EXPECT_THAT(marks(member), testing::ElementsAre(2));
    EXPECT_THAT(marks(other), testing::ElementsAre(3));
    EXPECT_EQ(fabric().flits().injected, 100 + 10 + 2);
}

TEST_P(CorePorts, KeepEachSendersOrderThroughQueuesOfOneAlthoughPacketsOvertake) {
    constexpr unsigned kMessages = 150;
    build(design_of(mesh({3, 3}), {}, {.ports = 2}, {}, "valiant"));
    struct Overtaking final : Observer {
        void on_delivered(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) override {
            seen |= message.source == CoreId{0} && message.id < std::exchange(last, message.id);
        }
        std::uint32_t last = 0;
        bool seen = false;
    } overtaking;
    fabric().attach(overtaking);
    const auto produce = [](CorePort& port) {
        for (unsigned number = 0; number < kMessages; ++number) {
            port->send({CoreId{8}, bytes_of(number)});
        }
    };
    const Core near("near", core(7), produce);
    const Core far("far", core(0), produce);
    std::map<CoreId, unsigned> received;
    const Core consumer("consumer", core(8, 1), [&](CorePort& port) {
        for (unsigned count = 0; count < 2 * kMessages; ++count) {
            const CoreMessage message = port->receive();
            EXPECT_EQ(message.data, bytes_of(received[message.source]++));
            sc_core::wait(count % 7, sc_core::SC_NS);
        }
    });
    simulate_ns(5000);
    EXPECT_EQ(received[CoreId{0}], kMessages);
    EXPECT_EQ(received[CoreId{7}], kMessages);
    EXPECT_TRUE(overtaking.seen);
}

TEST_P(CorePorts, DrawForTheRoutingOfTheirOwnVirtualNetwork) {
    build(with_routing(design_of(mesh({3, 3}), {.vnets = 2}), 1, "valiant"));
    struct Intermediates final : Observer {
        void on_sent(const Message& message, MessageSlot /*slot*/, Cycle /*now*/) override {
            seen.insert(message.intermediate);
        }
        std::set<RouterId> seen;
    } intermediates;
    fabric().attach(intermediates);
    const Core producer("producer", core(0), [](CorePort& port) {
        for (unsigned number = 0; number < 100; ++number) {
            port->send({.destination = CoreId{8}, .data = bytes_of(number), .vnet = 1});
        }
    });
    const Core consumer("consumer", core(8), [](CorePort& port) {
        for (unsigned count = 0; count < 100; ++count) {
            port->receive(1);
        }
    });
    simulate_ns(5000);
    EXPECT_EQ(intermediates.seen.size(), 9);
}

TEST_P(CorePorts, BlockAProducerOnceTheBuffersOnTheWayToAStalledConsumerAreFull) {
    build(design_of(mesh({4, 4})));
    unsigned sent = 0;
    const Core producer("producer", core(0), [&](CorePort& port) {
        for (; sent < 1000; ++sent) {
            port->send({CoreId{15}, std::vector<std::byte>(8 * 16)});
        }
    });
    unsigned received = 0;
    const Core consumer("consumer", core(15), [&](CorePort& port) {
        sc_core::wait(4000, sc_core::SC_NS);
        for (; received < 1000; ++received) {
            port->receive();
        }
    });
    simulate_ns(2000);
    // A message fills a VC. There are 4 in each of 7 routers and the interface, and two queues.
    const unsigned blocked_at = sent;
    EXPECT_LE(blocked_at, 4 * (7 + 1) + 2 * kCoreQueueMessages + 4);
    EXPECT_GE(blocked_at, 4 * 7);
    EXPECT_FALSE(core(0).try_send({CoreId{15}}));
    simulate_ns(1900);
    EXPECT_EQ(sent, blocked_at);
    simulate_ns(12000);
    EXPECT_EQ(received, 1000);
}

TEST_P(CorePorts, LetRepliesPassRequestsThatNobodyTakes) {
    build(design_of(mesh({2}), {.vnets = 2}));
    CoreInterface& sender = core(0);
    CoreInterface& receiver = core(1);
    for (unsigned refused = 0; refused < 5; simulate_ns(10)) {
        refused += sender.try_send({CoreId{1}, std::vector<std::byte>(128)}) ? 0 : 1;
    }
    EXPECT_FALSE(receiver.try_receive(1));
    EXPECT_TRUE(sender.try_send({.destination = CoreId{1}, .vnet = 1}));
    simulate_ns(30);
    EXPECT_EQ(receiver.try_receive(1).value().vnet, 1);
    EXPECT_EQ(receiver.try_receive().value().vnet, 0);

    fabric().reset();
    EXPECT_FALSE(receiver.try_receive());
    EXPECT_TRUE(sender.try_send({CoreId{1}}));
}

TEST_P(CorePorts, RefuseWhatCannotBeDelivered) {
    build(design_of(mesh({2})));
    CoreInterface& port = core(0);
    EXPECT_THAT([&] { port.try_send({CoreId{1}}); }, Refuses("core 1 has no port"));
    EXPECT_THAT([&] { port.try_send({CoreId{2}}); }, Refuses("destination is 2"));
    EXPECT_THAT([&] { port.try_send({.vnet = 1}); }, Refuses("virtual network is 1"));
    EXPECT_THAT([&] { port.try_receive(1); }, Refuses("virtual network is 1"));
    EXPECT_THAT([&] { core(2); }, Refuses("a core's number is 2"));
    EXPECT_THAT([&] { core(1, 0); }, Refuses("at least 1 message"));
    EXPECT_THAT([&] { core(0, 9); }, Refuses("already has queues of 4"));
}

INSTANTIATE_TEST_SUITE_P(OnEitherNetwork, CorePorts, testing::Bool());

}  // namespace
}  // namespace cubenoc::test
