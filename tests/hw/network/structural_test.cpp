#include <cubenoc/parts.hpp>

#include <bitset>
#include <regex>

#include "tests/hw/network/clocked.hpp"
#include "tests/hw/network/history.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace cubenoc::test {
namespace {

class StructuralDesign : public testing::TestWithParam<int> {};

TEST_P(StructuralDesign, ShowsObserversWhatTheFastKernelDoesInEveryCycleAlsoAfterResets) {
    const Design design = varied_designs().at(GetParam());
    const std::vector<Message> messages = random_messages(design, 200, 2);
    Fabric fast(design);
    const History expected = History::of(fast, messages);

    ClockedNetwork bench(design);
    Historian historian(bench.network.fabric(), messages);
    const auto history_after_reset = [&] {
        historian.history = {};
        bench.rst_n.write(true);
        bench.simulate(expected.last_cycle + 50);
        return historian.history;
    };
    bench.simulate(2);
    EXPECT_EQ(history_after_reset(), expected);

    bench.network.fabric().reset();
    bench.simulate(25);
    ASSERT_GT(bench.network.fabric().credits_out(), 0);
    bench.rst_n.write(false);
    bench.simulate(1);
    EXPECT_EQ(history_after_reset(), expected);

    // A user's process may reset the fabric in any delta cycle of an edge.
    for (unsigned deltas = 0; deltas < 5; ++deltas) {
        bench.network.fabric().reset();
        bench.simulate(25);
        for (unsigned delta = 0; delta < deltas; ++delta) {
            sc_core::sc_start(sc_core::SC_ZERO_TIME);
        }
        bench.network.fabric().reset();
        EXPECT_EQ(history_after_reset(), expected) << deltas;
    }
}

INSTANTIATE_TEST_SUITE_P(Varied, StructuralDesign, testing::Values(0, 1, 2, 5));

template <class Module>
bool is_a(const char* name) {
    return dynamic_cast<Module*>(sc_core::sc_find_object(name)) != nullptr;
}

TEST(StructuralNetwork, IsAHierarchyOfPartsAndSignals) {
    const ClockedNetwork bench(design_of(mesh({2, 2}), {}, {.cores = 2, .shared = true}));
    EXPECT_TRUE(is_a<FatNode>("noc.node_3"));
    EXPECT_TRUE(is_a<Router>("noc.node_3.router"));
    EXPECT_TRUE(is_a<NetworkInterface>("noc.node_3.interface_0"));
    EXPECT_TRUE(is_a<NetworkInterface>("noc.node_3.bypass_1"));
    EXPECT_TRUE(is_a<Link>("noc.link_1_2"));
    EXPECT_TRUE(is_a<sc_core::sc_signal<FlitPins>>("noc.wires_3_3.flit_in"));
    auto& node = dynamic_cast<FatNode&>(*sc_core::sc_find_object("noc.node_0"));
    EXPECT_THAT([&] { node.send({}); }, Refuses("through the node or the network"));
}

// SystemC keeps a generated name in one buffer, which the next unnamed object or event overwrites.
TEST(Parts, KeepANameThatSystemCGenerated) {
    const Design design = design_of(mesh({2}));
    using sc_core::sc_gen_unique_name;
    EXPECT_STREQ(Router(sc_gen_unique_name("a"), design, RouterId{0}).name(), "a_0");
    EXPECT_STREQ(Link(sc_gen_unique_name("b"), LinkParameters{}).name(), "b_0");
    EXPECT_STREQ(NetworkInterface(sc_gen_unique_name("c"), design, CoreId{0}).name(), "c_0");
    EXPECT_STREQ(FatNode(sc_gen_unique_name("d"), design, RouterId{0}).name(), "d_0");
    EXPECT_STREQ(StructuralNetwork(sc_gen_unique_name("e"), design).name(), "e_0");
}

TEST(StructuralNetwork, TracesDestinationsAndPayloads) {
    const Scratch folder;
    ClockedNetwork bench(design_of(mesh({3}), {}, {}, {.flit_bytes = 8}));
    sc_core::sc_trace_file* file =
        sc_core::sc_create_vcd_trace_file((folder.path() / "noc").c_str());
    bench.network.trace_signals(file);
    const std::uint64_t word = 0xfedcba9876543210;
    bench.network.fabric().send({.destination = CoreId{2},
                                 .bytes = sizeof word,
                                 .data = reinterpret_cast<const std::byte*>(&word)});
    bench.simulate(3);
    bench.rst_n.write(true);
    bench.simulate(30);
    sc_core::sc_close_vcd_trace_file(file);

    const std::string vcd = folder.read("noc.vcd");
    const auto changes_of = [&](const std::string& field, const std::string& bits) {
        const std::size_t scope = vcd.find("module flit_in ", vcd.find("module wires_2_1 "));
        std::smatch declared;
        const std::string rest = vcd.substr(scope, 2000);
        std::regex_search(rest, declared, std::regex("(\\w+) +" + field + " "));
        return vcd.find('b' + bits + ' ' + declared.str(1) + '\n') != std::string::npos;
    };
    EXPECT_TRUE(changes_of("destination", "10"));
    EXPECT_TRUE(changes_of("payload", std::bitset<64>(word).to_string()));
    EXPECT_FALSE(changes_of("destination", "1"));
}

/// Watches a signal as a user's module would, through a port of its own.
template <class Pins>
struct Watcher : sc_core::sc_module {
    using SC_CURRENT_USER_MODULE = Watcher;

