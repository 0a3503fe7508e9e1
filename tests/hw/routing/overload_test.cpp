// Every valid mix of topology, routing, pipeline, lanes and duplex drains from overload.
#include <cubenoc/fabric.hpp>

#include "hw/analysis/deadlock.hpp"
#include "tests/hw/network/router_variants.hpp"
#include "tests/hw/routing/networks.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

namespace cubenoc::test {
namespace {

/// Offers every core's messages at cycle 0, and keeps count of each flit.
class Flood final : public Observer {
public:
    Flood(const Design& design, std::uint64_t seed, unsigned messages_each) : fabric_(design) {
        fabric_.attach(*this);
        const Topology& topology = *design.topology;
        const RoutingNeeds needs = design.routing->needs();
        const unsigned flit_bytes = topology.link().flit_bytes;
        Random random(seed);
        for (std::uint32_t id = 0; id < messages_each * topology.cores(); ++id) {
            const unsigned flits = 1 + random.below(2 * design.packet_flits);
            arrivals_.emplace_back(flits);
            fabric_.send(
                {.id = id,
                 .source = CoreId{id % topology.cores()},
                 .destination = CoreId{random.below(topology.cores())},
                 .bytes = flits * flit_bytes,
                 .vnet = static_cast<std::uint8_t>(random.below(design.router.vnets)),
                 .ties = static_cast<std::uint16_t>(needs.random_ties ? random.below(8) : 0),
                 .intermediate =
                     RouterId{needs.intermediate ? random.below(topology.routers()) : 0}});
        }
    }

    /// Whether each flit reached its core once, intact, and all credits came back.
    bool drains() {
        constexpr Cycle kPatience = 500;
        std::uint64_t progress = 0;
        for (Cycle quiet = 0; quiet < kPatience && !fabric_.idle(); ++quiet) {
            fabric_.step();
            const FlitCounts counts = fabric_.flits();
            if (std::exchange(progress, counts.switched + counts.delivered) != progress) {
                quiet = 0;
            }
        }
        const auto whole = [](const std::vector<unsigned>& flits) {
            return std::ranges::all_of(flits, [](unsigned times) { return times == 1; });
        };
        return fabric_.idle() && fabric_.credits_out() == 0 &&
               std::ranges::all_of(arrivals_, whole);
    }

private:
    void on_flit(const Arrival& arrival) override {
        std::vector<std::byte> sent(arrival.payload.size());
        write_payload(arrival.message, arrival.header.offset, sent);
        const bool right = arrival.core == arrival.message.destination &&
                           std::ranges::equal(sent, arrival.payload);
        arrivals_.at(arrival.header.message).at(arrival.header.offset) += right ? 1 : 2;
    }

    Fabric fabric_;
    std::vector<std::vector<unsigned>> arrivals_;
};

struct Family {
    std::string name;
    std::string routing;
    Graph (*graph)();
};

void PrintTo(const Family& family, std::ostream* out) {
    *out << family.name << '_' << family.routing;
}

std::vector<Family> families() {
    std::vector<Family> all{
        {"kring", "table",
         [] {
             return kring(draw(6, 14), {1, draw(2, 5)});
         }},
        {"fattree", "table", [] { return fat_tree(2 * draw(1, 2)); }},
        {"bcube", "table", [] { return bcube(draw(2, 4), draw(1, 2)); }},
        {"random", "table", [] { return random_graph(draw(0, 1000), draw(2, 12), draw(0, 8)); }}};
    all.push_back({"flatfly", "table", [] { return flatfly({draw(2, 4), draw(1, 3)}); }});
    all.push_back({"crossbar", "table", [] { return crossbar(draw(1, 8)); }});
    all.push_back({"express", "table", [] { return express_mesh(2 * draw(1, 2)); }});
    for (const char* routing : {"table", "two_vcs"}) {
        all.push_back({"dragonfly", routing,
                       [] { return dragonfly(draw(1, 2), draw(1, 3), draw(1, 2), draw(0, 9)); }});
    }
    for (const char* routing : {"table", "nca"}) {
        all.push_back({"ntree", routing, [] { return ntree(2, draw(1, 3)); }});
    }
    for (const char* routing : {"west_first", "odd_even", "o1turn", "romm"}) {
        all.push_back({"mesh", routing, [] { return mesh({draw(1, 5), draw(2, 4)}); }});
    }
    for (const char* routing : {"dor", "duato", "valiant", "table"}) {
        all.push_back({"torus", routing, [] {
                           return torus({draw(2, 8), draw(1, 4)}, draw(0, 4));
                       }});
        all.push_back({"mesh", routing, [] { return mesh({draw(2, 4), draw(1, 3), draw(1, 2)}); }});
        all.push_back({"hypercube", routing, [] { return hypercube(draw(1, 4)); }});
    }
    return all;
}

/// With the fewest VCs that the routing function allows, or one more.
Design draw_design(const Family& family, unsigned stages, unsigned lanes, Duplex duplex) {
    const bool shared = draw(0, 3) == 0;
    const NodeParameters node{draw(1, 2), shared ? 1 : draw(1, 2), shared};
    const LinkParameters link{draw(1, 3), lanes, 4, duplex, draw(0, 2), draw(1, 8)};
    const RouterParameters router{.vcs = draw(1, 3),
                                  .vnets = draw(1, 2),
                                  .buffer_flits = draw(1, 4),
                                  .stages = stages,
                                  .arbiter = static_cast<ArbiterKind>(draw(0, 1))};
    Design design = make_design(Topology(family.graph(), node, link), family.routing, router,
                                static_cast<Ties>(draw(0, 1)));
    design.router.vcs = vcs_needed(design.routing->needs()) + draw(0, 1);
    design.packet_flits = draw(1, 8);
    if (draw(0, 1) == 0) {
        design.router = with_random_variants(design.router, draw(0, 999999));
    }
    return design;
}

class Overload : public testing::TestWithParam<Family> {};

TEST_P(Overload, DrainsWithNothingLost) {
    rc::detail::TestParams cases = rc::detail::configuration().testParams;
    cases.maxSuccess = 3;
    const auto property = [] {
        for (unsigned mix = 0; mix < 3 * 2 * 2; ++mix) {
            const Design design =
                draw_design(GetParam(), 1 + mix % 3, 1 + mix / 3 % 2, static_cast<Duplex>(mix / 6));
            RC_ASSERT(check_deadlock(design).deadlock_free);
            RC_ASSERT(Flood(design, draw(0, 1000), 12).drains());
        }
    };
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, cases);
    std::ostringstream message;
    printResultMessage(result, message);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

INSTANTIATE_TEST_SUITE_P(Every, Overload, testing::ValuesIn(families()),
                         testing::PrintToStringParamName());

TEST(OverloadCheck, NoticesANetworkThatDeadlocks) {
    EXPECT_FALSE(
        Flood(make_design(Topology(torus({8, 2})), "dor", {.vcs = 1, .buffer_flits = 2}), 1, 12)
            .drains());
}

}  // namespace
}  // namespace cubenoc::test
