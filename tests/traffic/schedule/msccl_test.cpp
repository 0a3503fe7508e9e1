// The import of MSCCL algorithms.
#include "io/files.hpp"
#include "tests/traffic/schedule/play.hpp"

namespace cubenoc::test {
namespace {

std::string nine_steps() { return read_file(CUBENOC_SOURCE_DIR "/examples/msccl_allreduce.xml"); }

TEST(Msccl, AllNineTypesOfStepGiveTheSumInFourMessagesOneAfterAnother) {
    Played played(read_as("a.xml", nine_steps()), line_of(3));
    EXPECT_TRUE(played.run().verified());
    EXPECT_EQ(played.fabric.flits().delivered, 8 * 128 / 16);
    EXPECT_EQ(step_count(played.plan.schedule()), 4);
}

TEST(Msccl, EachFaultIsNamed) {
    const auto broken = [](std::string_view from, std::string_view to) {
        return checking("a.xml", with(nine_steps(), from, to));
    };
    EXPECT_THAT(broken(R"("rrs")", R"("rsr")"), Refuses("a.xml:16", "rsr"));
    EXPECT_THAT(broken(R"("rcs")", R"("r")"), Refuses("a.xml:17", "no partner"));
    EXPECT_THAT(broken(R"(type="re")", R"(type="cpy")"),
                Refuses("a.xml", "offset 1 of the output"));
    EXPECT_THAT(broken(R"(hasdep="1")", R"(hasdep="0")"), Refuses("a.xml:31", "for ever"));
    // Without its dependency, the sum races with the copy that it adds to.
    EXPECT_THAT(broken(R"(depid="0" deps="0")", R"(depid="-1" deps="-1")"), Refuses("a.xml:"));
    EXPECT_THAT(broken(R"(srcoff="0")", R"(srcoff="2")"), Refuses("a.xml:6", "which has 2"));
    EXPECT_THAT(broken(R"(ngpus="3")", R"(ngpus="2000000000")"), Refuses("a.xml:3", "ngpus"));
    EXPECT_THAT(checking("a.xml", nine_steps().substr(0, 900)), Refuses("a.xml:"));
}

}  // namespace
}  // namespace cubenoc::test
