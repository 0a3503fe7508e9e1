// Each check of a run catches a fault that is planted for it.
#include <cubenoc/registry.hpp>

#include <set>

#include "hw/kernel/datapath.hpp"
#include "testbench/design/design.hpp"
#include "testbench/monitors/scoreboard.hpp"
#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

const std::string kAllReduce = "traffic.algorithm=ring traffic.bytes=4KiB ";

/// Applies `fault` once, to flit `offset` of some message as it enters router 5 from a link.
RunOptions with_fault(std::uint32_t offset, bool (*fault)(std::span<std::byte>)) {
    return {.prepare = [=](Fabric& fabric) {
        fabric.datapath().tamper([=, done = false](PortId input, const Header& header,
                                                   std::span<std::byte> payload) mutable {
            if (done || input.router != RouterId{5} || input.port >= 4 || header.offset != offset) {
                return true;
            }
            done = true;
            return fault(payload);
        });
    }};
}

bool flip_a_bit(std::span<std::byte> payload) {
    payload[3] ^= std::byte{1};
    return true;
}

bool drop(std::span<std::byte> /*payload*/) { return false; }

TEST(Faults, ACorruptedFlitIsWrongData) {
    EXPECT_EQ(run(kAllReduce)["collective"]["verified"], true);
    const Json collective = run(kAllReduce, with_fault(2, flip_a_bit));
    EXPECT_EQ(collective["status"], "wrong_data");
    EXPECT_EQ(collective["collective"]["verified"], false);
    EXPECT_THAT(message_of(collective), HasSubstr("byte 3"));
    EXPECT_EQ(run("traffic.load=0.1", with_fault(2, flip_a_bit))["status"], "wrong_data");
}

TEST(Faults, ADroppedFlitIsLostWhereverItWasInItsPacket) {
    for (const std::string& workload : {kAllReduce, std::string("traffic.load=0.1")}) {
        for (const std::uint32_t offset : {0, 3, 7}) {
            const Json result = run(workload, with_fault(offset, drop));
            // Behind a lost tail, the next packet in that VC takes the wrong way.
            const bool astray = offset == 7 && result["status"] == "wrong_data";
            EXPECT_TRUE(astray || result["status"] == "lost_flit") << offset << message_of(result);
        }
        EXPECT_EQ(run(workload + " traffic.packet_flits=1", with_fault(0, drop))["status"],
                  "lost_flit");
    }
}

/// Shows a scoreboard the flits of one message of two packets.
class ScoreboardTest : public testing::Test {
protected:
    ScoreboardTest() { board_.expect(message_, 0); }

    /// What is wrong with the flit; empty if it is accepted.
    std::string arrive(
        std::uint32_t offset, CoreId core = CoreId{1}, void (*change)(Header&) = [](Header&) {}) {
        Header header{.head = offset % 8 == 0,
                      .tail = offset == 7 || offset == 9,
                      .last = offset == 9,
                      .message = 4,
                      .offset = offset};
        change(header);
        std::array<std::byte, 16> payload{};
        write_payload(message_, offset, payload);
        const Arrival arrival{message_, 0, header, payload, core, 0, 0, 0};
        const Header& of = arrival.header;
        return board_.accept(arrival, identity_hash(of.source, of.message, of.offset))
                   ? ""
                   : board_.diagnose(arrival).message;
    }

private:
    Scoreboard board_{make_design(Topology(mesh({3})))};
    Message message_{.id = 4, .destination = CoreId{1}, .bytes = 160};
};

TEST_F(ScoreboardTest, PacketsMayOvertakeButFlitsMayNot) {
    EXPECT_EQ(arrive(8), "");
    EXPECT_EQ(arrive(0), "");
    EXPECT_EQ(arrive(9), "");
    EXPECT_THAT(arrive(2), HasSubstr("without flit 1"));
}

TEST_F(ScoreboardTest, CatchesDoublesStraysAndWrongHeaders) {
    EXPECT_THAT(arrive(0, CoreId{2}), HasSubstr("instead of core 1"));
    EXPECT_THAT(arrive(10), HasSubstr("no such flit"));
    EXPECT_THAT(arrive(0, CoreId{1}, [](Header& header) { header.message = 5; }),
                HasSubstr("no such flit"));
    EXPECT_THAT(arrive(0, CoreId{1}, [](Header& header) { header.tail = true; }),
                HasSubstr("tail"));
    EXPECT_EQ(arrive(0), "");
    EXPECT_THAT(arrive(0), HasSubstr("second time"));
}

