// Virtual networks on which an interface hands over one packet at a time.
#include "tests/hw/network/bench.hpp"

namespace cubenoc::test {
namespace {

/// Counts the flits that reach a core within another packet of their virtual network.
class Interruptions final : public Observer {
public:
    void on_flit(const Arrival& arrival) override {
        const Header& header = arrival.header;
        std::optional<std::uint32_t>& open = open_[{arrival.core, header.vnet}];
        count.at(header.vnet) += open && *open != header.message ? 1 : 0;
        open = header.tail ? std::nullopt : std::optional(header.message);
    }

    std::array<unsigned, 2> count{};

private:
    std::map<std::pair<CoreId, unsigned>, std::optional<std::uint32_t>> open_;
};

TEST(WholePackets, NeverInterleaveAndNeverDeadlock) {
    for (const bool shared : {false, true}) {
        const Design design = design_of(
            torus({4, 3}), {.vnets = 2, .buffer_flits = 2, .vnet = {{{}, {.whole_packets = true}}}},
            {.cores = 2, .shared = shared});
        Fabric fabric(design);
        const Log log(fabric);
        Interruptions interruptions;
        fabric.attach(interruptions);
        fabric.stall_sinks(random_stalls(30));
        for (const Message& message : random_messages(design, 2000, 5)) {
            fabric.send(message);
        }
        drain(fabric);
        EXPECT_EQ(log.latency.size(), 2000);
        EXPECT_EQ(log.faults, 0);
        EXPECT_GT(interruptions.count[0], 0);
        EXPECT_EQ(interruptions.count[1], 0);
    }
}

}  // namespace
}  // namespace cubenoc::test
