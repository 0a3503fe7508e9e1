// Tree slots in the RTL.
#include <cstring>

#include "tests/rtl/flows/own_router.hpp"
#include "tests/rtl/flows/rings.hpp"
#include "tests/rtl/flows/simulators.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;
using TreesInRtl = OwnRouterTest;

const std::string kSmallRouters =
    " link.flit_bytes=4 router.buffer_flits=2 router.vcs=2 router.trees=2 ";
const std::string kTwoTrees =
    " workload.a.algorithm=in_network workload.a.bytes=600 workload.b.algorithm=in_network "
    "workload.b.collective=allgather workload.b.bytes=600 ";

TEST_F(TreesInRtl, GiveTheModelsDigestMixedAndWhole) {
    for (const std::string network :
         {"topology.kind=mesh topology.k=3 topology.disabled_routers=8 topology.dies=3 "
          "die_link.latency_cycles=5 die_link.cycles_per_flit=2 router.reduce_cycles=3",
          "topology.k=[3] node.cores=2 node.shared=true link.duplex=half router.stages=1 "
          "workload.c.vnet=1 vnet.1.priority=1"}) {
        const std::string run =
            "run run.sink_stall=0.3 workload.c.load=0.15 " + network + kSmallRouters + kTwoTrees;
        const Json model = result(run);
        for (const std::string way :
             {"run.structural=true", "cosim.rtl=[0,2]", "cosim.rtl=network"}) {
            EXPECT_EQ(outcome(result(run + way)), outcome(model)) << network << way;
        }
    }
}

TEST_F(TreesInRtl, PassTheExportedTestbenchWhichCatchesAWrongAdder) {
    for (const std::string network :
         {"topology.k=[3] node.cores=2 node.shared=true router.stages=1",
          "topology.kind=mesh topology.k=2 node.ports=2 router.reduce_cycles=2"}) {
        const Json exported =
            result("export --out network --overwrite " + network + kSmallRouters + kTwoTrees);
        EXPECT_EQ(exported["trees"].size(), 2);
        EXPECT_THAT(icarus_output(folder.path() / "network"), testing::StartsWith("PASS"))
            << network;
    }
    constexpr const char* kFile = "network/sv/cubenoc_tree_adder.sv";
    constexpr const char* kSigned = "$signed(a) < $signed(b)";
    std::string text = folder.read(kFile);
    folder.write(kFile, text.replace(text.find(kSigned), std::strlen(kSigned), "a < b"));
    EXPECT_THAT(icarus_output(folder.path() / "network"), HasSubstr("FAIL: the flits from trees"));
}

TEST_F(TreesInRtl, AreRefusedWithARouterThatHasNoSlots) {
    EXPECT_THAT(failure("check" + kOwnNetwork + "router.trees=1", 2),
                HasSubstr("no parameter TREES"));
}

}  // namespace
}  // namespace cubenoc::test
