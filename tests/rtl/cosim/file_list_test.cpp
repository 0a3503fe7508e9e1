#include <gmock/gmock.h>

#include "io/files.hpp"
#include "rtl/cosim/sources.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

class FileList : public testing::Test {
protected:
    FileList() {
        std::filesystem::create_directory(at("sub dir"));
        std::filesystem::create_directory(at("inc"));
        for (const char* name : {"a.sv", "b.v", "inc/d.sv", "sub dir/c.sv"}) {
            scratch_.write(name, "");
        }
    }
    void TearDown() override { std::filesystem::current_path(first_folder_); }

    std::filesystem::path at(const char* name) const {
        return std::filesystem::canonical(scratch_.path()) / name;
    }
    RtlSources read(std::string_view text) const {
        RtlSources sources;
        add_file_list(sources, text, at("list.f"), read_file);
        return sources;
    }

    Scratch scratch_;
    std::filesystem::path first_folder_ = std::filesystem::current_path();
};

TEST_F(FileList, TakesTheOptionsThatSimulatorsShare) {
    const RtlSources sources = read(
        "-sv +incdir+inc+. +define+A+B=2+C=\"x + y\" -DD=4\n"
        "-GW=8'hff -pvalue+N=-3 +libext+.vh+.vlib -y \"sub dir\" -Iinc\n"
        "b.v -v a.sv b.v\n");
    EXPECT_THAT(sources.files, ElementsAre(at("b.v"), at("a.sv")));
    EXPECT_THAT(sources.folders, ElementsAre(at("inc"), at("."), at("sub dir")));
    EXPECT_THAT(sources.extensions, ElementsAre(".vh", ".vlib"));
    EXPECT_THAT(sources.defines,
                ElementsAre(Pair("A", ""), Pair("B", "2"), Pair("C", "\"x + y\""), Pair("D", "4")));
    EXPECT_THAT(sources.parameters, ElementsAre(Pair("N", "-3"), Pair("W", "8'hff")));
}

TEST_F(FileList, ReadsAnUntidyListLikeACleanOne) {
    EXPECT_THAT(
        read("\xEF\xBB\xBF// title\r\n\r\n  a.sv \t# why\r\n/* b.v\r\n*/ inc\\d.sv \\\r\nb.v")
            .files,
        ElementsAre(at("a.sv"), at("inc/d.sv"), at("b.v")));
    EXPECT_THAT(read("// title\ra.sv\r").files, ElementsAre(at("a.sv")));
}

TEST_F(FileList, ResolvesANestedListAgainstItsOwnFolder) {
    scratch_.write("sub dir/more.f", "c.sv ../b.v");
    EXPECT_THAT(read("-f \"sub dir/more.f\" a.sv").files,
                ElementsAre(at("sub dir/c.sv"), at("b.v"), at("a.sv")));
}

TEST_F(FileList, ResolvesAListOfLowerCaseFAgainstTheCurrentFolderToo) {
    std::filesystem::current_path(at("inc"));
    scratch_.write("sub dir/more.f", "+incdir+. d.sv");
    const RtlSources sources = read("-f \"sub dir/more.f\" a.sv");
    EXPECT_THAT(sources.files, ElementsAre(at("inc/d.sv"), at("a.sv")));
    EXPECT_THAT(sources.folders, testing::Each(testing::AnyOf(at("inc"), at("inc/."))));
    EXPECT_THAT(sources.warnings, ElementsAre());
    EXPECT_THAT([&] { read("-F \"sub dir/more.f\""); }, Refuses("more.f:1:", "d.sv is not a file"));
    EXPECT_THAT([&] { read("d.sv ../a.sv gone.sv"); }, Refuses("inc/gone.sv is not a file"));
}

