// The schedule file, its checker and its player.
#include "hw/kernel/datapath.hpp"
#include "tests/traffic/schedule/play.hpp"

namespace cubenoc::test {
namespace {

/// Two ranks swap halves and add them, then swap the sums.
const std::string kSwap =
    R"({"format": 1, "kind": "schedule", "collective": "allreduce", "ranks": 2,
"transfers": [
{"step": 0, "src": 0, "dst": 1, "chunk": 1, "op": "reduce"},
{"step": 0, "src": 1, "dst": 0, "chunk": 0, "op": "reduce"},
{"step": 1, "src": 0, "dst": 1, "chunk": 0, "op": "copy"},
{"step": 1, "src": 1, "dst": 0, "chunk": 1, "op": "copy"}]})";

TEST(Player, EachStepTakesALoneMessageAndTheSumsAreRight) {
    Played played(read_as("s.json", kSwap), line_of(2));
    const Cycle lone = lone_latency(3, 1, 1, 128 / 16);
    EXPECT_THAT(played.run().step_done(), testing::ElementsAre(lone, 2 * lone));
    EXPECT_TRUE(played.player.verified());
}

TEST(Player, VerifiesTheDataThatCrossedTheNetwork) {
    Played played(read_as("s.json", kSwap), line_of(2));
    played.fabric.datapath().tamper([](PortId input, const Header& header,
                                       std::span<std::byte> payload) {
        const bool hit = header.message == 0 && header.offset == 1 && input.router == RouterId{1};
        payload[4] ^= std::byte{hit};
        return true;
    });
    EXPECT_FALSE(played.run().verified());
    EXPECT_THAT(played.player.wrong_data(), testing::HasSubstr("element 5 of chunk 1"));
}

TEST(Player, ABarrierWaitsForTheWholeStepAndDataflowDoesNot) {
    Schedule schedule{.ranks = 4};
    add(schedule, {.src = Rank{0}, .dst = Rank{1}, .op = Op::send, .bytes = 1600});
    add(schedule, {.step = 1, .src = Rank{2}, .dst = Rank{3}, .op = Op::send, .delay_cycles = 5});
    EXPECT_EQ(Played(schedule, line_of(4)).run().times()[1].start, 5);
    schedule.sync = Sync::barrier;
    EXPECT_EQ(Played(schedule, line_of(4)).run().times()[1].start, lone_latency(3, 1, 1, 100) + 5);
}

TEST(ScheduleFile, WhatIsWrittenReadsBackAsItWas) {
    const std::string written = schedule_json(read_as(
        "s.json", with(kSwap, R"("op": "copy")",
                       R"("path": [0, 1], "lanes": [0], "after": [1], "delay_cycles": 3)")));
    EXPECT_THAT(written, testing::HasSubstr(R"("lanes": [0], "after": [1], "delay_cycles": 3)"));
    EXPECT_EQ(schedule_json(read_as("S.JSON", "\xef\xbb\xbf" + written)), written);
}

TEST(ScheduleFile, EachFaultIsNamedWithItsLine) {
    const auto broken = [](std::string_view from, std::string_view to) {
        return checking("s.json", with(kSwap, from, to));
    };
    EXPECT_THAT(broken(R"("dst": 1)", R"("dst": 2)"), Refuses("s.json:3", "2"));
    EXPECT_THAT(broken(R"("dst": 1)", R"("dst": -1)"), Refuses("s.json:3", "dst"));
    EXPECT_THAT(broken(R"("chunk": 0)", R"("chunks": 0)"), Refuses("s.json:4", "chunks"));
    EXPECT_THAT(broken(R"("format": 1)", R"("format": 2)"), Refuses("s.json:1", "format"));
    EXPECT_THAT(broken(R"("op": "reduce")", R"("op": "copy")"), Refuses("chunk 1"));
    EXPECT_THAT(broken(R"("op": "copy")", R"("op": "reduce")"), Refuses("chunk 0"));
    EXPECT_THAT(broken(R"("op": "reduce")", R"("op": "reduce", "after": [3])"), Refuses("s.json:"));
    EXPECT_THAT(checking("s.json", std::string(100, '[')), Refuses("nests"));
    for (std::size_t size = 0; size < kSwap.size(); ++size) {
        EXPECT_THAT(checking("s.json", kSwap.substr(0, size)), Refuses("s.json:")) << size;
    }
}

const std::string kTrace =
    "id,cycle,src,dst,bytes,after,delay_cycles\n"
    "a,10,0,2,64,,\n"
    "b,0,2,2,0,a,1000000\n"
    "c,0,2,1,16,a b,\n";

TEST(Trace, ADependentRowStartsLaterOnSlowerLinksAndAGapIsCrossedAtOnce) {
    for (const unsigned latency : {1, 2}) {
        Played played(read_as("t.csv", kTrace), line_of(3, {.latency_cycles = latency}));
        unsigned steps = 1;
        for (Cycle next = played.fabric.step(); next != kNever; next = played.fabric.step()) {
            played.fabric.skip_to(next);
            ++steps;
        }
        EXPECT_EQ(played.player.times()[2].start,
                  10 + lone_latency(3, 2, 2 * latency, 4) + 1000000);
        EXPECT_LT(steps, 100);
    }
}

TEST(Trace, DrawsThatItLeavesOpenAreStillDrawn) {
    const auto hops = [](const std::string& header, const std::string& cell) {
        std::string trace = "cycle,src,dst,bytes" + header;
        for (int row = 0; row < 20; ++row) {
            trace += "\n0,0,0,1" + cell;
        }
        Played played(read_as("t.csv", trace), make_design(Topology(torus({8})), "valiant"));
        played.run();
        return played.fabric.flits().switched - 20;
    };
    EXPECT_EQ(hops(",intermediate", ",3"), 20 * 2 * 3);
    EXPECT_GT(hops("", ""), 0);
    EXPECT_EQ(hops(",ties", ",1"), hops("", ""));
}

TEST(Trace, ReadsTheSameAsPeopleSaveIt) {
    const std::string clean = schedule_json(read_as("t.csv", kTrace));
    for (const char separator : {';', '\t', ','}) {
        std::string saved =
            "\xef\xbb\xbfMy trace\r\n\r\nSrc, DST ,Bytes,ID,Cycle,After,Delay Cycles\r\n"
            "0,2, 64 ,a,10,,\r\n,,,,,,\r\n2,2,0,b,0,a,1000000\r\n\r\n2,1,16,c,0,\"a b\",";
        std::ranges::replace(saved, ',', separator);
        EXPECT_EQ(schedule_json(read_as("t.csv", saved)), clean) << separator;
    }
}

TEST(Trace, EachFaultIsNamedWithItsLine) {
    const auto broken = [](std::string_view from, std::string_view to) {
        return checking("t.csv", with(kTrace, from, to));
    };
    EXPECT_THAT(broken("64,,", "64,c,"), Refuses("t.csv:", "cycle"));
    EXPECT_THAT(broken("a b", "a z"), Refuses("t.csv:4", "z"));
    EXPECT_THAT(broken("b,0,2", "a,0,2"), Refuses("t.csv:3"));
    EXPECT_THAT(broken("64", "1,024"), Refuses("t.csv:2"));
    EXPECT_THAT(broken("10,0", "10,-1"), Refuses("t.csv:2", "src"));
    EXPECT_THAT(broken("bytes", "size"), Refuses("t.csv:1", "bytes"));
    EXPECT_THAT(checking("t.csv", std::string("\xff\xfei\0d\0", 6)), Refuses("UTF-16"));
}

}  // namespace
}  // namespace cubenoc::test
