// The manual's commands run, and its generated pages are current.
#include <sstream>

#include "io/files.hpp"
#include "tests/e2e/program.hpp"

namespace cubenoc::test {
namespace {

const std::filesystem::path kSource = CUBENOC_SOURCE_DIR;

/// The lines that start with `cubenoc ` in the ```sh blocks, with their continuations.
Words commands_in(const std::string& page) {
    std::istringstream lines(read_file(kSource / page));
    Words commands;
    bool in_block = false;
    bool continued = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            in_block = line == "```sh";
        } else if (continued) {
            commands.back() += "\n" + line;
        } else if (in_block && line.starts_with("cubenoc ")) {
            commands.push_back(line);
        } else {
            continue;
        }
        continued = line.ends_with('\\');
    }
    return commands;
}

Words pages_with_commands() {
    Words pages{"README.md"};
    for (const auto& entry : std::filesystem::directory_iterator(kSource / "docs")) {
        pages.push_back("docs" / entry.path().filename());
    }
    std::erase_if(pages, [](const std::string& page) {
        return !page.ends_with(".md") || !std::filesystem::exists(kSource / page) ||
               commands_in(page).empty();
    });
    std::ranges::sort(pages);
    return pages;
}

using Manual = ProgramTest;

/// The pages are dealt out among several tests, which can run side by side.
constexpr std::size_t kParts = 6;
class ManualPart : public ProgramTest, public testing::WithParamInterface<std::size_t> {};

TEST_P(ManualPart, HasOnlyCommandsThatRun) {
    const Words pages = pages_with_commands();
    ASSERT_THAT(pages, testing::Contains("docs/tutorial.md"));
    for (std::size_t place = GetParam(); place < pages.size(); place += kParts) {
        const std::string& page = pages[place];
        // A page's commands may build on each other, but not on another page's.
        const Scratch own;
        std::filesystem::copy(kSource / "examples", own.path() / "examples",
                              std::filesystem::copy_options::recursive);
        for (const std::string& command : commands_in(page)) {
            const Ending run = finish(start(
                {"bash", "-o", "pipefail", "-c", "PATH=$0:$PATH; " + command, CUBENOC_BINARY_DIR},
                [&own] { std::filesystem::current_path(own.path()); }));
            EXPECT_EQ(run.status, 0) << page << ": " << command << "\n" << run.err;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Each, ManualPart, testing::Range<std::size_t>(0, kParts));

TEST_F(Manual, TheKeysPageIsCurrent) {
    const std::string page = read_file(kSource / "docs/keys.md");
    const Ending script =
        finish(start({kSource / "scripts/pages/keys", kProgram, folder.write("keys.md", page)}));
    ASSERT_EQ(script.status, 0) << script.err;
    EXPECT_EQ(folder.read("keys.md"), page) << "run scripts/pages/keys";
}

}  // namespace
}  // namespace cubenoc::test
