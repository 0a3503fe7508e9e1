// Multicasts and sums on trees, in schedule files and traces.
#include <cubenoc/trees.hpp>

#include "hw/kernel/datapath.hpp"
#include "tests/traffic/schedule/play.hpp"

namespace cubenoc::test {
namespace {

Design line_with_slots(unsigned routers, unsigned slots) {
    return make_design(Topology(mesh({routers})), "dor", {.trees = slots});
}

/// Two sums, one for each chunk, which rank 1 lists in another order than their steps.
const std::string kSums = R"({"collective": "allreduce", "ranks": 3,
"trees": [{"members": [0, 1, 2], "root": 1}],
"transfers": [
{"step": 0, "src": 0, "dst": 0, "chunk": 0, "op": "combine", "tree": 0, "cycle": 0},
{"step": 1, "src": 1, "dst": 1, "chunk": 1, "op": "combine", "tree": 0},
{"step": 0, "src": 1, "dst": 1, "chunk": 0, "op": "combine", "tree": 0},
{"step": 0, "src": 2, "dst": 2, "chunk": 0, "op": "combine", "tree": 0},
{"step": 1, "src": 0, "dst": 1, "chunk": 1, "op": "combine", "tree": 0},
{"step": 1, "src": 2, "dst": 1, "chunk": 1, "op": "combine", "tree": 0},
{"step": 2, "src": 1, "dst": [2, 0], "chunk": 1, "tree": 0}]})";

TEST(TreeSchedule, SumsInTheRoutersAndKeepsEachMembersOrder) {
    for (const std::string start : {"0", "500"}) {
        Played played(read_as("s.json", with(kSums, R"("cycle": 0)", R"("cycle": )" + start)),
                      line_with_slots(3, 1));
        EXPECT_TRUE(played.run().verified()) << played.player.wrong_data();
        EXPECT_GT(played.player.times()[4].sent, played.player.times()[0].sent);
        EXPECT_EQ(played.fabric.flits().injected, 7 * 8);
    }
}

TEST(TreeSchedule, VerifiesWhatTheRoutersAdded) {
    Played played(read_as("s.json", kSums), line_with_slots(3, 1));
    played.fabric.datapath().tamper(
        [](PortId input, const Header& header, std::span<std::byte> payload) {
            payload[0] ^=
                std::byte{header.message == 3 && header.offset == 2 && input.router == RouterId{1}};
            return true;
        });
    EXPECT_FALSE(played.run().verified());
    EXPECT_THAT(played.player.wrong_data(), testing::HasSubstr("element 8 of chunk 0"));
}

TEST(TreeSchedule, ReadsBackAsItWasWritten) {
    const std::string written = schedule_json(
        read_as("s.json", with(kSums, R"("root": 1)", R"("root": 1, "links": [[0, 0], [2, 1]])")));
    EXPECT_THAT(written, testing::AllOf(testing::HasSubstr(R"("dst": [2, 0])"),
                                        testing::HasSubstr("[[0,0],[2,1]]")));
    EXPECT_EQ(schedule_json(read_as("s.json", written)), written);
    EXPECT_TRUE(Played(read_as("s.json", written), line_with_slots(3, 1)).run().verified());
}

TEST(TreeSchedule, EachFaultIsNamed) {
    const auto broken = [](std::string_view from, std::string_view to) {
        return checking("s.json", with(kSums, from, to));
    };
    const std::string part = R"("src": 2, "dst": 2, "chunk": 0, "op": "combine", "tree": 0)";
    EXPECT_THAT(broken(part, with(part, "0", "1")), Refuses("s.json:7", "in the same order"));
    EXPECT_THAT(broken(R"("step": 0, "src": 2)", R"("step": 1, "src": 2)"),
                Refuses("s.json:7", "in the same order"));
    EXPECT_THAT(broken(R"("src": 2, "dst": 1, "chunk": 1, "op": "combine", "tree": 0)",
                       R"("src": 2, "dst": 2)"),
                Refuses("only 2 of the 3 members"));
    EXPECT_THAT(broken(part, with(part, R"(, "tree": 0)", "")), Refuses("combine needs a tree"));
    EXPECT_THAT(broken(part, with(part, R"("dst": 2)", R"("dst": 0)")), Refuses("the root"));
    EXPECT_THAT(broken(part, with(part, R"("dst": 2)", R"("dst": 1)")),
                Refuses("to the root alone"));
    EXPECT_THAT(broken(part, part + R"(, "src_port": 0)"), Refuses("that of its tree"));
    EXPECT_THAT(broken("[2, 0]", "[2]"), Refuses("s.json:10", "exactly the members"));
    EXPECT_THAT(broken("[2, 0]", "[2, 0, 2]"), Refuses("twice"));
    EXPECT_THAT(broken("[2, 0]", "[2, 1]"), Refuses("source of a multicast"));
    EXPECT_THAT(broken("[2, 0]", "[]"), Refuses("s.json:10", "dst is empty"));
    EXPECT_THAT(broken(R"("chunk": 1, "tree": 0)", R"("chunk": 0, "tree": 0)"),
                Refuses("without the part of rank"));
    EXPECT_THAT(broken("[0, 1, 2]", "[0, 1, 3]"), Refuses("tree 0 has rank 3"));
    EXPECT_THAT([] { Plan(read_as("s.json", kSums), line_with_slots(3, 0)); },
                Refuses("router.trees=1"));
}

