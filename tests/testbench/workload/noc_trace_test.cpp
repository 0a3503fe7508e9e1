// Tenstorrent NoC traces: small ones against formulas, and those in $CUBENOC_REFERENCE/tenstorrent
// against the chip.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "io/files.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/testbench/workload/rig.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

/// An event of the processor at tile (1,1), whose kernel starts at time 1000.
std::string event(const std::string& type, int time, const std::string& more = "", int noc = 0) {
    return fmt::format(
        R"(,{{"proc":"BRISC","sx":1,"sy":1,"noc":"NOC_{}","type":"{}","timestamp":{}{}}})"
        "\n",
        noc, type, 1000 + time, more);
}

const std::string kToNeighbour = R"(,"dx":2,"dy":1,"num_bytes":320)";

class NocTraces : public testing::Test {
protected:
    static Config wormhole(const std::filesystem::path& trace) {
        Config config;
        config.load(CUBENOC_SOURCE_DIR "/examples/tenstorrent_wormhole.toml");
        config.set("traffic.file", trace.string());
        return config;
    }

    /// With ports of the full rate, for simple formulas.
    Config trace_of(const std::string& events) const {
        Config config = wormhole(folder.write(
            "t.json", R"([{"proc":"BRISC","zone":"BRISC-KERNEL","sx":1,"sy":1,"timestamp":1000})"
                      "\n" +
                          events + "]"));
        config.set("node.bytes_per_cycle=0");
        config.set("traffic.reply_cycles=50");
        return config;
    }

    Cycle cycles(const std::string& events) const { return run(trace_of(events))["cycles"]; }

    /// There and back is once round a ring of 10, at 9 cycles a hop. The data is 10 flits.
    static constexpr Cycle kRoundTrip = 2 * 6 + 10 * 9 + 10 + 50;
    Scratch folder;
};

TEST_F(NocTraces, TakeAReadOrAWriteOnceRoundTheRingOfItsNoc) {
    for (const int noc : {0, 1}) {
        for (const std::string type : {"READ", "WRITE_", "write"}) {
            EXPECT_EQ(cycles(event(type, 30, kToNeighbour, noc)), 30 + kRoundTrip);
        }
    }
    const Schedule schedule =
        workload_of(trace_of(event("READ", 0, kToNeighbour, 1))).plan.schedule();
    const Transfer& reply = schedule.transfers.back();
    EXPECT_EQ(
        std::tuple(index(reply.src), index(reply.dst), reply.vnet, reply.src_port, reply.bytes),
        std::tuple(12, 11, 3, 1, 32 + 320));
}

TEST_F(NocTraces, LetWhatFollowsABarrierWaitForTheSimulatedReplies) {
    const auto two_reads = [&](const std::string& barrier, int noc, int wait) {
        return cycles(event("READ", 30, kToNeighbour) + event(barrier + "_START", 40, "", noc) +
                      event(barrier + "_END", 40 + wait, "", noc) +
                      event("READ", 45 + wait, kToNeighbour) +
                      event("READ", 545 + wait, kToNeighbour));
    };
    EXPECT_EQ(two_reads("READ_BARRIER", 0, 7), 30 + kRoundTrip + 500 + kRoundTrip);
    EXPECT_EQ(two_reads("READ_BARRIER", 0, 9000), 30 + kRoundTrip + 500 + kRoundTrip);
    // These barriers have nothing to wait for.
    EXPECT_EQ(two_reads("READ_BARRIER", 1, 7), 40 + 500 + kRoundTrip);
    EXPECT_EQ(two_reads("WRITE_BARRIER", 0, 7), 40 + 500 + kRoundTrip);
    EXPECT_EQ(cycles(event("WRITE_", 0, kToNeighbour) + event("FULL_BARRIER", 5) +
                     event("READ", 6, kToNeighbour)),
              2 * kRoundTrip);
    const std::string no_noc =
        R"(,{"proc":"BRISC","sx":1,"sy":1,"type":"FULL_BARRIER","timestamp":1005})";
    EXPECT_EQ(cycles(event("READ", 0, kToNeighbour, 1) + no_noc + event("READ", 6, kToNeighbour)),
              2 * kRoundTrip);
}

TEST_F(NocTraces, TakeTheDestinationAndTheSizeFromAStateThatWasSet) {
    EXPECT_EQ(cycles(event("READ_SET_STATE", 5, kToNeighbour) +
                     event("READ_WITH_STATE", 30, R"(,"dx":-1,"dy":-1,"num_bytes":0)")),
              30 + kRoundTrip);
}

