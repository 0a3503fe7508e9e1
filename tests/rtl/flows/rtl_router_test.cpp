// RtlRouter in testbenches that are wired by hand. The shapes and the edits are those of other
// tests, so that the builds come from the cache.
#include <cubenoc/rtl_router.hpp>

#include "rtl/tools/shipped.hpp"
#include "tests/rtl/flows/own_router.hpp"
#include "tests/rtl/flows/wired_routers.hpp"
#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

class RtlRouters : public OwnRouterTest {
protected:
    static WiredRouters wired(const char* name, const Design& design, const RtlOptions& options) {
        return {name, design, [&](const char* part, RouterId router) {
                    return std::make_unique<RtlRouter>(part, design, router, options);
                }};
    }

    static void simulate() { sc_core::sc_start(1500, sc_core::SC_NS); }

    template <class... Parts>
    static auto Reports(const Parts&... parts) {
        return testing::ThrowsMessage<sc_core::sc_report>(testing::AllOf(HasSubstr(parts)...));
    }

    RtlOptions own() const {
        return {.sources = {folder.path() / "examples/own_router/router.f"},
                .top = "priority_router"};
    }

    /// As kRing.
    Design ring_ = make_design(Topology(torus({4}), {}, {.flit_bytes = 4}), "dor",
                               {.vcs = 2, .buffer_flits = 2});
    /// As kOwnPair.
    Design pair_ = make_design(Topology(mesh({2}), {}, {.flit_bytes = 4}), "dor",
                               {.vcs = 1, .buffer_flits = 2});
};

TEST_F(RtlRouters, GiveTheModelsDigestBeforeAndAfterAReset) {
    WiredRouters model("model", ring_, [&](const char* name, RouterId router) {
        return std::make_unique<Router>(name, ring_, router);
    });
    WiredRouters compared = wired("compared", ring_, {});
    WiredRouters alone = wired("alone", ring_, {.lockstep = false});
    const auto networks = {&model, &compared, &alone};
    for (const unsigned round : {1, 2}) {
        simulate();
        for (WiredRouters* network : networks) {
            EXPECT_EQ(network->received, round * WiredRouters::kMessages) << network->name();
            EXPECT_EQ(network->digest, model.digest) << network->name();
            network->rst_n.write(false);
            network->send_messages();
        }
        sc_core::sc_start(2, sc_core::SC_NS);
        std::ranges::for_each(networks, [](WiredRouters* network) { network->rst_n.write(true); });
    }
}

TEST_F(RtlRouters, OfYourOwnDeliverEveryMessage) {
    const WiredRouters network = wired("network", pair_, own());
    simulate();
    sc_core::sc_stop();
    EXPECT_EQ(network.received, WiredRouters::kMessages);
}

TEST_F(RtlRouters, OfYourOwnAreComparedWithTheModelOnRequest) {
    RtlOptions options = own();
    options.lockstep = true;
    const WiredRouters network = wired("network", pair_, options);
    EXPECT_THAT(simulate, Reports("is 1 in the RTL and 0 in the model", "network.router_"));
}

TEST_F(RtlRouters, ReportALostCredit) {
    unpack("sv", folder.path());
    std::string text = folder.read("sv/cubenoc_input_port.sv");
    const std::string right = ".valid_i(switch_grant_i";
    text.insert(text.find(right) + right.size(), " && !winner_tail_o");
    const WiredRouters network =
        wired("network", ring_, {.sources = {folder.write("sv/cubenoc_input_port.sv", text)}});
    EXPECT_THAT(simulate, Reports("a credit is missing"));
}

TEST_F(RtlRouters, ReportAFailedAssertion) {
    add_lines(kFatalOnAFlit);
    const WiredRouters network = wired("network", pair_, own());
    EXPECT_THAT(simulate, Reports("priority_router.sv", "edited"));
}

TEST_F(RtlRouters, RunTheirFinalBlocksWhenTheSimulationStops) {
    add_lines(kErrorInAFinalBlock);
    const WiredRouters network = wired("network", pair_, own());
    simulate();
    EXPECT_THAT(sc_core::sc_stop, Reports("in a final block", "left over"));
}

TEST_F(RtlRouters, ShareABuildAndSoWarnOnce) {
    RtlOptions options = own();
    options.sources.push_back(folder.write("timing.f", "--timing"));
    sc_core::sc_report_handler::set_actions("/cubenoc/rtl", sc_core::SC_DO_NOTHING);
    const WiredRouters network = wired("network", pair_, options);
    EXPECT_EQ(sc_core::sc_report_handler::get_count("/cubenoc/rtl", sc_core::SC_WARNING), 1);
}

TEST_F(RtlRouters, RefuseBadOptions) {
    const auto with = [&](const RtlOptions& options, std::uint32_t router = 0) {
        return [=, this] { const RtlRouter part("part", pair_, RouterId{router}, options); };
    };
    const auto sources = own().sources;
    EXPECT_THAT(with({}, 2), Refuses("a router's number", "2"));
    EXPECT_THAT(with({.sources = {"absent.sv"}}), Refuses("RtlOptions::sources", "absent.sv"));
    EXPECT_THAT(with({.sources = {"absent.f"}}), Refuses("RtlOptions::sources", "absent.f"));
    EXPECT_THAT(with({.defines = {"FAST"}}), Refuses("names no source file"));
    EXPECT_THAT(with({.sources = sources, .top = "a b"}), Refuses("RtlOptions::top", "'a b'"));
    EXPECT_THAT(with({.sources = sources, .top = "absent"}), Refuses("no module absent"));
    EXPECT_THAT(with({.sources = sources, .include_dirs = {"absent"}}),
                Refuses("RtlOptions::include_dirs", "absent is not a folder"));
    EXPECT_THAT(with({.sources = sources, .defines = {"1=2"}}),
                Refuses("RtlOptions::defines", "1=2"));
    EXPECT_THAT(with({.sources = sources, .parameters = {"CORES_FIRST=yes"}}),
                Refuses("RtlOptions::parameters", "'yes'"));
    EXPECT_THAT(with({.sources = sources, .top = "priority_router", .parameters = {"ABSENT=1"}}),
                Refuses("no parameter ABSENT"));
}

}  // namespace
}  // namespace cubenoc::test
