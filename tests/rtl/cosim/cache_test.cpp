#include "rtl/tools/cache.hpp"

#include <gmock/gmock.h>

#include "io/files.hpp"
#include "tests/support/scratch.hpp"

namespace cubenoc::test {
namespace {

class Cache : public testing::Test {
protected:
    Cache() { setenv("CUBENOC_CACHE", scratch_.path().c_str(), 1); }

    std::filesystem::path entry(const std::string& name = "one") {
        return cached({"test", {name}}, "Testing", [&](const std::filesystem::path& draft) {
            ++made_;
            std::filesystem::create_directory(draft / "below");
            write_file(draft / "below/figure", "1234");
        });
    }

    Scratch scratch_;
    unsigned made_ = 0;
};

TEST_F(Cache, MakesAnEntryAgainOnlyAfterDamage) {
    const std::filesystem::path folder = entry();
    const std::filesystem::path figure = folder / "below/figure";
    const std::vector<std::function<void()>> damages{
        [&] { write_file(figure, "12"); }, [&] { write_file(figure, "1235"); },
        [&] { std::filesystem::remove(figure); },
        [&] { std::filesystem::remove(folder / "seal.txt"); },
        [&] {
            std::filesystem::remove_all(folder);
            write_file(folder, "");
        }};
    for (const auto& damage : damages) {
        made_ = 0;
        damage();
        EXPECT_EQ(read_file(entry() / "below/figure"), "1234");
        entry();
        EXPECT_EQ(made_, 1);
    }
}

TEST_F(Cache, LeavesALivingDraftAndAStrangersFolderAlone) {
    std::filesystem::create_directory(scratch_.path() / "thesis.draft");
    cached({"test", {"outer"}}, "Testing", [&](const std::filesystem::path& draft) {
        entry("inner");
        EXPECT_TRUE(std::filesystem::exists(draft));
    });
    EXPECT_TRUE(std::filesystem::exists(scratch_.path() / "thesis.draft"));
}

}  // namespace
}  // namespace cubenoc::test