TEST_F(NocTraces, WarnOfWhatTheyOnlyApproximate) {
    const Config config = trace_of(
        event("SEMAPHORE_WAIT", 1) +
        event(
            "WRITE_MULTICAST", 2,
            R"(,"mcast_start_x":3,"mcast_start_y":2,"mcast_end_x":1,"mcast_end_y":1,"num_bytes":32)"));
    // Five other tiles get a header and a flit of data, and answer.
    EXPECT_EQ(run(config)["flits"]["delivered"], 5 * 3);
    EXPECT_THAT(config.warnings(), testing::ElementsAre(HasSubstr("1 SEMAPHORE_WAIT"),
                                                        HasSubstr("1 multicast write")));
}

TEST_F(NocTraces, RefuseWhatTheyCannotPlace) {
    const auto with = [&](const std::string& events, const std::string& setting = "seed=1") {
        return [=, this] {
            Config config = trace_of(events);
            config.set(setting);
            run(config);
        };
    };
    const std::string read = event("READ", 0, kToNeighbour);
    EXPECT_THAT(with(read, "topology.k=2x2"), Refuses("t.json:2", "has no tile (2,1)"));
    EXPECT_THAT(with(read, "topology.disabled_nodes=12"), Refuses("12 (2,1), which is disabled"));
    EXPECT_THAT(with(event("READ", 0)), Refuses("t.json:2", "'dx' is missing"));
    EXPECT_THAT(with(event("READ", 0, kToNeighbour, 2)), Refuses("t.json:2", "noc_0, noc_1"));
    EXPECT_THAT(with(read + R"(,{"src":0})"), Refuses("t.json:3", "A schedule is one JSON object"));
    EXPECT_THAT(with(read + ",7"), Refuses("list of objects"));
    EXPECT_THAT(with(read + ",{"), Refuses("not valid JSON"));
    EXPECT_THAT(with(""), Refuses("no read or write"));
    EXPECT_THAT(with(event("READ", 0, kToNeighbour + R"(,"src_device_id":0)") +
                     event("READ", 1, kToNeighbour + R"(,"src_device_id":1)")),
                Refuses("one chip"));
    EXPECT_THAT(with(event("READ", 0, kToNeighbour + R"(,"src_device_id":0,"dst_device_id":1)")),
                Refuses("dst_device_id", "one chip"));
}

class MeasuredNocTraces : public NocTraces {
protected:
    void SetUp() override {
        const char* const reference = std::getenv("CUBENOC_REFERENCE");
        if (reference == nullptr) {
            GTEST_SKIP() << "CUBENOC_REFERENCE is not set";
        }
        for (const auto& entry :
             std::filesystem::directory_iterator(std::string(reference) + "/tenstorrent")) {
            if (entry.path().extension() == ".json") {
                traces.push_back(entry.path());
            }
        }
    }

    std::vector<std::filesystem::path> traces;
};

TEST_F(MeasuredNocTraces, BetweenTilesTakeTheChipsTime) {
    std::erase_if(traces,
                  [](const auto& file) { return file.filename().string().starts_with("DRAM"); });
    ASSERT_EQ(traces.size(), 21);
    double total = 0;
    for (const std::filesystem::path& file : traces) {
        Cycle first = kNever;
        Cycle last = 0;
        for (const Json& one : Json::parse(read_file(file))) {
            first = std::min(first, one["timestamp"].get<Cycle>());
            last = std::max(last, one["timestamp"].get<Cycle>());
        }
        const Json result = run(wormhole(file));
        EXPECT_EQ(result["collective"]["measured_cycles"], last - first - 20);
        const double error = std::abs(result["cycles"].get<double>() / (last - first - 20) - 1);
        EXPECT_LT(error, 0.15) << file;
        total += error;
    }
    EXPECT_LT(total / 21, 0.03);
}

TEST_F(MeasuredNocTraces, DoNotDependOnTheEndsOfTheirBarriers) {
    for (const std::filesystem::path& file : traces) {
        Json without_times = Json::parse(read_file(file));
        Json without_events = Json::array();
        for (Json& one : without_times) {
            if (one.value("type", "").ends_with("_END")) {
                one.erase("timestamp");
                one.erase("kernel_start_delta");
            } else {
                without_events.push_back(one);
            }
        }
        const std::string expected = schedule_json(workload_of(wormhole(file)).plan.schedule());
        for (const Json& edited : {without_times, without_events}) {
            const FiniteWorkload workload =
                workload_of(wormhole(folder.write("t.json", edited.dump())));
            EXPECT_EQ(schedule_json(workload.plan.schedule()), expected) << file;
            EXPECT_EQ(workload.measured_cycles, std::nullopt);
        }
    }
}

}  // namespace
}  // namespace cubenoc::test