TEST(Watchdog, AForcedOneVcTorusDeadlocksRoundItsRing) {
    const std::string ring = "topology.k=8 topology.n=1 router.vcs=1 router.buffer_flits=2 ";
    const std::string traffic = "traffic.pattern=tornado traffic.load=1 ";
    EXPECT_THAT([&] { run(ring + traffic); }, Refuses("router.vcs"));
    const Json result = run(ring + traffic + "run.force=true");
    ASSERT_EQ(result["status"], "deadlock");
    std::set<std::string> named;
    for (unsigned router = 0; router < 8; ++router) {
        named.insert(std::to_string(router) + " -> " + std::to_string((router + 1) % 8) + " VC 0");
    }
    EXPECT_EQ(result["deadlock"]["cycle"].get<std::set<std::string>>(), named);
    EXPECT_THAT(message_of(result), HasSubstr(*named.begin()));
}

TEST(Watchdog, AnAdaptiveNetworkWithTooFewVcsDeadlocks) {
    const Json result =
        run("topology.k=8 router.routing=duato router.vcs=1 router.buffer_flits=2 "
            "traffic.load=1 run.force=true");
    EXPECT_EQ(result["status"], "deadlock");
    EXPECT_GE(result["deadlock"]["cycle"].size(), 4);
}

TEST(Watchdog, FindsADeadlockInOneRowWhileAnotherFlows) {
    // Row 0 goes three routers round its ring, and row 1 one router.
    const Scratch folder;
    std::string trace = "cycle,src,dst,bytes\n";
    for (int x = 0; x < 8; ++x) {
        trace += "0," + std::to_string(x) + "," + std::to_string((x + 3) % 8) + ",4096\n";
    }
    Config config = config_of("topology.k=8x3 router.vcs=1 router.buffer_flits=2 run.force=true");
    config.set("traffic.file", folder.write("rows.csv", trace + "0,8,9,1000000\n").string());
    const Json result = run_experiment(config, {.plain = true});
    EXPECT_EQ(result["status"], "deadlock");
    EXPECT_EQ(result["deadlock"]["cycle"].size(), 8);
    EXPECT_LT(number(result, "cycles"), 1000000 / 16 / 10);
}

TEST(Watchdog, LongAndHalfDuplexLinksAreNoDeadlock) {
    const std::string burst = "topology.k=3 traffic.packets=2 router.buffer_flits=1 ";
    EXPECT_EQ(run(burst + "link.latency_cycles=2000")["status"], "ok");
    EXPECT_EQ(run(burst + "link.duplex=half link.turnaround_cycles=500")["status"], "ok");
}

TEST(Limits, ATimeOutStrikesOneCycleBeforeCompletionAndNotAtIt) {
    const auto cycles = run(kAllReduce)["cycles"].get<Cycle>();
    EXPECT_EQ(run(kAllReduce + "run.max_cycles=" + std::to_string(cycles))["status"], "ok");
    const Json late = run(kAllReduce + "run.max_cycles=" + std::to_string(cycles - 1));
    EXPECT_EQ(late["status"], "timeout");
    EXPECT_EQ(late["cycles"], cycles - 1);
    EXPECT_EQ(run("traffic.load=0.1 run.max_cycles=100")["status"], "timeout");
}

TEST(Limits, AnInterruptedRunLeavesNoFiles) {
    const Scratch out;
    double share = 0;
    const Json result =
        run("traffic.load=0.1", {.out = out.path(),
                                 .flits = true,
                                 .progress = [&](double done, Cycle /*now*/) { share = done; },
                                 .interrupted = [&] { return share > 0.1; }});
    EXPECT_EQ(result["status"], "interrupted");
    EXPECT_LT(number(result, "cycles"), 10000);
    EXPECT_TRUE(std::filesystem::is_empty(out.path()));
}

TEST(Limits, AFailureThrownInACycleBecomesTheStatus) {
    const Json result = run(kAllReduce, with_fault(0, [](std::span<std::byte>) -> bool {
                                throw RunFailure("assertion", "planted");
                            }));
    EXPECT_EQ(result["status"], "assertion");
    EXPECT_EQ(message_of(result), "planted");
}

}  // namespace
}  // namespace cubenoc::test
