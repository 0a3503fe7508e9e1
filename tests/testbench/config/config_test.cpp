#include <cubenoc/config.hpp>

#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "testbench/config/json.hpp"
#include "testbench/config/key.hpp"
#include "testbench/config/value.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace cubenoc::test {
namespace {

using testing::ElementsAre;

const Keys kTrialKeys{
    {.name = "trial.count", .fallback = "auto", .low = 1, .high = 1e6, .words = {"auto"}},
    {.name = "trial.share", .type = KeyType::kReal, .fallback = "0.5", .high = 1},
    {.name = "trial.on", .type = KeyType::kBoolean, .fallback = "false"},
    {.name = "trial.mode",
     .type = KeyType::kChoice,
     .fallback = "fast",
     .words = {"fast", "careful"}},
    {.name = "trial.size", .type = KeyType::kSize, .fallback = "1KiB", .high = 0x1p40},
    {.name = "trial.shape", .type = KeyType::kShape, .fallback = "4", .low = 1, .high = 99},
    {.name = "trial.order", .list = true, .fallback = "linear", .words = {"linear"}},
    {.name = "trial.file", .type = KeyType::kPath},
    {.name = "trial.files", .type = KeyType::kPath, .list = true},
    {.name = "trial.notes", .type = KeyType::kText, .list = true},
};

Config with(std::string_view setting) {
    Config config;
    config.set(setting);
    return config;
}

Config from_toml(std::string_view text) {
    Config config;
    config.load_text(text, "dir/my.toml");
    return config;
}

TEST(Config, EveryDefaultIsValidAndEveryKeyIsExplained) {
    for (const Key* key : all_keys()) {
        EXPECT_NO_THROW(parse_value(*key, key->fallback)) << key->name;
        EXPECT_TRUE(key->name.starts_with("trial.") || !key->help.empty()) << key->name;
    }
}

TEST(Config, LaterSettingsWin) {
    Config config = from_toml("[trial]\ncount = 2\nshare = 0.25\n");
    config.load_text("trial.count = 3\ntrial.on = true", "next.toml");
    config.set("trial.on=false");
    EXPECT_EQ(config.integer("trial.count"), 3);
    EXPECT_EQ(config.real("trial.share"), 0.25);
    EXPECT_FALSE(config.boolean("trial.on"));
    EXPECT_EQ(config.text("trial.mode"), "fast");
}

TEST(Config, NumbersMayBeWrittenInAnyUsualWay) {
    for (const char* text : {"1000", "1e3", "1_000", "+1000", " 1000 ", "1000.0", "0x3e8"}) {
        EXPECT_EQ(with(std::string("trial.count=") + text).integer("trial.count"), 1000) << text;
    }
    EXPECT_EQ(with("trial.share=1").real("trial.share"), 1.0);
    EXPECT_EQ(from_toml("trial.share = 1").real("trial.share"), 1.0);
}

TEST(Config, BadNumbersAreRefusedWithTheRange) {
    for (const char* text :
         {"0", "-1", "1000001", "1.5", "", "4 4", "nan", "99999999999999999999"}) {
        EXPECT_THAT([&] { with(std::string("trial.count=") + text); },
                    Refuses("trial.count", text, "1 to 1000000, or auto"));
    }
    EXPECT_THAT([] { with("trial.share=inf"); }, Refuses("0 to 1"));
    EXPECT_THAT([] { with("trial.count=[1,2]"); }, Refuses("trial.count", "one integer"));
}

TEST(Config, SizesTakeBinaryUnitsAndRefuseAmbiguousOnes) {
    for (const char* text :
         {"1572864", "1572864B", "1536KiB", "1536 kib", "1.5MiB", "\"1536KiB\""}) {
        EXPECT_EQ(with(std::string("trial.size=") + text).integer("trial.size"), 1536 * 1024)
            << text;
    }
    for (const char* text : {"64K", "64KB", "1mb", "2G"}) {
        EXPECT_THAT([&] { with(std::string("trial.size=") + text); }, Refuses(text, "ambiguous"));
    }
    for (const char* text : {"1EiB", "99EiB", "KiB", "0.5B", "-4"}) {
        EXPECT_THAT([&] { with(std::string("trial.size=") + text); }, Refuses(text, "0 to 1TiB"));
    }
}

TEST(Config, ShapesAndListsHaveSeveralSpellings) {
    for (const char* text : {"8x4", "8X4", "[8,4]", "[ 8 , 4, ]", "\"8x4\""}) {
        EXPECT_THAT(with(std::string("trial.shape=") + text).integers("trial.shape"),
                    ElementsAre(8, 4));
    }
    EXPECT_THAT(from_toml("trial.shape = [8, 4]").integers("trial.shape"), ElementsAre(8, 4));
    EXPECT_FALSE(with("trial.shape=8").is_list("trial.shape"));
    EXPECT_TRUE(with("trial.shape=[8]").is_list("trial.shape"));
    EXPECT_THAT([] { with("trial.shape=8x"); }, Refuses("trial.shape"));
    EXPECT_THAT([] { with("trial.shape=[]"); }, Refuses("trial.shape", "empty"));

    EXPECT_TRUE(Config().is("trial.order", "linear"));
    EXPECT_THAT(with("trial.order=2,0,1").integers("trial.order"), ElementsAre(2, 0, 1));
    EXPECT_THAT([] { with("trial.order=[1,linear]"); }, Refuses("holds 'linear'"));
    EXPECT_THAT(with("trial.notes=[o'clock, \"a, b\"]").texts("trial.notes"),
                ElementsAre("o'clock", "a, b"));
}

TEST(Config, SlipsAreAnsweredWithTheNearestChoice) {
    EXPECT_THAT([] { with("trial.shaer=1"); }, Refuses("'trial.shaer'", "trial.share"));
    EXPECT_THAT([] { with("vcs=2"); }, Refuses("did you mean router.vcs?"));
    EXPECT_THAT([] { with("trial.mode=carefull"); },
                Refuses("fast, careful", "did you mean careful?"));
    EXPECT_EQ(with("Trial.Mode=CAREFUL").text("trial.mode"), "careful");
}

TEST(Config, FaultsInAFileGiveItsLine) {
    EXPECT_THAT([] { from_toml("[trial]\n\ncuont = 1"); }, Refuses("dir/my.toml:3", "trial.count"));
    EXPECT_THAT([] { from_toml("[trial]\ncount = 0"); }, Refuses("dir/my.toml:2", "trial.count"));
    EXPECT_THAT([] { from_toml("[trial]\nshape = 8x4"); }, Refuses("my.toml:2", "8x4", "quotes"));
    EXPECT_THAT([] { from_toml("[trial]\nmode = \"fa"); }, Refuses("my.toml:2"));
    EXPECT_THAT([] { from_toml("trial.count = 2024-01-01"); }, Refuses("my.toml:1", "date"));
    EXPECT_THAT([] { from_toml("[trial]\non = true\nON = false"); }, Refuses("twice"));
    EXPECT_THAT([] { from_toml("\ntrial.count = 7").refuse("trial.count", "it must be even"); },
                Refuses("dir/my.toml:2: trial.count is 7; it must be even"));
    EXPECT_THAT([] { from_toml("format = 2"); }, Refuses("format", "newer"));
}

TEST(Config, AFileSavedOnWindowsReadsTheSame) {
    EXPECT_EQ(from_toml("\xEF\xBB\xBF[trial]\r\n\r\n  count = 5 \r\n").integer("trial.count"), 5);
    EXPECT_THAT([] { from_toml(std::string_view("\xFF\xFEs\0e\0", 6)); }, Refuses("UTF-16"));
}

TEST(Config, HugeAndOverNestedFilesAreRefused) {
    std::string dotted = "a";
    for (int level = 0; level < 9000; ++level) {
        dotted += ".a";
    }
    EXPECT_THAT([&] { from_toml(dotted + " = 1"); }, Refuses("unknown key"));
    EXPECT_THAT([&] { from_toml("[" + dotted + "." + dotted + "]"); }, Refuses("nested"));
    EXPECT_THAT([] { from_toml("a = " + std::string(100000, '[')); },
                Refuses("my.toml:1", "depth"));
    EXPECT_THAT([] { from_toml(std::string(17 << 20, ' ')); }, Refuses("16 MiB"));
}

TEST(Config, PathsResolveAgainstTheFileThatSetThem) {
    const Config config = from_toml("trial.file = 'a.csv'\ntrial.files = ['/b', '../c']");
    EXPECT_EQ(config.path("trial.file"), "dir/a.csv");
    EXPECT_THAT(config.paths("trial.files"), ElementsAre("/b", "dir/../c"));
    EXPECT_EQ(with("trial.file=a,b.csv").path("trial.file"), "a,b.csv");
    EXPECT_TRUE(Config().path("trial.file").empty());
}

TEST(Config, OnlyWhatWasReadHasAnEffect) {
    const Config config = from_toml("trial.on = true\ntrial.share = 0.1");
    EXPECT_TRUE(config.is_set("trial.on"));
    config.real("trial.share");
    config.resolve("trial.count", "12");
    EXPECT_THAT(config.unused_keys(), ElementsAre("trial.on"));
    EXPECT_EQ(config_json(config), Json::parse(R"({"trial": {"count": 12, "share": 0.1}})"));
}

TEST(Config, ItsDumpReadsBackFromAnyFolder) {
    const Scratch folder;
    const std::filesystem::path input = folder.write("it's \"a\"\\ file", "text");
    Config config = with("trial.shape=8x4");
    config.set("trial.file", std::filesystem::relative(input).string());
    config.set("trial.share=1e-7");
    config.real("trial.share");
    config.integers("trial.shape");
    config.read_input(config.path("trial.file"));
    EXPECT_EQ(inputs_json(config),
              Json({{std::filesystem::canonical(input), content_hash("text")}}));

    const Config again = from_toml(config.to_toml());
    EXPECT_EQ(again.real("trial.share"), 1e-7);
    EXPECT_THAT(again.integers("trial.shape"), ElementsAre(8, 4));
    EXPECT_EQ(again.read_input(again.path("trial.file")), "text");
}

TEST(StoredJson, NewerDeepOrBrokenFilesAreRefused) {
    EXPECT_THAT([] { parse_stored(R"({"format": 2})", "r.json"); }, Refuses("r.json", "newer"));
    EXPECT_THAT([] { parse_stored("{\n\"format\":", "r.json"); }, Refuses("r.json", "line 2"));
    EXPECT_THAT([] { parse_stored(std::string(100000, '['), "r.json"); }, Refuses("nested"));
}

}  // namespace
}  // namespace cubenoc::test
