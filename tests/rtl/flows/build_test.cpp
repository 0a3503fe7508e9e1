// Building, caching and running, on modules small enough to compile in a moment.
#include <gmock/gmock.h>

#include <future>

#include "rtl/cosim/module.hpp"
#include "rtl/tools/process.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace cubenoc::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCounter = R"(`include "step.svh"
module counter #(parameter int START = 0) (input clk_i, input rst_ni, output logic [7:0] count_o);
  always_ff @(posedge clk_i) count_o <= rst_ni ? count_o + `STEP : START;
  always @(posedge clk_i) stays_small : assert (count_o < 100);
endmodule
)";

class Building : public testing::Test {
protected:
    /// A folder that would run a command, or split a word, if a shell ever saw its name.
    Building() : folder_(scratch_.path() / "it's a \"$(touch ran)\" `folder`") {
        fs::create_directories(folder_ / "include");
        write_file(folder_ / "include/step.svh", "`define STEP 1\n");
    }

    Recipe recipe(std::string_view text, const std::string& file = "counter.sv") const {
        write_file(folder_ / file, text);
        Recipe recipe{.kind = "test", .top = "counter", .pins = {{"count_o", false, 8}}};
        add_file(recipe.sources, folder_ / file);
        add_folder(recipe.sources, folder_ / "include");
        return recipe;
    }

    static void step(Instance& counter, Cycle cycles) {
        for (Cycle now = 1; now <= cycles; ++now) {
            counter.settle();
            counter.rise(now);
        }
    }

    static std::uint64_t count_after(const Recipe& recipe, Cycle cycles) {
        Instance counter(std::make_shared<Module>(recipe), "dut", "the counter");
        counter.reset();
        step(counter, cycles);
        return counter.pin("count_o").get();
    }

    Scratch scratch_;
    fs::path folder_;
};

TEST_F(Building, IsRepeatedOnlyWhenASourceOrAnIncludedFileChanges) {
    const Recipe counter = recipe(kCounter);
    const Build first = verilate(counter);
    const fs::file_time_type made = fs::last_write_time(first.library);
    EXPECT_EQ(count_after(counter, 5), 5);
    EXPECT_THAT(
        first.module.inputs,
        testing::UnorderedElementsAre(testing::Key(fs::canonical(folder_ / "counter.sv")),
                                      testing::Key(fs::canonical(folder_ / "include/step.svh"))));

    write_file(folder_ / "include/step.svh", "`define STEP 3\n");
    EXPECT_EQ(count_after(counter, 5), 15);

    write_file(folder_ / "include/step.svh", "`define STEP 1\n");
    EXPECT_EQ(verilate(counter).library, first.library);
    EXPECT_EQ(fs::last_write_time(first.library), made);
}

TEST_F(Building, NoticesAFileThatHidesAnIncludedOne) {
    Recipe counter = recipe(kCounter);
    fs::create_directory(folder_ / "earlier");
    counter.sources.folders.insert(counter.sources.folders.begin(), folder_ / "earlier");
    EXPECT_EQ(count_after(counter, 5), 5);
    write_file(folder_ / "earlier/step.svh", "`define STEP 2\n");
    EXPECT_EQ(count_after(counter, 5), 10);
}

TEST_F(Building, TakesDefinesParametersAndAFileAsWindowsSavesIt) {
    std::string text = "\xEF\xBB\xBF";
    for (const char c : kCounter.substr(kCounter.find("module"))) {
        text += c == '\n' ? "\r\n" : std::string(1, c);
    }
    Recipe counter = recipe(text, "my $counter (2).SV");
    counter.parameters = {{"START", "1"}, {"NOT_DECLARED", "7"}};
    add_parameter(counter.sources, "START = 8'h20");
    add_define(counter.sources, "STEP=(2 + 2)");
    EXPECT_EQ(count_after(counter, 3), 0x20 + 3 * 4);
}

TEST_F(Building, HappensOnceWhenTwoWantItAtOnce) {
    // The comment makes it a build that no earlier run has left in the cache.
    const Recipe counter = recipe(std::string(kCounter) + "// " + scratch_.path().string());
    auto other = std::async(std::launch::async, [&] {
        const fs::path library = verilate(counter).library;
        return std::pair{library, fs::last_write_time(library)};
    });
    const fs::path library = verilate(counter).library;
    EXPECT_EQ(std::pair(library, fs::last_write_time(library)), other.get());
    EXPECT_EQ(count_after(counter, 2), 2);
    fs::remove_all(library.parent_path());
}

TEST_F(Building, ReportsAFailedAssertionWithItsCycleAndName) {
    EXPECT_THAT([&] { count_after(recipe(kCounter), 200); },
                testing::ThrowsMessage<AssertionFailure>(
                    testing::AllOf(testing::StartsWith("cycle 100, the counter: counter.sv:4:"),
                                   testing::HasSubstr("dut.counter.stays_small"))));
}

TEST_F(Building, ChecksAssertionsAgainAfterOneHasFailed) {
    std::string text(kCounter);
    const std::string immediate = "always @(posedge clk_i) stays_small : assert (";
    text.replace(text.find(immediate), immediate.size(),
                 "assert property (@(posedge clk_i) rst_ni |=> ");
    Instance counter(std::make_shared<Module>(recipe(text)), "dut", "the counter");
    for (unsigned round = 0; round < 2; ++round) {
        counter.reset();
        EXPECT_THROW(step(counter, 200), AssertionFailure) << round;
    }
}

TEST_F(Building, ShowsACompileErrorAtTheUsersOwnPath) {
    EXPECT_THAT([&] { verilate(recipe("module counter;\n  wire a = ;\nendmodule\n")); },
                Refuses("cannot compile counter", "`folder`/counter.sv:2:", "syntax error"));
    EXPECT_THAT([&] { verilate(recipe("module other; endmodule\n")); },
                Refuses("no module counter"));
}

TEST_F(Building, RefusesAParameterThatTheModuleLacks) {
    Recipe counter = recipe(kCounter);
    add_parameter(counter.sources, "STRAT=1");
    EXPECT_THAT([&] { verilate(counter); }, Refuses("has no parameter STRAT"));
}

TEST_F(Building, ListsEveryWrongPin) {
    Recipe counter = recipe(kCounter);
    counter.pins = {
        {"count_o", false, 9}, {"clk_i", false}, {"reset_i"}, {"spare_i", true, 1, true}};
    EXPECT_THAT([&] { verilate(counter); },
                Refuses("count_o is an output of 8 bits; it must be an output of 9 bits",
                        "clk_i is an input of 1 bit; it must be an output", "reset_i is missing",
                        "cosim.pins can name: rst_ni"));
}

TEST_F(Building, SaysWhatToInstallWithoutVerilator) {
    setenv("CUBENOC_VERILATOR", (folder_ / "verilator").c_str(), 1);
    EXPECT_THAT([&] { verilate(recipe(kCounter)); },
                testing::ThrowsMessage<MissingTool>(testing::HasSubstr("apt install verilator")));
    unsetenv("CUBENOC_VERILATOR");
}

}  // namespace
}  // namespace cubenoc::test
