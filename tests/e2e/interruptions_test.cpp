// Whatever ended a command, repeating it gives the undisturbed result; and two commands never mix.
#include <cubenoc/random.hpp>

#include <chrono>
#include <csignal>
#include <map>
#include <thread>

#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

const std::string kLoggedRun =
    "run traffic.algorithm=ring traffic.bytes=4KiB --flits --record --timeline --out out";
const std::string kLongLoad = " traffic.load=0.01 run.measure_cycles=1e9 --out out";

class Interruptions : public ProgramTest {
protected:
    /// Everything below `out`, hidden files and empty folders too, with a hash of its contents.
    std::map<std::string, std::size_t> contents() const {
        std::map<std::string, std::size_t> files;
        for (const auto& entry :
             std::filesystem::recursive_directory_iterator(folder.path() / "out")) {
            const std::string name = entry.path().lexically_relative(folder.path());
            files[name] = entry.is_directory() ? 0 : std::hash<std::string>()(folder.read(name));
        }
        return files;
    }

    void clear() const { std::filesystem::remove_all(folder.path() / "out"); }

    void expect_repeats_after_kills(const std::string& command) const {
        const auto began = std::chrono::steady_clock::now();
        const Json undisturbed = result(command);
        const auto duration = std::chrono::steady_clock::now() - began;
        const auto files = contents();
        Random random(1);
        int stopped = 0;
        for (int round = 0; round < 20; ++round) {
            clear();
            const pid_t process = start(program_words(command));
            std::this_thread::sleep_for(duration * random.unit());
            kill(process, round % 4 == 0 ? SIGINT : SIGKILL);
            stopped += finish(process).status != 0 ? 1 : 0;
            ASSERT_EQ(result(command), undisturbed) << round;
            ASSERT_EQ(contents(), files) << round;
        }
        EXPECT_GT(stopped, 0);
    }
};

TEST_F(Interruptions, ARunRepeatsAfterTwentyKills) { expect_repeats_after_kills(kLoggedRun); }

TEST_F(Interruptions, ATuningRepeatsAfterTwentyKills) {
    expect_repeats_after_kills(
        "tune topology.k=6 traffic.pattern=tornado traffic.packets=2 tune.evaluations=80 --out "
        "out");
}

TEST_F(Interruptions, ASweepRepeatsAfterTwentyKills) {
    expect_repeats_after_kills(
        "sweep traffic.algorithm=ring traffic.bytes=1KiB --vary router.buffer_flits=1:8 --out out");
}

TEST_F(Interruptions, AFullDiskChangesNothingAndTheRepeatRuns) {
    // The page is the largest file, and is written after all the others.
    const std::string run = "run traffic.algorithm=tree traffic.bytes=64 --out out";
    result(run);
    const auto files = contents();
    const auto nearly_enough = limited(RLIMIT_FSIZE, folder.read("out/report.html").size() / 2);
    EXPECT_EQ(cubenoc(words(run + " router.stages=1 --overwrite"), nearly_enough).status, 3);
    EXPECT_EQ(contents(), files);

    clear();
    EXPECT_EQ(cubenoc(words(run), limited(RLIMIT_FSIZE, 2000)).status, 3);
    result(run);
    EXPECT_EQ(contents(), files);
}

TEST_F(Interruptions, AKilledRunClaimsNoFileThatTheUserWritesLater) {
    const pid_t run = start(program_words("run --flits" + kLongLoad));
    await([this] { return !listing("out").empty(); });
    kill(run, SIGKILL);
    finish(run);
    folder.write("out/links.csv", "mine");
    folder.write("out/links.csv.1_old.part", "mine");
    folder.write("out/cubenoc.notes.part/today", "mine");
    EXPECT_THAT(cubenoc(kLoggedRun).err, HasSubstr("links.csv is not known"));
    EXPECT_EQ(folder.read("out/links.csv"), "mine");
    result(kLoggedRun + " --overwrite");
    Words drafts = listing("out");
    std::erase_if(drafts, [](const std::string& name) { return !name.ends_with(".part"); });
    EXPECT_EQ(drafts, (Words{"cubenoc.notes.part", "links.csv.1_old.part"}));
}

TEST_F(Interruptions, AnInterruptedWaveformIsKeptButNotInPlaceOfResults) {
    const auto interrupt = [this] {
        const pid_t run = start(program_words("run --wave --overwrite" + kLongLoad));
        await([this] { return !listing("out/cubenoc.part").empty(); });
        kill(run, SIGINT);
        EXPECT_EQ(finish(run).status, 130);
    };
    interrupt();
    EXPECT_EQ(listing("out"), (Words{".origin.json", "pins.vcd"}));
    result(kLoggedRun + " --overwrite");
    const auto files = contents();
    interrupt();
    EXPECT_EQ(contents(), files);
}

TEST_F(Interruptions, ASecondCommandInOneFolderIsRefused) {
    for (const std::string first : {"run --flits", "sweep", "sweep --shard 1/2"}) {
        clear();
        const pid_t process = start(program_words(first + kLongLoad));
        await([this] { return !listing("out").empty(); });
        for (const std::string& second : {kLoggedRun, std::string("sweep --out out")}) {
            const Ending refused = cubenoc(second + " --overwrite");
            EXPECT_EQ(refused.status, 2) << first << ", then " << second;
            EXPECT_THAT(refused.err, HasSubstr("is writing to out"));
        }
        kill(process, SIGKILL);
        EXPECT_EQ(finish(process).status, -SIGKILL);
    }
}

TEST_F(Interruptions, ShardsOfOneSweepShareAFolderAndKeepOthersOut) {
    const std::string sweep =
        "sweep traffic.load=0.01 --vary run.measure_cycles=1e9,10 --out out --shard ";
    const pid_t process = start(program_words(sweep + "1/2"));
    await([this] { return exists("out/.origin.json"); });
    EXPECT_EQ(result(sweep + "2/2")["pending"], 1);
    EXPECT_THAT(result(sweep + "2/2 router.vcs=2 --overwrite", 2)["error"]["message"],
                HasSubstr("another sweep is writing"));
    EXPECT_EQ(listing("out/points").size(), 1);
    kill(process, SIGKILL);
    finish(process);
}

}  // namespace
}  // namespace cubenoc::test
