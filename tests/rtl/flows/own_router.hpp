// The example router in the smallest network, with lines that a test adds to it.
#pragma once

#include "tests/rtl/flows/rings.hpp"

namespace cubenoc::test {

inline const std::string kOwnRouterFile = "examples/own_router/priority_router.sv";
inline const std::string kOwnPair =
    " topology.kind=mesh topology.k=2 topology.n=1 router.vcs=1 router.buffer_flits=2 "
    "link.flit_bytes=4 ";
inline const std::string kOwnNetwork =
    kOwnPair + "cosim.sources=examples/own_router/router.f cosim.top=priority_router ";
inline const std::string kOwnRun = "run" + kOwnNetwork + "traffic.bytes=64 ";

inline const std::string kFatalOnAFlit =
    R"(always @(posedge clk_i) if (rst_ni && flit_valid_i != 0) $fatal(1, "edited");)";
inline const std::string kErrorInAFinalBlock =
    R"(final if (address_i == 0) $error("left over"); else $display("all gone");)";

class OwnRouterTest : public ProgramTest {
protected:
    /// They take the place of those that were added before.
    void add_lines(const std::string& lines) const {
        std::string text = shipped_;
        folder.write(kOwnRouterFile, text.insert(text.rfind("endmodule"), lines + '\n'));
    }

    std::string failure(const std::string& arguments, int status) const {
        const Json failed = result(arguments, status);
        return failed.contains("error") ? failed["error"]["message"].get<std::string>() : "";
    }

private:
    std::string shipped_ = folder.read(kOwnRouterFile);
};

}  // namespace cubenoc::test
