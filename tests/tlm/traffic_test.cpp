// Many transactions at once: their data, their order and their flow control.
#include "hw/kernel/datapath.hpp"
#include "tests/tlm/platform.hpp"

namespace cubenoc::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Tlm, BothTimings,
                         testing::Values(Timing::cycle_accurate, Timing::loosely_timed),
                         [](const auto& test) { return test.index == 0 ? "Accurate" : "Loose"; });

/// Each master keeps to its own slice of every memory, so its program order alone decides what it
/// reads. The reference is applied in that order, as each access is issued.
class RandomAccesses {
public:
    explicit RandomAccesses(Platform& platform, unsigned count, unsigned blocking_percent)
        : platform_(platform), flat_(platform.noc.cores() * kRegionBytes) {
        for (unsigned core = 0; core < platform.noc.cores(); ++core) {
            platform.masters[core].script = [=, this] {
                Random random(1, core);
                for (unsigned i = 0; i < count; ++i) {
                    Access& next = draw(core, random);
                    const sc_core::sc_time delay = ns(random.below(30) / 10.0);
                    if (random.below(100) < blocking_percent) {
                        platform_.masters[core].block(next, delay);
                    } else {
                        platform_.masters[core].post(next, delay);
                    }
                }
            };
        }
    }

    /// The accesses with a wrong status, address or data, and the memories with wrong contents.
    unsigned wrong() const {
        unsigned count = 0;
        for (const auto& [access, address, data] : expected_) {
            const bool right = access->is_response_ok() && access->get_address() == address &&
                               access->data == data;
            count += right ? 0 : 1;
        }
        for (unsigned core = 0; core < platform_.noc.cores(); ++core) {
            const std::vector<unsigned char>& bytes = platform_.memories[core].bytes;
            count += std::equal(bytes.begin(), bytes.end(), &flat_[core * kRegionBytes]) ? 0 : 1;
        }
        return count;
    }
    std::size_t issued() const { return expected_.size(); }

private:
    static constexpr unsigned kSliceBytes = 4200;

    Access& draw(unsigned core, Random& random) {
        const unsigned bytes = 1 + random.below(1U << random.below(13));
        const unsigned length = random.below(50) == 0 ? 4096 : bytes;
        const unsigned target =
            random.below(2) == 0 ? core / 2 : random.below(platform_.noc.cores());
        const std::uint64_t address = address_of(target, core * kSliceBytes + random.below(100));
        Access& next = platform_.masters[core].make(
            random.below(2) == 0 ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND, address, length);
        std::ranges::generate(next.data, [&] { return random.below(256); });
        if (random.below(4) == 0) {
            next.enables.resize(1 + random.below(length));
            std::ranges::generate(next.enables, [&] { return TLM_BYTE_ENABLED * random.below(2); });
            next.set_byte_enable_ptr(next.enables.data());
            next.set_byte_enable_length(next.enables.size());
        }
        if (random.below(6) == 0) {
            next.set_streaming_width(1 + random.below(length));
        }
        std::vector<unsigned char> data = next.data;
        access(flat_, address - kBase, next, data.data());
        expected_.emplace_back(&next, address, std::move(data));
        return next;
    }

    Platform& platform_;
    std::vector<unsigned char> flat_;
    std::vector<std::tuple<const Access*, std::uint64_t, std::vector<unsigned char>>> expected_;
};

Memory::Style mixed(unsigned core) { return static_cast<Memory::Style>(core % Memory::kStyles); }

TEST_P(BothTimings, RandomAccessesFromAllCoresMatchAFlatMemory) {
    // Two networks at once; on the second, adaptive routing and two ports let messages overtake.
    Platform plain(parameters_of(GetParam(), Topology(torus({4, 4}))), mixed);
    Platform adaptive(
        parameters_of(GetParam(), Topology(mesh({3, 2}), {.cores = 2, .ports = 2}), "duato"),
        mixed);
    const RandomAccesses first(plain, 150, 20);
    const RandomAccesses second(adaptive, 150, 20);
    for (Platform* platform : {&plain, &adaptive}) {
        for (unsigned core = 0; core < platform->noc.cores(); ++core) {
            platform->memories[core].jitter_ns = core % 4 == 1 ? 200 : 5;
            platform->masters[core].hesitation_ns = core % 3 * 10;
        }
    }
    sc_core::sc_start();
    EXPECT_EQ(first.issued(), 16 * 150);
    EXPECT_EQ(second.issued(), 12 * 150);
    EXPECT_EQ(first.wrong() + second.wrong(), 0);
    plain.expect_clean();
    adaptive.expect_clean();
    EXPECT_EQ(plain.noc.fabric().flits().delivered > 0, GetParam() == Timing::cycle_accurate);
}

