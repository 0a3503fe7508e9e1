// A clear end when the machine or the user stops a run, and no half-written file.
#include <dlfcn.h>
#include <fcntl.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

using Endings = ProgramTest;

const std::string kEndless = " traffic.load=0.01 run.measure_cycles=1e9 ";

/// GCC and Clang share no macro that says so.
bool has_address_sanitizer() { return dlsym(RTLD_DEFAULT, "__asan_init") != nullptr; }

TEST_F(Endings, AFullDiskLeavesTheGoodFilesAsTheyWere) {
    const std::string arguments = "run topology.k=2 traffic.bytes=16KiB --flits --out out";
    result(arguments);
    const Words files = listing("out");
    const std::string flits = folder.read("out/flits.csv");
    const Ending full = cubenoc(words(arguments), limited(RLIMIT_FSIZE, 10000));
    EXPECT_EQ(full.status, 3);
    EXPECT_THAT(full.err, HasSubstr("cannot write out/flits.csv"));
    EXPECT_EQ(listing("out"), files);
    EXPECT_EQ(folder.read("out/flits.csv"), flits);
}

TEST_F(Endings, AClosedPipeOrAFullOutputIsAnError) {
    const Ending closed = cubenoc({"keys"}, [] {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) == 0) {
            dup2(ends[1], STDOUT_FILENO);
        }
    });
    EXPECT_EQ(closed.status, 3);
    EXPECT_THAT(closed.err, HasSubstr("standard output: Broken pipe"));
    const Ending full = cubenoc({"keys"}, [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); });
    EXPECT_EQ(full.status, 3);
    EXPECT_THAT(full.err, HasSubstr("No space left"));
}

TEST_F(Endings, CtrlCEndsARunWith130AndLeavesNoDraft) {
    const pid_t run = start(program_words("run --flits --json --out out" + kEndless));
    await([this] { return !listing("out").empty(); });
    kill(run, SIGINT);
    const Ending ending = finish(run);
    EXPECT_EQ(ending.status, 130);
    EXPECT_EQ(ending.json()["status"], "interrupted");
    EXPECT_EQ(ending.err, "");
    EXPECT_EQ(listing("out"), Words{});
}

TEST_F(Endings, InputPastALimitIsRefusedWithinACapOnMemoryAndTime) {
    if (has_address_sanitizer()) {
        GTEST_SKIP() << "AddressSanitizer does not start under a limit on memory";
    }
    folder.write("huge.xml", R"(<algo coll="allreduce" ngpus="2000000000" nchunksperloop="1"/>)");
    folder.write("huge.json", R"({"ranks": 2000000000, "transfers": []})");
    for (const std::string huge :
         {"topology.k=100000 topology.n=9", "traffic.bytes=1EiB", "traffic.bytes=64GiB",
          "traffic.file=huge.xml", "traffic.file=huge.json", "traffic.packets=16000000",
          "topology.k=512", "topology.k=512 traffic.algorithm=halving_doubling"}) {
        const Ending run = cubenoc(words("run " + huge), [] {
            limited(RLIMIT_AS, rlim_t{256} << 20U)();
            limited(RLIMIT_CPU, 10)();
        });
        EXPECT_EQ(run.status, 2) << huge << ": " << run.err;
    }
}

TEST_F(Endings, LackOfMemoryIsAnError) {
    if (has_address_sanitizer()) {
        GTEST_SKIP() << "AddressSanitizer does not start under a limit on memory";
    }
    const Ending run = cubenoc(words("run topology.k=500 router.vcs=16 traffic.load=0.001 --json"),
                               limited(RLIMIT_AS, 200 << 20));
    EXPECT_EQ(run.status, 3);
    EXPECT_THAT(run.json()["error"]["message"], HasSubstr("out of memory"));
}

TEST_F(Endings, ProgressShowsOnATerminal) {
    int screen = -1;
    int terminal = -1;
    ASSERT_EQ(openpty(&screen, &terminal, nullptr, nullptr, nullptr), 0);
    const pid_t run =
        start(program_words("run" + kEndless), [=] { dup2(terminal, STDERR_FILENO); });
    close(terminal);
    std::array<char, 200> shown{};
    EXPECT_GT(read(screen, shown.data(), shown.size() - 1), 0);
    EXPECT_THAT(shown.data(), HasSubstr("0% cycle"));
    kill(run, SIGINT);
    EXPECT_EQ(finish(run).status, 130);
    close(screen);
}

}  // namespace
}  // namespace cubenoc::test
