// traffic.to_self, from the packets to the bounds and the predictions.
#include <cubenoc/pattern.hpp>
#include <cubenoc/registry.hpp>

#include "testbench/experiment/synthetic_keys.hpp"
#include "testbench/predict/prediction.hpp"
#include "tests/support/refusal.hpp"
#include "tests/testbench/workload/rig.hpp"

namespace cubenoc::test {
namespace {

/// Uniform traffic without self, with every pair spelt out.
Destinations all_others(const Topology& topology, const PatternOptions& /*options*/) {
    const std::uint32_t cores = topology.cores();
    return {cores, 0, [cores](CoreId source) {
                std::vector<Destinations::Target> targets;
                for (std::uint32_t other = 1; other < cores; ++other) {
                    targets.push_back({CoreId{(index(source) + other) % cores}, 1.0 / (cores - 1)});
                }
                return targets;
            }};
}

const Registration<Pattern> kAllOthers{"all_others", {all_others}};

Config network_with(Settings network, const std::string& setting) {
    network.push_back(setting);
    return config_of(network);
}

TEST(ToSelf, UniformTrafficHasTheLoadsAndThePredictionOfItsPairs) {
    for (const Settings& network :
         {Settings{"topology.kind=mesh", "topology.k=3x2"},
          {"topology.k=2", "topology.n=1", "router.routing=valiant", "router.vcs=4"},
          {"topology.k=4x3", "router.routing=valiant", "router.vcs=4"},
          {"topology.k=2x2", "node.cores=3", "node.ports=2"},
          {"topology.k=2x2", "node.cores=3", "node.shared=true"},
          {"topology.kind=fattree", "topology.k=4"}}) {
        const Config brief = network_with(network, "traffic.to_self=false");
        const Config spelt = network_with(network, "traffic.pattern=all_others");
        const Design design = design_from(brief);
        const auto loads = [&](const Config& config) {
            return channel_loads(design, synthetic_workload(config, design, {}).offered.demand);
        };
        for (const auto part :
             {&ChannelLoads::out, &ChannelLoads::injected, &ChannelLoads::beside}) {
            EXPECT_THAT(loads(brief).*part,
                        testing::Pointwise(testing::DoubleNear(1e-9), loads(spelt).*part));
        }
        EXPECT_NEAR(Prediction(brief).latency(0.1).value(), Prediction(spelt).latency(0.1).value(),
                    1e-6)
            << testing::PrintToString(network);
    }
}

TEST(ToSelf, TheDuatoModelHasTheZeroLoadLatencyOfTheOtherCores) {
    const Config config = config_of(
        {"traffic.to_self=false", "router.routing=duato", "router.vcs=3", "predict.model=duato"});
    // On a 4x4 torus, the 15 other routers are 32 hops away in all.
    EXPECT_NEAR(Prediction(config).zero_load_latency(), lone_latency(3, 0, 0, 8) + 4 * 32.0 / 15,
                1e-6);
}

TEST(ToSelf, OnTwoRoutersEveryFlitCrossesTheLink) {
    for (const std::string table : {"traffic.", "workload.a."}) {
        for (const char* kind : {"load=0.3", "packets=20"}) {
            const Json flits = run(Settings{"topology.kind=mesh", "topology.k=2x1", table + kind,
                                            table + "to_self=false"})["flits"];
            EXPECT_GT(flits["delivered"], 0);
            EXPECT_EQ(flits["hops"], flits["delivered"]) << table << kind;
        }
    }
}

TEST(ToSelf, CoresThatAPermutationLeavesInPlaceSendNothing) {
    const Settings transpose{"traffic.pattern=transpose", "traffic.to_self=false"};
    const FiniteWorkload burst = workload_of(network_with(transpose, "traffic.packets=3"));
    EXPECT_EQ(burst.plan.schedule().transfers.size(), 3 * 12);
    EXPECT_THAT(burst.description, testing::HasSubstr("12 of 16 cores"));

    const Json result = run(network_with(transpose, "traffic.load=0.2"));
    EXPECT_NEAR(result["throughput"]["offered"].get<double>(), 0.2, 0.015);
    EXPECT_GT(result["throughput"]["slowest_source"], 0.15);
    // The other cores of a transpose are 2 or 4 links from their destinations.
    EXPECT_GE(result["flits"]["hops"], 2 * result["flits"]["delivered"].get<int>());
}

TEST(ToSelf, APatternWithNothingLeftIsRefused) {
    for (Settings settings : {Settings{"topology.k=2x2", "traffic.pattern=tornado"},
                              {"topology.kind=mesh", "topology.k=1x1"}}) {
        settings.push_back("traffic.packets=1");
        EXPECT_THAT([&] { workload_of(network_with(settings, "traffic.to_self=false")); },
                    Refuses("traffic.to_self", "nothing would be sent"));
    }
}

}  // namespace
}  // namespace cubenoc::test
