#include "tests/browser/browser.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sstream>

#include "traffic/formats/csv.hpp"

namespace cubenoc::test {
namespace {

Words chromium_words(const std::filesystem::path& profile, const std::filesystem::path& page) {
    Words command = words(
        "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
        "--disable-background-networking --disable-component-update --dump-dom "
        "--allow-file-access-from-files --enable-logging=stderr --window-size=1400,900",
        {"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile.string(),
         "file://" + page.string()});
    if (geteuid() == 0) {
        command.emplace_back("--no-sandbox");
    }
    return command;
}

/// Anything that a page prints to the console is an error of its script, or something that its
/// security policy had to block. The frames without script say that they are.
void add_console_faults(const std::string& log, Json& report) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        for (const auto& page : report.items()) {
            if (line.find("source: file://") != std::string::npos &&
                line.find("/" + page.key() + " (") != std::string::npos &&
                line.find("frame is sandboxed") == std::string::npos) {
                page.value()["faults"].push_back({{"check", "console"}, {"detail", line}});
            }
        }
    }
}

}  // namespace

Page BrowserTest::page_of(const std::string& name, const std::string& command, int status) const {
    result(command + " --out " + name, status);
    return {name + "/report.html", exists(name + "/links.csv") ? Words{name} : Words{}};
}

std::vector<std::map<std::string, std::string>> BrowserTest::rows(const std::string& file) const {
    const std::string text = folder.read(file);
    std::string header = text.substr(0, text.find('\n'));
    std::ranges::replace(header, ',', ' ');
    const Words columns = words(header);
    std::vector<std::map<std::string, std::string>> all;
    read_csv(text, file, {.required = columns}, [&](const CsvRow& row) {
        auto& cells = all.emplace_back();
        for (const std::string& column : columns) {
            cells[column] = row.text(column);
        }
    });
    return all;
}

Json BrowserTest::inspect(const std::vector<Page>& pages) const {
    Json jobs = Json::array();
    std::string frames;
    for (const Page& page : pages) {
        Json drawings = Json::array();
        for (const std::string& run : page.drawn) {
            Json& links = drawings.emplace_back(Json::array());
            for (const auto& row : rows(run + "/links.csv")) {
                links.push_back({{"from", std::stoi(row.at("from"))},
                                 {"to", std::stoi(row.at("to"))},
                                 {"port", std::stoi(row.at("port"))},
                                 {"utilisation", std::stod(row.at("utilisation"))}});
            }
        }
        jobs.push_back({{"file", page.file}, {"drawings", drawings}});
        // Hidden, so that the browser lays out only the page that is being checked.
        frames += fmt::format(R"(<iframe hidden src="{0}"></iframe>)"
                              R"(<iframe hidden src="{0}" sandbox="allow-same-origin"></iframe>)",
                              page.file);
    }
    std::string scripts;
    for (const char* name : {"text_checks", "drawing_checks", "control_checks", "harness"}) {
        scripts += fmt::format(R"(<script src="file://{}/tests/browser/{}.js"></script>)",
                               CUBENOC_SOURCE_DIR, name);
    }
    const auto harness = folder.write(
        "harness.html",
        fmt::format(R"(<!DOCTYPE html><script type="application/json" id="jobs">{}</script>{}{})",
                    jobs.dump(), frames, scripts));
    const Scratch profile;
    const Ending browser = finish(start(chromium_words(profile.path(), harness)));
    const std::size_t first = browser.out.find("<xmp>");
    if (first == std::string::npos) {
        throw std::runtime_error("the checks did not finish:\n" + browser.err);
    }
    Json report =
        Json::parse(browser.out.substr(first + 5, browser.out.rfind("</xmp>") - first - 5));
    add_console_faults(browser.err, report);
    return report;
}

Json BrowserTest::expect_sound(const std::vector<Page>& pages) const {
    Json report = inspect(pages);
    for (const Page& page : pages) {
        const Json& checked = report.at(page.file);
        EXPECT_TRUE(checked["faults"].empty()) << page.file << ": " << checked["faults"].dump(1);
        EXPECT_GT(checked["seen"]["texts"], 0) << page.file;
    }
    return report;
}

}  // namespace cubenoc::test
