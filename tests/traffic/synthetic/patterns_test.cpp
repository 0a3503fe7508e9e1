#include <cubenoc/pattern.hpp>
#include <cubenoc/registry.hpp>

#include <cmath>
#include <set>

#include "tests/support/refusal.hpp"

namespace cubenoc {
namespace {

using test::Refuses;

Destinations stock(const std::string& name, const Topology& topology,
                   const PatternOptions& options = {}) {
    return Registry<Pattern>::get(name).build(topology, options);
}

std::uint32_t target_of(const std::string& name, const Topology& topology, std::uint32_t source) {
    return index(stock(name, topology).targets(CoreId{source}).front().core);
}

TEST(Patterns, BitPermutationsMoveTheAddressBits) {
    const Topology network(mesh({8, 8}));
    EXPECT_EQ(target_of("transpose", network, 0b101'001), 0b001'101);
    EXPECT_EQ(target_of("bitcomp", network, 0b101'001), 0b010'110);
    EXPECT_EQ(target_of("bitrev", network, 0b111'001), 0b100'111);
    EXPECT_EQ(target_of("shuffle", network, 0b101'001), 0b010'011);
}

TEST(Patterns, TornadoAndNeighborShiftEveryCoordinate) {
    const Topology network(torus({8, 5}));
    EXPECT_EQ(target_of("tornado", network, 6 + 8 * 4), (6 + 3) % 8 + 8 * ((4 + 2) % 5));
    EXPECT_EQ(target_of("neighbor", network, 7 + 8 * 1), 0 + 8 * 2);
    const Topology fat(torus({4, 4}), {.cores = 3});
    EXPECT_EQ(target_of("neighbor", fat, 2), (1 + 4) * 3 + 2);
}

TEST(Patterns, EveryPermutationIsOneOrIsRefusedByName) {
    const std::vector<Topology> networks{
        Topology(torus({10, 10})),  Topology(mesh({4, 8})), Topology(torus({3}), {.cores = 2}),
        Topology(hypercube(3)),     Topology(fat_tree(4)),  Topology(bcube(3, 2)),
        Topology(kring(8, {1, 3})), Topology(mesh({1}))};
    for (const Topology& network : networks) {
        for (const char* name :
             {"transpose", "bitcomp", "bitrev", "shuffle", "tornado", "neighbor", "randperm"}) {
            try {
                const Destinations pattern = stock(name, network);
                std::set<CoreId> reached;
                for (std::uint32_t core = 0; core < network.cores(); ++core) {
                    reached.insert(pattern.targets(CoreId{core}).front().core);
                }
                EXPECT_EQ(reached.size(), network.cores()) << name;
            } catch (const InvalidInput& refusal) {
                EXPECT_THAT(refusal.what(), testing::HasSubstr(std::string("is ") + name + ", "));
            }
        }
    }
}

TEST(Patterns, RefusalsGiveTheNumberOfCores) {
    EXPECT_THAT([] { stock("bitrev", Topology(torus({10, 10}))); }, Refuses("power of two", "100"));
    EXPECT_THAT([] { stock("transpose", Topology(torus({4, 8}))); }, Refuses("square", "32"));
    EXPECT_EQ(target_of("transpose", Topology(torus({10, 10})), 37), 73);
}

TEST(Patterns, RandpermFollowsTheSeed) {
    const Topology network(torus({8, 8}));
    const auto targets = [&](std::uint64_t seed) {
        const Destinations pattern = stock("randperm", network, {.seed = seed});
        std::vector<CoreId> all;
        for (std::uint32_t core = 0; core < network.cores(); ++core) {
            all.push_back(pattern.targets(CoreId{core}).front().core);
        }
        return all;
    };
    EXPECT_EQ(targets(1), targets(1));
    EXPECT_NE(targets(1), targets(2));
}

TEST(Patterns, DrawsFollowTheShares) {
    constexpr int kDraws = 40000;
    const PatternOptions options{.hotspots =
                                     [] {
                                         return std::vector{CoreId{1}, CoreId{6}};
                                     },
                                 .hotspot_share = [] { return 0.5; }};
    const Destinations pattern = stock("hotspot", Topology(torus({8})), options);
    Random random(1);
    std::array<int, 8> hits{};
    for (int draw = 0; draw < kDraws; ++draw) {
        ++hits.at(index(pattern.draw(CoreId{3}, random)));
    }
    for (std::size_t core = 0; core < hits.size(); ++core) {
        const double expected = kDraws * (0.5 / 8 + (core == 1 || core == 6 ? 0.25 : 0));
        EXPECT_NEAR(hits.at(core), expected, 4 * std::sqrt(expected)) << core;
    }
}

TEST(Patterns, WithoutSelfAHotspotsOwnShareGoesToTheOtherHotspotsOrToAll) {
    constexpr int kDraws = 40000;
    const auto expect_shares = [](const std::vector<CoreId>& spots, CoreId source,
                                  const std::array<double, 4>& shares) {
        const Destinations pattern =
            stock("hotspot", Topology(torus({4})),
                  {.hotspots = [&] { return spots; }, .hotspot_share = [] { return 0.4; }})
                .without_self();
        Random random(1);
        std::array<int, 4> hits{};
        for (int draw = 0; draw < kDraws; ++draw) {
            ++hits.at(index(pattern.draw(source, random)));
        }
        for (std::size_t core = 0; core < hits.size(); ++core) {
            const double expected = kDraws * shares.at(core);
            EXPECT_NEAR(hits.at(core), expected, 4 * std::sqrt(expected)) << core;
        }
    };
    expect_shares({CoreId{1}}, CoreId{2}, {0.2, 0.6, 0, 0.2});
    expect_shares({CoreId{1}}, CoreId{1}, {1.0 / 3, 0, 1.0 / 3, 1.0 / 3});
    expect_shares({CoreId{1}, CoreId{3}}, CoreId{1}, {0.2, 0, 0.2, 0.6});
}

TEST(Patterns, AUsersPatternIsChecked) {
    EXPECT_THAT([] { Destinations::fixed(4, [](std::uint32_t core) { return core + 1; }); },
                Refuses("core 3 to core 4"));
    const auto half = [](CoreId) { return std::vector<Destinations::Target>{{CoreId{0}, 0.5}}; };
    EXPECT_THAT([&] { Destinations(4, 0.25, half); }, Refuses("0.75"));
}

}  // namespace
}  // namespace cubenoc