    Watcher(const sc_core::sc_module_name& name, const char* signal, const sc_core::sc_clock& clock)
        : sc_module(name) {
        pins(dynamic_cast<sc_core::sc_signal<Pins>&>(*sc_core::sc_find_object(signal)));
        SC_METHOD(on_change);
        sensitive << pins;
        dont_initialize();
        SC_METHOD(on_edge);
        sensitive << clock.posedge_event();
    }
    void on_change() {
        EXPECT_TRUE(pins.event());
        changes.push_back(pins.read());
    }
    void on_edge() {
        EXPECT_FALSE(pins.event());
        if (pins.read() != (sampled.empty() ? Pins{} : sampled.back())) {
            sampled.push_back(pins.read());
        }
        valid_cycles += pins.read().valid ? 1 : 0;
    }

    sc_core::sc_in<Pins> pins{"pins"};
    std::vector<Pins> changes;
    /// The values that differed from those of the edge before.
    std::vector<Pins> sampled;
    unsigned valid_cycles = 0;
};

TEST(StructuralNetwork, HasSignalsThatTellOfEachChangeAndThatOnlyTheirPartsMayWrite) {
    ClockedNetwork bench(design_of(mesh({2})), true);
    const Watcher<FlitPins> flits("flits", "noc.wires_0_0.flit_out", bench.clock);
    const Watcher<CreditPins> credits("credits", "noc.wires_0_0.credit_in", bench.clock);
    const Watcher<FlitPins> rim("rim", "noc.wires_0_1.flit_in", bench.clock);
    const unsigned flit_bytes = bench.network.fabric().design().topology->link().flit_bytes;
    bench.network.fabric().send({.destination = CoreId{1}, .bytes = std::uint64_t{3} * flit_bytes});
    bench.simulate(30);

    // Three flits in a row and then none; their three credits are one value.
    EXPECT_EQ(flits.changes.size(), 4);
    EXPECT_EQ(flits.changes, flits.sampled);
    EXPECT_EQ(flits.pins.read(), FlitPins{});
    EXPECT_THAT(credits.changes, testing::ElementsAre(CreditPins{true, 0}, CreditPins{}));
    EXPECT_EQ(credits.valid_cycles, 3);
    EXPECT_THAT(rim.changes, testing::IsEmpty());
    auto& signal = dynamic_cast<sc_core::sc_signal<CreditPins>&>(
        *sc_core::sc_find_object("noc.wires_0_0.credit_in"));
    EXPECT_THROW(signal.write({true, 0}), sc_core::sc_report);
}

TEST(StructuralNetwork, DropsWhatIsInFlightAtAResetAndKeepsWhatAPortIsGivenDuringIt) {
    ClockedNetwork bench(design_of(mesh({2})), true);
    CoreInterface& sender = bench.network.core(CoreId{0});
    CoreInterface& receiver = bench.network.core(CoreId{1});
    sender.try_send({CoreId{1}, {std::byte{1}}});
    bench.simulate(5);
    bench.rst_n.write(false);
    sender.try_send({CoreId{1}, {std::byte{2}}});
    bench.simulate(3);
    bench.rst_n.write(true);
    bench.simulate(30);
    EXPECT_THAT(receiver.try_receive().value().data, testing::ElementsAre(std::byte{2}));
    EXPECT_FALSE(receiver.try_receive());
}

TEST(StructuralNetwork, RefusesToBeSteppedByHandOrBuiltPastItsLimit) {
    EXPECT_THAT(
        [] {
            StructuralNetwork("large", design_of(mesh({128, 128})));
        },
        Refuses("at most 32768 router ports", "81920"));
    ClockedNetwork bench(design_of(mesh({2})));
    EXPECT_THROW(bench.network.fabric().run(), std::logic_error);
}

}  // namespace
}  // namespace cubenoc::test
