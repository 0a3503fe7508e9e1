// The inputs in tests/fuzz/inputs/READER: `seed*`, from which scripts/fuzz starts, and those on
// which a reader once failed.
#include <gtest/gtest.h>

#include "io/files.hpp"
#include "tests/fuzz/readers.hpp"

namespace cubenoc::test {
namespace {

TEST(FuzzInputs, SeedsAreAcceptedAndNoInputEndsInAnythingButARefusal) {
    const std::filesystem::path inputs = CUBENOC_SOURCE_DIR "/tests/fuzz/inputs";
    for (const auto& [name, reader] : readers()) {
        for (const auto& file : std::filesystem::directory_iterator(inputs / name)) {
            SCOPED_TRACE(file.path());
            const std::string text = read_file(file.path());
            if (file.path().filename().string().starts_with("seed")) {
                EXPECT_NO_THROW(reader(text));
            } else {
                EXPECT_NO_THROW(accepts(reader, text));
            }
        }
    }
}

}  // namespace
}  // namespace cubenoc::test
