// Each check of a page catches a fault that is planted in a sound page.
#include <fmt/format.h>

#include "tests/browser/browser.hpp"

namespace cubenoc::test {
namespace {

struct Fault {
    std::string check;
    /// The only views in which the check may complain have this in their names.
    std::string view;
    /// It goes at the end of the page.
    std::string markup;
};

std::string styled(const std::string& css) { return "<style>" + css + "</style>"; }

/// `links` are the drawing's links, and `routers` its routers.
std::string scripted(const std::string& code) {
    return "<script>const links = document.querySelectorAll('.link');"
           "const routers = document.querySelectorAll('[data-router]');" +
           code + "</script>";
}

/// The page's own listeners no longer get that event from those elements.
std::string deafened(const std::string& event, const std::string& selector) {
    return scripted(fmt::format(
        "addEventListener('{}', (e) => e.target.matches('{}') && e.stopPropagation(), true)", event,
        selector));
}

using PlantedFaults = BrowserTest;

TEST_F(PlantedFaults, AreEachCaughtByTheirCheck) {
    const std::vector<Fault> faults{
        {"size", "390", styled("@media (max-width:400px){.chart svg{transform:scale(.8)}}")},
        {"contrast", "dark", styled("@media (prefers-color-scheme:dark){svg .name{fill:#444}}")},
        {"theme", "dark", styled("body{background:#fff}")},
        {"overlap", "", styled(".chart text{letter-spacing:60px}")},
        {"cut off", "", styled(".frame>svg{overflow:hidden}")},
        {"sideways", "390", styled("h1{width:500px}")},
        {"console", "", scripted("absent()")},
        {"console", "", R"(<img src="absent.png">)"},
        {"link missing", "", scripted("links[0].remove()")},
        {"link invented", "", scripted("links[0].dataset.link = '0:9'")},
        {"link hidden", "", scripted("links[1].setAttribute('d', links[0].getAttribute('d'))")},
        {"link ends", "",
         scripted("const [a, b] = document.querySelectorAll('[data-link^=\"0:\"]');"
                  "[a.dataset.link, b.dataset.link] = [b.dataset.link, a.dataset.link]")},
        {"link through a router", "",
         scripted("for (const c of ['cx', 'cy']) routers[5].setAttribute(c, "
                  "0.7 * routers[0].getAttribute(c) + 0.3 * routers[1].getAttribute(c))")},
        {"link colour", "", scripted("links[0].style.fill = 'var(--u100)'")},
        {"zoom", "", deafened("click", ".controls button")},
        {"slider", "", deafened("input", "input")},
        {"sorting", "", deafened("click", "th")},
        {"copying", "", deafened("click", "pre button")},
        {"without script", "", scripted("document.querySelector('h2').append(' and more')")}};
    std::vector<Page> pages{
        page_of("run", "run topology.file=examples/graphs/chiplets.csv traffic.bytes=256")};
    for (const Fault& fault : faults) {
        pages.push_back({fmt::format("fault{}.html", pages.size()), {"run"}});
        folder.write(pages.back().file, folder.read("run/report.html") + fault.markup);
    }
    const Json report = inspect(pages);
    EXPECT_EQ(report["run/report.html"]["faults"], Json::array());
    for (std::size_t at = 0; at < faults.size(); ++at) {
        Words views;
        for (const Json& found : report[pages[at + 1].file]["faults"]) {
            if (found["check"] == faults[at].check) {
                views.push_back(found.value("view", ""));
            }
        }
        EXPECT_THAT(views, testing::AllOf(testing::Not(testing::IsEmpty()),
                                          testing::Each(testing::HasSubstr(faults[at].view))))
            << faults[at].markup;
    }
}

}  // namespace
}  // namespace cubenoc::test
