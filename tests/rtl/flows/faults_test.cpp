// The proofs, and bugs planted in copies of the RTL.
#include <fmt/format.h>

#include "io/files.hpp"
#include "rtl/tools/process.hpp"
#include "rtl/tools/shipped.hpp"
#include "tests/rtl/flows/rings.hpp"

namespace cubenoc::test {
namespace {

struct Proof {
    const char* module = nullptr;
    const char* parameter = nullptr;
};

void PrintTo(const Proof& proof, std::ostream* stream) {
    *stream << proof.module << ' ' << proof.parameter;
}

/// Over the files sv/*.sv in `folder`.
ToolRun prove(const Proof& proof, const std::vector<std::string>& files,
              const std::filesystem::path& folder) {
    unpack("proofs", folder);
    return run_tool(kYosys,
                    {"-q", "-p",
                     fmt::format("read_verilog -sv -formal -defer {0} proofs/cubenoc_{1}_proof.sv; "
                                 "chparam -set {2} $abstract\\cubenoc_{1}_proof; "
                                 "hierarchy -check -top cubenoc_{1}_proof; script proofs/prove.ys",
                                 fmt::join(files, " "), proof.module, proof.parameter)},
                    folder);
}

using Proofs = testing::TestWithParam<Proof>;

TEST_P(Proofs, HoldByInduction) {
    const Scratch copy;
    const ToolRun run = prove(GetParam(), unpack("sv", copy.path()), copy.path());
    EXPECT_TRUE(run.succeeded) << run.output;
}

INSTANTIATE_TEST_SUITE_P(Each, Proofs,
                         testing::Values(Proof{"arbiter", "ARBITER 0"},
                                         Proof{"arbiter", "ARBITER 1"},
                                         Proof{"fifo", "LATE_READ 0"}, Proof{"fifo", "LATE_READ 1"},
                                         Proof{"router", "STAGES 1"}, Proof{"router", "STAGES 2"},
                                         Proof{"router", "STAGES 3"}, Proof{"tree_fork", "PORTS 5"},
                                         Proof{"tree_join", "OPERATION 1"},
                                         Proof{"tree_join", "OPERATION 2"},
                                         Proof{"tree_join", "OPERATION 3"}));

struct Bug {
    const char* name;
    const char* file;
    const char* right;
    const char* wrong;
    /// How the run ends in lockstep, and with only the assertions and the protocol checker.
    const char* in_lockstep;
    const char* alone;
    /// The one that covers it, if any.
    Proof proof;
    std::string workload = kOverload;
};

const std::string kOnTrees =
    " router.trees=2 run.sink_stall=0.3 workload.a.algorithm=in_network workload.a.bytes=400 "
    "workload.b.algorithm=in_network workload.b.collective=allgather workload.b.bytes=400 "
    "workload.c.load=0.5 ";

void PrintTo(const Bug& bug, std::ostream* stream) { *stream << bug.name; }

const std::vector<Bug> kBugs{
    {"LostCredit",
     "sv/cubenoc_input_port.sv",
     ".valid_i(switch_grant_i)",
     ".valid_i(switch_grant_i && !winner_tail_o)",
     "credit_valid_o",
     "a credit is missing",
     {"router", "STAGES 3"}},
    {"StuckArbiterPointer",
     "sv/cubenoc_round_robin_arbiter.sv",
     "else if (advance_i)",
     "else if (advance_i && favoured_q == '0)",
     "in the RTL and",
     nullptr,
     {"arbiter", "ARBITER 0"}},
    {"FlippedPayloadBit",
     "sv/cubenoc_fifo.sv",
     "(push_data_i),",
     "(push_data_i ^ DATA_BITS'(write_slot_q[push_queue_i] == 1)),",
     "flit_payload_o",
     "leaves with payload",
     {"fifo", "LATE_READ 1"}},
    {"WrongDatelineClass",
     "sv/cubenoc_cube_routing.sv",
     "? dateline_i : behind;",
     "? dateline_i : 1'b0;",
     "flit_vc_o",
     nullptr,
     {}},
    {"EarlyVcRelease",
     "sv/cubenoc_output_port.sv",
     "send_i && send_tail_i ?",
     "send_i ?",
     "sends_on_a_held_vc",
     "sends_on_a_held_vc",
     {"router", "STAGES 3"}},
    {"ForkForgetsABranch",
     "sv/cubenoc_tree_fork.sv",
     "served_q | serve_i;",
     "serve_i;",
     "in the RTL and",
     "(rule 7)",
     {"tree_fork", "PORTS 5"},
     kOnTrees},
    {"ForkPopsEarly",
     "sv/cubenoc_tree_fork.sv",
     "(wanted_o & ~serve_i) == '0",
     "serve_i != '0",
     "in the RTL and",
     "(rule ",
     {"tree_fork", "PORTS 5"},
     kOnTrees},
    {"JoinLeavesAChildsFlit",
     "sv/cubenoc_tree_join.sv",
     "fires ? children_i : '0",
     "fires ? children_i & (children_i - 1'b1) : '0",
     "in the RTL and",
     "(rule 8)",
     {"tree_join", "OPERATION 1"},
     kOnTrees},
    {"JoinDropsAnOperand",
     "sv/cubenoc_tree_join.sv",
     ".present_i  (children_i)",
     ".present_i  (children_i & ~PORTS'(2))",
     "flit_payload_o",
     "(rule 8)",
     {"tree_join", "OPERATION 1"},
     kOnTrees},
};

class PlantedBug : public ProgramTest, public testing::WithParamInterface<Bug> {};

TEST_P(PlantedBug, IsCaughtInSimulationAndByItsProof) {
    const Bug& bug = GetParam();
    const std::vector<std::string> files = unpack("sv", folder.path());
    std::string text = folder.read(bug.file);
    folder.write(bug.file, text.replace(text.find(bug.right), std::strlen(bug.right), bug.wrong));

    const std::string run = "run" + kRing + bug.workload + "cosim.sources=" + bug.file;
    const Json compared = result(run + " cosim.lockstep=true", 1);
    EXPECT_THAT(compared["error"]["message"], testing::HasSubstr(bug.in_lockstep));
    EXPECT_EQ(compared["status"],
              compared["cosim"]["mismatch"].is_null() ? "assertion" : "mismatch");
    if (bug.alone != nullptr) {
        EXPECT_THAT(result(run, 1)["error"]["message"], testing::HasSubstr(bug.alone));
    }
    if (bug.proof.module != nullptr) {
        EXPECT_THAT(prove(bug.proof, files, folder.path()).output,
                    testing::HasSubstr("proof did fail"));
    }
}

INSTANTIATE_TEST_SUITE_P(Each, PlantedBug, testing::ValuesIn(kBugs));

}  // namespace
}  // namespace cubenoc::test
