// --junit on `run` and `sweep`.
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Junit = ProgramTest;

TEST_F(Junit, ARunHasACaseForItsChecksAndForEachExpectation) {
    result("run traffic.bytes=64 --expect cycles<5 --expect cycles>5 --junit out/run.xml --out out",
           1);
    EXPECT_THAT(folder.read("out/run.xml"), AllOf(HasSubstr(R"(tests="3" failures="1" errors="0")"),
                                                  HasSubstr(R"(name="checks" />)"),
                                                  HasSubstr("expected cycles&lt;5, but it is ")));
}

TEST_F(Junit, ASweepHasACaseForEachPoint) {
    result(
        "sweep traffic.bytes=64 --vary run.max_cycles=3,none --vary router.vcs=1,2 --skip-invalid "
        "--junit sweep.xml",
        1);
    EXPECT_THAT(folder.read("sweep.xml"),
                AllOf(HasSubstr(R"(tests="4" failures="1" errors="0" skipped="2")"),
                      HasSubstr(R"(type="timeout")")));
}

TEST_F(Junit, ARefusalReplacesAnEarlierReportAndStaysText) {
    result("run traffic.bytes=64 --junit run.xml");
    EXPECT_EQ(cubenoc(Words{"run", "<a&\x01\xff>.toml", "--junit", "run.xml"}).status, 2);
    EXPECT_THAT(folder.read("run.xml"),
                AllOf(HasSubstr(R"(errors="1")"), HasSubstr("&lt;a&amp;?\xef\xbf\xbd&gt;.toml")));
}

TEST_F(Junit, NoOtherFileIsReplaced) {
    const std::string before = folder.read("examples/msccl_allreduce.xml");
    result("run --junit examples/msccl_allreduce.xml", 2);
    EXPECT_EQ(folder.read("examples/msccl_allreduce.xml"), before);
    EXPECT_THAT(result("run --junit none/run.xml", 2)["error"]["message"],
                HasSubstr("a folder that exists"));
}

}  // namespace
}  // namespace cubenoc::test