TEST_F(FileList, TakesTheFilesBesideItAndWarnsIfTheCurrentFolderHasThemToo) {
    scratch_.write("inc/a.sv", "");
    std::filesystem::current_path(at("inc"));
    const RtlSources sources = read("-sv\na.sv");
    EXPECT_THAT(sources.files, ElementsAre(at("a.sv")));
    EXPECT_THAT(sources.warnings, ElementsAre(testing::AllOf(testing::HasSubstr("list.f:2:"),
                                                             testing::HasSubstr("inc/a.sv"))));
    scratch_.write("local.f", "a.sv");
    EXPECT_THAT(read("-F local.f").warnings, ElementsAre());
    std::filesystem::current_path(at("."));
    EXPECT_THAT(read("a.sv").warnings, ElementsAre());
}

TEST_F(FileList, FindsASourceInASearchedFolder) {
    EXPECT_THAT(read("d.sv -y inc").files, ElementsAre(at("inc/d.sv")));
}

TEST_F(FileList, FollowsTheOptionsThatChangeTheRtlAndSkipsTheOthers) {
    const RtlSources sources = read(
        "-Wall --Wno-fatal --cc --exe main.cpp --build -j 4 --Mdir out --trace -O3 "
        "+1800-2017ext+sv\n"
        "--top-module top -DA -DB -UA --x-initial 0 a.sv\n"
        "-timescale 1ns/1fs -timescale=10ps/1ps --timescale-override /1ns --timing\n");
    EXPECT_THAT(sources.files, ElementsAre(at("a.sv")));
    EXPECT_EQ(sources.top, "top");
    EXPECT_THAT(sources.defines, ElementsAre(Pair("B", "")));
    EXPECT_THAT(sources.options, ElementsAre("--x-initial", "0", "--timescale", "1ns/1ps",
                                             "--timescale", "10ps/1ps"));
    EXPECT_THAT(sources.warnings, ElementsAre(testing::HasSubstr("list.f:3: --timing")));
    EXPECT_THAT([&] { read("-timescale a.sv"); }, Refuses("not a timescale"));
    EXPECT_THAT([&] { read("--top-module"); }, Refuses("needs a value"));
    EXPECT_THAT([&] { read("--no-assert"); }, Refuses("'--no-assert'"));
}

TEST_F(FileList, ExpandsEnvironmentVariables) {
    setenv("CUBENOC_TEST_ROOT", at("sub dir").c_str(), 1);
    EXPECT_THAT(
        read("$CUBENOC_TEST_ROOT/c.sv ${CUBENOC_TEST_ROOT}/../a.sv $(CUBENOC_TEST_ROOT)/../b.v")
            .files,
        ElementsAre(at("sub dir/c.sv"), at("a.sv"), at("b.v")));
}

TEST_F(FileList, RefusesWithTheLineAndTheCause) {
    EXPECT_THAT([&] { read("a.sv\n\ngone.sv"); }, Refuses("list.f:3:", "gone.sv is not a file"));
    EXPECT_THAT([&] { read("+incdir+a.sv"); }, Refuses("list.f:1:", "a.sv is not a folder"));
    EXPECT_THAT([&] { read("\n-CFLAGS -O3"); }, Refuses("list.f:2:", "'-CFLAGS'", "+incdir+"));
    EXPECT_THAT([&] { read("$CUBENOC_UNSET/a.sv"); }, Refuses("'CUBENOC_UNSET' is not set"));
    EXPECT_THAT([&] { read("a.sv -y"); }, Refuses("-y needs a path"));
    EXPECT_THAT([&] { read("\"a.sv\nb.v"); }, Refuses("quote is not closed"));
    EXPECT_THAT([&] { read("/* a.sv"); }, Refuses("comment is not closed"));
    EXPECT_THAT([&] { read("+define+1A"); }, Refuses("'1A'"));
    EXPECT_THAT([&] { read("-GW=a;b"); }, Refuses("parameter W", "a;b"));
    EXPECT_THAT([&] { read("-f gone.f"); }, Refuses("list.f:1:", "gone.f"));
}

TEST_F(FileList, RefusesAListThatIncludesItself) {
    scratch_.write("list.f", "-f list.f");
    EXPECT_THAT([&] { read("-f list.f"); }, Refuses("include itself"));
}

}  // namespace
}  // namespace cubenoc::test
