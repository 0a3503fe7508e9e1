// Pages in Chromium. One start of the browser checks many pages, each in a frame that is 1366 and
// then 390 pixels wide, light and then dark. harness.js lists the checks.
#pragma once

#include "tests/e2e/program.hpp"

namespace cubenoc::test {

struct Page {
    std::string file;
    /// For each of its drawings, the folder whose links.csv it must show.
    Words drawn;
};

class BrowserTest : public ProgramTest {
protected:
    /// Runs the command with `--out name`. A run's page must draw its own links.
    Page page_of(const std::string& name, const std::string& command, int status = 0) const;

    /// For each page's file: `faults`, a list of {check, view, detail}; and `seen`, what was
    /// checked.
    Json inspect(const std::vector<Page>& pages) const;
    /// The same, and expects no faults.
    Json expect_sound(const std::vector<Page>& pages) const;

    /// The rows of a table, by column.
    std::vector<std::map<std::string, std::string>> rows(const std::string& file) const;
};

}  // namespace cubenoc::test
