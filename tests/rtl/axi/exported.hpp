// An export in the test's folder `network`, and the tools that take it.
#pragma once

#include "tests/e2e/program.hpp"
#include "tests/rtl/flows/simulators.hpp"

namespace cubenoc::test {

inline const std::string kRowOfThree = " topology.kind=mesh topology.k=3x1 router.vcs=2 ";

class ExportedTest : public ProgramTest {
protected:
    Json export_to(const std::string& name, const std::string& settings) const {
        return result("export " + settings + " --overwrite --out " + name);
    }

    /// Replaces the first `right` in a file of the export.
    void plant(const std::string& file, const std::string& right, const std::string& wrong) const {
        std::string text = folder.read("network/" + file);
        const std::size_t at = text.find(right);
        ASSERT_NE(at, std::string::npos) << file << " has no " << right;
        folder.write("network/" + file, text.replace(at, right.size(), wrong));
    }

    std::string expect_success(const Tool& tool, const Words& arguments) const {
        const ToolRun run = run_tool(tool, arguments, folder.path() / "network");
        EXPECT_TRUE(run.succeeded) << tool.program << ": " << run.output;
        return run.output;
    }

    /// Runs Yosys commands on the elaborated network.
    void expect_of_yosys(const std::string& commands) const {
        std::string files = folder.read("network/network.f");
        std::ranges::replace(files, '\n', ' ');
        expect_success(kYosys, {"-q", "-p",
                                "read_verilog -sv -defer " + files +
                                    "; hierarchy -check -top cubenoc_network; " + commands});
    }

    std::string icarus() const { return icarus_output(folder.path() / "network"); }
};

}  // namespace cubenoc::test
