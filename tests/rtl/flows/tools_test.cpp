// The build cache after damage and kills, and tools whose output is not what cubenoc knows.
#include <csignal>
#include <cstdlib>

#include "rtl/tools/cache.hpp"
#include "rtl/tools/process.hpp"
#include "tests/rtl/flows/own_router.hpp"

namespace cubenoc::test {
namespace {

class Tools : public OwnRouterTest {
protected:
    /// From now on the program has a cache of its own, which begins with Verilator's runtime.
    void use_own_cache() const {
        std::filesystem::create_directory(folder.path() / "cache");
        for (const auto& entry : std::filesystem::directory_iterator(cache_folder())) {
            const std::string name = entry.path().filename();
            if (name.starts_with("runtime-") && !name.ends_with(".draft")) {
                std::filesystem::create_symlink(entry, folder.path() / "cache" / name);
            }
        }
        setenv("CUBENOC_CACHE", (folder.path() / "cache").c_str(), 1);
    }

    Words entries(const std::string& kind) const {
        Words names = listing("cache");
        std::erase_if(names, [&](const std::string& name) { return !name.starts_with(kind); });
        return names;
    }

    /// Runs the program with a tool that runs the real one, and then the shell commands `after`.
    Ending with_mock(const Tool& tool, const std::string& after,
                     const std::string& arguments) const {
        const char* chosen = std::getenv(tool.variable);
        const std::string real = chosen == nullptr || *chosen == '\0' ? tool.program : chosen;
        const std::filesystem::path mock = folder.write(
            "mock", "#!/bin/sh\n\"$REAL_TOOL\" \"$@\" || exit\n" + after + "\nexit 0\n");
        std::filesystem::permissions(mock, std::filesystem::perms::owner_all);
        return cubenoc(words(arguments), [&] {
            setenv("REAL_TOOL", real.c_str(), 1);
            setenv(tool.variable, mock.c_str(), 1);
        });
    }

    void expect_unreadable(const Tool& tool, const std::string& damage,
                           const std::string& arguments) const {
        const Ending ending = with_mock(tool, "(" + damage + ") 2>/dev/null", arguments);
        EXPECT_EQ(ending.status, 3) << damage;
        EXPECT_THAT(ending.err, testing::AllOf(testing::HasSubstr("cannot read the output of"),
                                               testing::HasSubstr(tool.variable)));
    }
};

TEST_F(Tools, ADamagedBuildIsMadeAgain) {
    const std::string whole = outcome(result(kOwnRun));
    use_own_cache();
    result(kOwnRun);
    const std::filesystem::path library =
        folder.path() / "cache" / entries("router-").at(0) / "module.so";
    std::filesystem::resize_file(library, std::filesystem::file_size(library) / 2);
    folder.write("cache/" + entries("inputs-").at(0), "staged_9_/gone.sv\n/\n");
    EXPECT_EQ(outcome(result(kOwnRun)), whole);
}

TEST_F(Tools, AKilledBuildLeavesNothingThatStays) {
    const std::string whole = outcome(result(kOwnRun));
    use_own_cache();
    add_lines("// This build is killed, and no later run asks for it.");
    EXPECT_EQ(with_mock(kVerilator, R"([ "$1" = --cc ] && kill -KILL $PPID)", kOwnRun).status,
              -SIGKILL);
    EXPECT_THAT(entries("router-"), testing::ElementsAre(testing::EndsWith(".draft")));
    add_lines("");
    EXPECT_EQ(outcome(result(kOwnRun)), whole);
    EXPECT_THAT(entries("router-"),
                testing::ElementsAre(testing::Not(testing::EndsWith(".draft"))));
}

TEST_F(Tools, UnknownOutputOfVerilatorStopsTheRun) {
    result(kOwnRun);
    use_own_cache();
    for (const char* damage : {R"(sed -i 's/^S /Source /' verilated/Vtop__verFiles.dat)",
                               R"(sed -i '/header.svh/s/$/ "hash"/' verilated/Vtop__verFiles.dat)",
                               R"(rm verilated/Vtop__verFiles.dat)",
                               R"(sed -i 's/VL_IN/Input/; s/VL_OUT/Output/' verilated/Vtop.h)"}) {
        expect_unreadable(kVerilator, damage, kOwnRun);
    }
    EXPECT_THAT(entries("router-"), testing::IsEmpty());
}

TEST_F(Tools, UnknownOutputOfYosysStopsSynthesis) {
    setenv("CUBENOC_CACHE", (folder.path() / "cache").c_str(), 1);
    for (const char* damage :
         {"sed -i s/transistors/gates/ area.json", "sed -i s/length=/about/ depth.txt"}) {
        expect_unreadable(kYosys, damage, "synth" + kOwnNetwork);
    }
    EXPECT_THAT(entries("gates-"), testing::IsEmpty());
}

}  // namespace
}  // namespace cubenoc::test