TEST_P(BothTimings, TargetsThatHoldRequestsForTheirResponsesDoNotDeadlock) {
    InterconnectParameters parameters =
        parameters_of(GetParam(), Topology(torus({4, 4})), "dor", {.vcs = 2, .buffer_flits = 1});
    parameters.window = 64;
    Platform platform(parameters, Platform::all(Memory::Style::holding));
    const RandomAccesses accesses(platform, 100, 0);
    for (Master& master : platform.masters) {
        master.hesitation_ns = 40;
    }
    sc_core::sc_start();
    EXPECT_EQ(accesses.issued(), 16 * 100);
    EXPECT_EQ(accesses.wrong(), 0);
    platform.expect_clean();
}

TEST_P(BothTimings, AFullWindowHoldsBackEndOfRequestAndResponsesKeepTheirOrder) {
    InterconnectParameters parameters = parameters_of(GetParam(), Topology(mesh({2})));
    parameters.window = 3;
    Platform platform(parameters, Platform::all(Memory::Style::completing));
    platform.memories[1].service = ns(500);
    Master& master = platform.masters[0];
    master.script = [&] {
        for (const unsigned bytes : {4096, 4, 4, 4}) {
            master.post(master.make(tlm::TLM_READ_COMMAND, address_of(1), bytes));
        }
    };
    sc_core::sc_start();
    platform.expect_clean();
    EXPECT_LT(master.accesses[2].accepted, ns(10));
    EXPECT_GT(master.accesses[3].accepted, master.accesses[0].ended);
    EXPECT_TRUE(std::ranges::is_sorted(master.answered, {}, &Access::began));
}

TEST(Tlm, AFlitDamagedInFlightFailsItsTransactionAndReachesNoTarget) {
    Platform platform(parameters_of(Timing::cycle_accurate, Topology(mesh({3, 2}))), mixed);
    const RandomAccesses accesses(platform, 5, 50);
    bool struck = false;
    platform.noc.fabric().datapath().tamper(
        [&](PortId /*port*/, const Header& header, std::span<std::byte> payload) {
            if (header.vnet == 0 && header.offset == 1 && !std::exchange(struck, true)) {
                payload[0] ^= std::byte{1};
            }
            return true;
        });
    sc_core::sc_start();
    platform.expect_clean();
    EXPECT_GT(accesses.wrong(), 0);
    unsigned failed = 0;
    for (const Master& master : platform.masters) {
        failed += std::ranges::count(master.accesses, tlm::TLM_GENERIC_ERROR_RESPONSE,
                                     &Access::get_response_status);
    }
    EXPECT_EQ(failed, 1);
}

TEST(TlmChecker, CatchesBrokenExclusionRulesPhasesOutOfTurnAndChangedAttributes) {
    struct Manager : tlm::tlm_mm_interface {
        void free(Payload* /*payload*/) override {}
    } manager;
    Payload a(&manager);
    Payload b(&manager);
    a.acquire();
    HopRules rules;
    rules.phase(a, tlm::BEGIN_REQ, ns(0));
    rules.phase(b, tlm::BEGIN_REQ, ns(1));
    a.set_response_status(tlm::TLM_OK_RESPONSE);
    a.set_data_length(3);
    rules.phase(a, tlm::BEGIN_RESP, ns(2));
    rules.phase(b, tlm::BEGIN_RESP, ns(3));
    rules.phase(a, tlm::END_REQ, ns(1));
    EXPECT_THAT(rules.faults,
                testing::ElementsAre("request exclusion", "no reference is held",
                                     "an attribute changed", "response exclusion", "no status",
                                     "a transaction's time went backwards", "END_REQ out of turn"));
    EXPECT_FALSE(rules.quiet());
}

}  // namespace
}  // namespace cubenoc::test
