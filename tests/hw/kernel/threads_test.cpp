// No result depends on the number of threads. scripts/races runs these under ThreadSanitizer.
#include "tests/hw/kernel/kernels.hpp"

namespace cubenoc::test {
namespace {

TEST(Threads, GiveThePlainKernelTheSameRun) {
    for (const Design& design : varied_designs()) {
        const std::vector<Message> messages = random_messages(design, 300, 3);
        const History expected = plain_history(design, messages);
        for (const unsigned threads : {2, 3, 8}) {
            Fabric fabric(design, threads);
            EXPECT_EQ(History::of(fabric, messages), expected) << threads;
            fabric.reset();
            fabric.datapath().replace_router(RouterId{1},
                                             model_router(fabric.design(), RouterId{1}));
            EXPECT_EQ(History::of(fabric, messages).digest, expected.digest) << threads;
        }
    }
}

// The routers lag behind only in the cycles in which nobody reads their counts.
TEST(Threads, GiveTheVectorKernelTheSameRun) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed);
        const Design design = random_vector_design(random, 18);
        const std::vector<Message> messages = random_messages(design, 800, seed);
        const Probing probing{.stall_percent = seed % 2 == 0 ? 0U : 30U, .count_cycles = 97};
        const History expected = plain_history(design, messages, probing);
        for (const unsigned threads : {1, 2, 3, 8}) {
            Fabric fabric(design, threads);
            EXPECT_EQ(History::of(fabric, messages, probing), expected)
                << "seed " << seed << ", threads " << threads;
        }
    }
}

class LeadsNowhere final : public Routing {
public:
    RoutingNeeds needs() const override { return {}; }
    Route route(PortId /*input*/, const Header& /*header*/) const override { return {}; }
};

TEST(Threads, ReportTheFaultOfTheLowestRouterInItsCycle) {
    Design design = design_of(mesh({16, 16}));
    design.routing = std::make_shared<LeadsNowhere>();
    for (const unsigned threads : {1, 2, 8}) {
        Fabric fabric(design, threads);
        fabric.send(flits_between(250, 0, 1));
        fabric.send(flits_between(70, 0, 1));
        EXPECT_THAT([&] { fabric.run(); }, testing::ThrowsMessage<ProtocolError>(
                                               testing::HasSubstr("cycle 2, router 70")));
        EXPECT_EQ(fabric.now(), 2);
    }
}

TEST(Threads, RunEachTaskOfEachJobOnce) {
    for (const unsigned threads : {1, 2, 3, 8}) {
        std::vector<unsigned> runs(5);
        Team team(threads, runs.size());
        for (unsigned job = 1; job <= 2000; ++job) {
            team.run([&](std::uint32_t task) { ++runs[task]; });
            ASSERT_THAT(runs, testing::Each(job));
        }
    }
}

TEST(Threads, AreLimited) {
    EXPECT_THROW(Fabric(design_of(mesh({2})), 0), InvalidInput);
    EXPECT_THROW(Fabric(design_of(mesh({2})), kMaxThreads + 1), InvalidInput);
}

}  // namespace
}  // namespace cubenoc::test