TEST(TreeSchedule, APartThatWaitsForItsOwnSumOrForWhatComesBehindItIsACycle) {
    const std::string waiting = with(kSums, R"("cycle": 0)", R"("after": [3])");
    EXPECT_THAT(checking("s.json", waiting), Refuses("dependency cycle"));
    const std::string behind =
        R"({"collective": "barrier", "ranks": 2, "trees": [{"members": [0, 1]}], "transfers": [
{"step": 0, "src": 0, "dst": 0, "op": "combine", "tree": 0},
{"step": 0, "src": 0, "dst": 1, "bytes": 8, "tree": 0},
{"step": 0, "src": 1, "dst": 1, "op": "combine", "tree": 0, "after": [1]}]})";
    EXPECT_THAT(checking("s.json", behind), Refuses("dependency cycle"));
    EXPECT_TRUE(
        Played(read_as("s.json", with(behind, R"(8, "tree": 0)", "8")), line_with_slots(2, 1))
            .run()
            .verified());
}

TEST(MulticastTrace, GivesTheSlotsToTheGroupsThatGainMostAndSendsCopiesToTheOthers) {
    const Schedule trace =
        read_as("t.csv",
                "id,cycle,src,dst,bytes,after\n"
                "a,0,0,1 2,160,\nb,0,1,0  2 3,1600,\nc,0,4,5 6,160,a\nd,0,3,2 1 0,16,b\n");
    for (const auto& [slots, flits] :
         {std::pair(0, 20 + 300 + 20 + 3), {1, 20 + 100 + 10 + 1}, {2, 10 + 100 + 10 + 1}}) {
        Played played(trace, line_with_slots(7, slots));
        EXPECT_TRUE(played.run().finished());
        EXPECT_EQ(played.fabric.flits().injected, flits);
        EXPECT_EQ(played.fabric.flits().delivered, 20 + 300 + 20 + 3);
        EXPECT_EQ(played.player.times()[3].start, played.player.times()[1].done);
    }
}

TEST(MulticastTrace, SaysHowToListRanks) {
    EXPECT_THAT(checking("t.csv", "cycle,src,dst,bytes\n0,0,1-3,16\n"),
                Refuses("t.csv:2", "separated by spaces"));
}

TEST(MulticastSchedule, MovesItsChunksToEachDestinationWithOrWithoutATree) {
    Schedule schedule{
        .ranks = 4,
        .collectives = {{.kind = CollectiveKind::broadcast, .bytes = 400, .chunks = 2}}};
    add_multicast(schedule, {.count = 2}, std::array{Rank{3}, Rank{1}, Rank{2}});
    for (const unsigned slots : {0, 1}) {
        Played played(schedule, line_with_slots(4, slots));
        EXPECT_TRUE(played.run().verified());
        EXPECT_EQ(played.plan.tree(0) != kNoTree, slots > 0);
    }
}

TEST(MulticastSchedule, TakesATreeThatTheDesignHasButNotAnotherPlans) {
    Design design = line_with_slots(3, 2);
    add_trees(design, {{.members = {CoreId{0}, CoreId{1}, CoreId{2}}}});
    const Schedule trace = read_as("t.csv", "cycle,src,dst,bytes\n0,0,1 2,160\n");
    const Plan first(trace, design);
    EXPECT_EQ(first.tree(0), 0);
    EXPECT_EQ(Plan(trace, first.design()).tree(0), 1);
}

}  // namespace
}  // namespace cubenoc::test
