#include "testbench/cli/junit.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <algorithm>
#include <sstream>

#include "hw/base/require.hpp"
#include "io/files.hpp"

namespace cubenoc {
namespace {

/// XML can hold neither bytes that are not UTF-8 nor most control characters.
std::string xml_text(const std::string& text) {
    std::string clean = Json::parse(json_text(text));
    std::ranges::replace_if(
        clean, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
    return clean;
}

class JunitSuite {
public:
    explicit JunitSuite(const std::string& kind)
        : name_("cubenoc." + kind),
          suite_(document_.append_child("testsuites").append_child("testsuite")) {
        suite_.append_attribute("name") = name_.c_str();
    }

    /// An unmet expectation fails its own case, and not that of the checks.
    void add(const std::string& name, const Json& result) {
        const Status status = status_of(result);
        pugi::xml_node checks = add_case(name);
        if (exit_status(status) != 0 && status != Status::kUnmet) {
            const Json* const message = find_field(result, "error.message");
            const std::string repeat = result.value("repeat", "");
            add_fault(checks, exit_status(status) == 1 ? "failure" : "error", status,
                      message == nullptr ? "" : message->get<std::string>(),
                      repeat.empty() ? "" : "\nTo repeat it with a waveform:\n" + repeat);
        }
        add_expectations(name, result);
    }

    void add_expectations(const std::string& name, const Json& result) {
        for (const Json& expectation : result.value("expectations", Json::array())) {
            const std::string text = expectation["expect"];
            const pugi::xml_node test = add_case(name + ": " + text);
            if (expectation["met"] != true) {
                add_fault(
                    test, "failure", Status::kUnmet,
                    fmt::format("expected {}, but it is {}", text, expectation["actual"].dump()));
            }
        }
    }

    void skip(const std::string& name, const std::string& why) {
        add_case(name).append_child("skipped").append_attribute("message") = xml_text(why).c_str();
    }

    std::string text() {
        for (const auto& [attribute, nodes] : {std::pair("tests", "testcase"),
                                               {"failures", "testcase/failure"},
                                               {"errors", "testcase/error"},
                                               {"skipped", "testcase/skipped"}}) {
            suite_.append_attribute(attribute) = suite_.select_nodes(nodes).size();
        }
        std::ostringstream stream;
        document_.save(stream, "  ");
        return stream.str();
    }

private:
    pugi::xml_node add_case(const std::string& name) {
        pugi::xml_node test = suite_.append_child("testcase");
        test.append_attribute("classname") = name_.c_str();
        test.append_attribute("name") = xml_text(name).c_str();
        return test;
    }

    static void add_fault(pugi::xml_node test, const char* element, Status status,
                          const std::string& message, const std::string& more = "") {
        pugi::xml_node fault = test.append_child(element);
        fault.append_attribute("type") = std::string(status_name(status)).c_str();
        fault.append_attribute("message") = xml_text(message.substr(0, message.find('\n'))).c_str();
        fault.text() = xml_text(message + more).c_str();
    }

    std::string name_;
    pugi::xml_document document_;
    pugi::xml_node suite_;
};

std::string seeded_name(const std::string& name, const Json& run) {
    return fmt::format("{}{}seed {}", name, name.empty() ? "" : ", ", run["seed"].dump());
}

void add_points(JunitSuite& suite, const Json& sweep) {
    for (const Json& point : sweep["points"]) {
        const std::string name =
            seeded_name(sweep["groups"][point["group"].get<std::size_t>()]["label"], point);
        // With --skip-invalid, the sweep does not fail for these.
        if (status_of(point) == Status::kInvalid && exit_status(status_of(sweep)) < 2) {
            suite.skip(name, point["error"]["message"]);
        } else {
            suite.add(name, point);
        }
    }
}

}  // namespace

void require_junit_file(const std::filesystem::path& file, const std::filesystem::path& out) {
    namespace fs = std::filesystem;
    const fs::path folder = fs::weakly_canonical(fs::current_path() / file).parent_path();
    const bool in_out =
        !out.empty() && folder == fs::weakly_canonical(fs::absolute(out) / "x").parent_path();
    if (file.empty() || fs::is_directory(file) || (!in_out && !fs::is_directory(folder))) {
        refuse("--junit is '{}'; it must name a file in a folder that exists", file.string());
    }
    if (fs::exists(file) &&
        (!fs::is_regular_file(file) ||
         (!fs::is_empty(file) && read_file(file).find("<testsuite") == std::string::npos))) {
        refuse("{} is no JUnit report, and --junit would replace it", file.string());
    }
}

void write_junit(const std::filesystem::path& file, const Json& result) {
    JunitSuite suite(result["kind"]);
    if (result["kind"] == "sweep" && result.contains("points")) {
        add_points(suite, result);
    } else if (result.contains("runs")) {
        for (const Json& run : result["runs"]) {
            suite.add(seeded_name(run["case"], run), run);
        }
        for (const auto& skipped : result["skipped"].items()) {
            suite.skip(skipped.key(), skipped.value());
        }
        suite.add_expectations("all runs", result);
        if (status_of(result) == Status::kInvalid) {
            suite.add("all runs", result);
        }
    } else {
        suite.add("checks", result);
    }
    // A refusal may have come before --out was made.
    std::filesystem::create_directories(std::filesystem::absolute(file).parent_path());
    write_file(file, suite.text());
}

}  // namespace cubenoc
