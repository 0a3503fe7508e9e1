// The vector kernel against the plain one, in all that an observer can see in each cycle.
#include "tests/hw/kernel/kernels.hpp"

namespace cubenoc::test {
namespace {

class VectorKernel : public testing::Test {
protected:
    void SetUp() override {
        if (StripCycle::available(1).empty()) {
            GTEST_SKIP() << "this processor has no vector instructions that will do";
        }
    }

    /// With each set of instructions that this processor has.
    static void expect_as_plain(const Design& design, const std::vector<Message>& messages,
                                Probing probing = {}) {
        const History expected = plain_history(design, messages, probing);
        EXPECT_GT(expected.flits, 0);
        for (std::size_t set = 0; set < StripCycle::available(1).size(); ++set) {
            Fabric fabric(design);
            ASSERT_TRUE(is_vector_kernel(fabric));
            fabric.replace_datapath(std::make_unique<VectorDatapath>(
                fabric.design(), fabric.datapath().terminals(), 1, nullptr, set));
            EXPECT_EQ(History::of(fabric, messages, probing), expected)
                << "instruction set " << set;
        }
    }
};

TEST_F(VectorKernel, RunsRandomDesignsAsThePlainOneDoes) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Design design = random_vector_design(random, 4);
        expect_as_plain(design, random_messages(design, 150, seed),
                        {.stall_percent = seed % 2 == 0 ? 0U : 30U, .count_cycles = 3});
    }
}

TEST_F(VectorKernel, RunsLanesAndOtherGraphsAsThePlainOneDoes) {
    for (const Design& design : {design_of(torus({5}), {}, {.cores = 2, .ports = 2}, {.lanes = 2}),
                                 design_of(mesh({3}), {.vcs = 1}, {.ports = 2}, {.lanes = 3}),
                                 design_of(torus({3, 2, 3}), {.vcs = 8}),
                                 design_of(without(mesh({4, 4}), {.routers = {RouterId{5}}})),
                                 design_of(fat_tree(8), {}, {}, {}, "table")}) {
        SCOPED_TRACE(design.topology->graph().description);
        expect_as_plain(design, random_messages(design, 300, 1), {.stall_percent = 0});
    }
}

// Reading the counts empties the narrow ones, so here nobody does for longer than they could last.
TEST_F(VectorKernel, KeepsItsCountsWhileEveryVcIsFull) {
    const Design design = design_of(mesh({3}), {.vcs = 8, .buffer_flits = 31});
    expect_as_plain(design, random_messages(design, 600, 2),
                    {.stall_percent = 90, .count_cycles = 1500});
}

TEST_F(VectorKernel, WakesTheBlocksThatALoneMessageCrosses) {
    const Design design = design_of(mesh({4, 80}), {}, {}, {.latency_cycles = 20});
    expect_as_plain(design, {flits_between(0, 319, 30), flits_between(317, 2, 1, 1)},
                    {.stall_percent = 97, .count_cycles = 500});
}

TEST_F(VectorKernel, RunsTheSameAfterAReset) {
    const Design design = design_of(torus({3, 3}));
    const std::vector<Message> messages = random_messages(design, 100, 3);
    Fabric fabric(design);
    fabric.send(flits_between(0, 4, 50));
    drain(fabric, 20);
    fabric.reset();
    EXPECT_EQ(History::of(fabric, messages), plain_history(design, messages));
}

TEST_F(VectorKernel, LeavesWhatItCannotCountToThePlainOne) {
    for (const Design& design : varied_designs()) {
        Fabric fabric(design);
        EXPECT_FALSE(is_vector_kernel(fabric));
    }
    Fabric deep(design_of(mesh({2}), {.buffer_flits = 64}));
    EXPECT_FALSE(is_vector_kernel(deep));
    Fabric wide(design_of(torus({3, 3}), {}, {.cores = 5}));
    EXPECT_FALSE(is_vector_kernel(wide));
}

TEST_F(VectorKernel, MakesWayForAPlantedFaultOnlyBeforeTheFirstFlit) {
    const Tamper harmless = [](PortId, const Header&, std::span<std::byte>) { return true; };
    Fabric fabric(design_of(mesh({2})));
    fabric.send(flits_between(0, 1, 4));
    fabric.run();
    EXPECT_THROW(fabric.datapath().tamper(harmless), std::logic_error);
    fabric.reset();
    fabric.datapath().tamper(harmless);
    EXPECT_FALSE(is_vector_kernel(fabric));
}

TEST_F(VectorKernel, CarriesThePayloadThatWasInjected) {
    Fabric fabric(design_of(mesh({4})));
    const Log log(fabric);
    std::array<std::byte, 16> data{};
    fabric.send({.destination = CoreId{3}, .bytes = data.size(), .data = data.data()});
    drain(fabric, 5);
    data[7] = std::byte{1};
    fabric.run();
    EXPECT_EQ(log.faults, 1);
}

}  // namespace
}  // namespace cubenoc::test
