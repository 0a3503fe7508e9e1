// Model devices stand in for the RTL here, so that ThreadSanitizer sees all that they touch.
#include <gmock/gmock.h>

#include <thread>

#include "hw/pins/device_makers.hpp"
#include "rtl/cosim/lockstep.hpp"
#include "tests/rtl/cosim/random_load.hpp"

namespace cubenoc::test {
namespace {

using Visits = std::vector<std::pair<std::uint32_t, std::thread::id>>;

/// A router that signs a list which all such routers share.
class SigningRouter final : public Device {
public:
    SigningRouter(const Design& design, RouterId router, Visits& visits)
        : inner_(model_router(design, router)), router_(router), visits_(visits) {}

    void reset() override { inner_->reset(); }
    void clock(Cycle now, std::span<const PortPins> in, std::span<PortPins> out) override {
        visits_.emplace_back(index(router_), std::this_thread::get_id());
        inner_->clock(now, in, out);
    }
    bool shares_state() const override { return true; }

private:
    std::unique_ptr<Device> inner_;
    RouterId router_;
    Visits& visits_;
};

/// The parameter says whether links and interfaces are devices too.
class ThreadsOfDevices : public testing::TestWithParam<bool> {
protected:
    static constexpr std::array kThreadCounts{2U, 3U, 8U};

    void put_devices(Fabric& fabric, const decltype(DeviceMakers::router)& router) const {
        if (GetParam()) {
            return wire_from_devices(
                fabric, {router, [](PortId) { return model_link({}); },
                         [](auto sites, const SharedCycle&) { return model_interfaces(sites); }});
        }
        for (std::uint32_t number = 0; number < design_.topology->routers(); ++number) {
            fabric.datapath().replace_router(RouterId{number}, router(RouterId{number}));
        }
    }

    /// Routers 6 and 13 return a false credit at one edge. The result is the message, and then the
    /// flits that have left each port.
    std::pair<std::string, std::vector<std::uint64_t>> failed_run(unsigned threads) const {
        Fabric fabric(design_, threads);
        put_devices(fabric, [&](RouterId router) {
            const Spoil spoil = [router](Cycle now, std::span<PortPins> out) {
                const bool spoils = now == 60 && (index(router) == 6 || index(router) == 13);
                out[0].credit.valid ^= spoils;
                return spoils;
            };
            return in_lockstep(
                model_router(design_, router),
                std::make_unique<SpoiledDevice>(model_router(design_, router), spoil),
                {"router " + std::to_string(index(router)), std::make_shared<HeaderLayout>(design_),
                 std::make_shared<std::optional<Mismatch>>()});
        });
        std::pair<std::string, std::vector<std::uint64_t>> ending;
        try {
            RandomLoad::run(fabric);
        } catch (const ProtocolError& error) {
            ending.first = error.what();
        }
        for (std::uint32_t channel = 0; channel < design_.topology->channels(); ++channel) {
            ending.second.push_back(fabric.counters(design_.topology->port_of(channel)).flits_out);
        }
        return ending;
    }

    Design design_ = make_design(Topology(torus({4, 4})));
};

TEST_P(ThreadsOfDevices, GiveTheModelsOutcome) {
    Fabric model(design_);
    const LoadOutcome expected = RandomLoad::run(model);
    for (const unsigned threads : kThreadCounts) {
        Fabric fabric(design_, threads);
        put_devices(fabric, [&](RouterId router) { return model_router(design_, router); });
        EXPECT_TRUE(RandomLoad::run(fabric) == expected) << threads;
    }
}

TEST_P(ThreadsOfDevices, ReportTheFirstOfTwoMismatchesAndEndInOneState) {
    const auto alone = failed_run(1);
    EXPECT_THAT(alone.first, testing::StartsWith("cycle 60, router 6: credit_valid_o[0]"));
    for (const unsigned threads : kThreadCounts) {
        EXPECT_EQ(failed_run(threads), alone) << threads;
    }
}

TEST_P(ThreadsOfDevices, LeaveProbesAndSharedStateToTheCallerInTheOrderOfTheRouters) {
    Visits visits;
    Visits probed;
    Fabric fabric(design_, 3);
    put_devices(fabric, [&](RouterId router) -> std::unique_ptr<Device> {
        if (index(router) % 8 != 7) {
            return model_router(design_, router);
        }
        return std::make_unique<SigningRouter>(design_, router, visits);
    });
    for (const std::uint32_t router : {2, 12}) {
        fabric.datapath().probe(RouterId{router}, [&probed, router](Cycle, auto, auto) {
            probed.emplace_back(router, std::this_thread::get_id());
        });
    }
    RandomLoad::run(fabric);
    const auto expect_turns = [](const Visits& list, std::array<std::uint32_t, 2> routers) {
        ASSERT_GT(list.size(), 200U);
        for (std::size_t at = 0; at < list.size(); ++at) {
            ASSERT_EQ(list[at], std::pair(routers.at(at % 2), std::this_thread::get_id()));
        }
    };
    expect_turns(visits, {7, 15});
    expect_turns(probed, {2, 12});
}

INSTANTIATE_TEST_SUITE_P(Threads, ThreadsOfDevices, testing::Bool());

}  // namespace
}  // namespace cubenoc::test
