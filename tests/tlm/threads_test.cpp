// Blocking calls whose threads are killed or reset, get an exception, or share a core.
#include "tests/tlm/platform.hpp"

namespace cubenoc::test {
namespace {

/// Threads on core 0, and on core 1 a target that does what the test says.
struct ThreadBench : sc_core::sc_module {
    ThreadBench(const sc_core::sc_module_name& name, Timing timing, unsigned window)
        : sc_module(name), noc("noc", with_window(timing, window)) {
        cpu.bind(noc.target_sockets[0]);
        noc.initiator_sockets[1].bind(device);
        device.register_b_transport(this, &ThreadBench::serve);
    }

    static InterconnectParameters with_window(Timing timing, unsigned window) {
        InterconnectParameters parameters = parameters_of(timing, Topology(mesh({2})));
        parameters.window = window;
        return parameters;
    }

    /// Like a processor model, it keeps the payload and its data only for the call.
    bool read(std::uint64_t offset) {
        const auto access = std::make_unique<Access>();
        access->data.resize(64);
        access->set_read();
        access->set_address(address_of(1, offset));
        access->set_data_ptr(access->data.data());
        access->set_data_length(access->data.size());
        sc_core::sc_time delay;
        try {
            cpu->b_transport(*access, delay);
        } catch (...) {
            EXPECT_EQ(access->get_address(), address_of(1, offset));
            throw;
        }
        sc_core::wait(delay);
        return access->is_response_ok();
    }

    void serve(Payload& payload, sc_core::sc_time& delay) {
        sc_core::wait(std::exchange(delay, {}));
        entered.push_back(payload.get_address());
        target(payload.get_address());
        delay += ns(3);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }

    Interconnect<> noc;
    tlm_utils::simple_initiator_socket<ThreadBench> cpu{"cpu"};
    tlm_utils::simple_target_socket<ThreadBench> device{"device"};
    std::function<void(std::uint64_t offset)> target = [](std::uint64_t) { sc_core::wait(ns(5)); };
    std::vector<std::uint64_t> entered;
};

/// An access to that target on an idle network, by the formula of docs/tlm.md.
constexpr unsigned kIdleReadNs = 2 * (3 + 3 * 2 + 1) + 1 + 5 + 5 + 3;

// Two threads and one place in the window: each round stops one or both a little later, so that
// the rounds meet every stage of a transaction, on a clock edge and between two.
TEST_P(BothTimings, AThreadCanBeKilledAtAnyMomentOfABlockingCall) {
    ThreadBench bench("bench", GetParam(), 1);
    unsigned rounds = 0;
    sc_core::sc_spawn([&] {
        for (; rounds < 8 * kIdleReadNs; ++rounds) {
            sc_core::sc_process_handle first = sc_core::sc_spawn([&] { bench.read(0); });
            sc_core::sc_process_handle second = sc_core::sc_spawn([&] { bench.read(4); });
            sc_core::wait(ns(0.5) * (rounds >> 1U));
            second.kill();
            if (rounds % 2 == 0) {
                first.kill();
            }
            EXPECT_TRUE(bench.read(8));
            sc_core::wait(ns(200));
            sc_core::wait(ns(std::ceil(sc_core::sc_time_stamp() / ns(1))) -
                          sc_core::sc_time_stamp());
            const sc_core::sc_time began = sc_core::sc_time_stamp();
            EXPECT_TRUE(bench.read(12));
            EXPECT_EQ(sc_core::sc_time_stamp() - began, ns(kIdleReadNs));
        }
    });
    sc_core::sc_start();
    EXPECT_EQ(rounds, 8 * kIdleReadNs);
    EXPECT_EQ(bench.noc.fabric().messages_in_flight(), 0);
}

TEST_P(BothTimings, AThreadThatIsResetInABlockingCallStartsAgain) {
    ThreadBench bench("bench", GetParam(), 2);
    unsigned starts = 0;
    unsigned reads = 0;
    sc_core::sc_process_handle cpu = sc_core::sc_spawn([&] {
        ++starts;
        for (reads = 0; reads < 5 && bench.read(0); ++reads) {
        }
    });
    sc_core::sc_spawn([&] {
        for (unsigned pause = 0; pause < 2 * kIdleReadNs; ++pause) {
            sc_core::wait(ns(pause));
            cpu.reset();
        }
    });
    sc_core::sc_start();
    EXPECT_EQ(starts, 2 * kIdleReadNs + 1);
    EXPECT_EQ(reads, 5);
}

TEST_P(BothTimings, AnExceptionFromATargetReachesTheCallerAndLeavesBothUsable) {
    ThreadBench bench("bench", GetParam(), 1);
    bench.target = [](std::uint64_t offset) {
        if (offset == 4) {
            throw std::range_error("no such register");
        }
    };
    unsigned rounds = 0;
    sc_core::sc_spawn([&] {
        for (; rounds < 3; ++rounds) {
            EXPECT_THROW(bench.read(4), std::range_error);
            EXPECT_TRUE(bench.read(0));
        }
    });
    sc_core::sc_start();
    EXPECT_EQ(rounds, 3);
}

TEST_P(BothTimings, AThreadMayWaitInATargetForAnotherThreadOfItsCore) {
    ThreadBench bench("bench", GetParam(), 8);
    sc_core::sc_event second_returned;
    bench.target = [&](std::uint64_t offset) {
        if (offset == 0) {
            sc_core::wait(second_returned);
        }
    };
    bool first_returned = false;
    sc_core::sc_spawn([&] { first_returned = bench.read(0); });
    sc_core::sc_spawn([&] {
        sc_core::wait(ns(1));
        bench.read(4);
        second_returned.notify();
    });
    sc_core::sc_start();
    EXPECT_TRUE(first_returned);
}

TEST_P(BothTimings, SlowReadsOfOneCoreOverlapAndEnterTheirTargetInOrder) {
    ThreadBench bench("bench", GetParam(), 8);
    bench.target = [](std::uint64_t /*offset*/) { sc_core::wait(ns(1000)); };
    std::vector<sc_core::sc_time> ends;
    for (unsigned thread = 0; thread < 4; ++thread) {
        sc_core::sc_spawn([&, thread] {
            sc_core::wait(ns(thread));
            EXPECT_TRUE(bench.read(thread));
            ends.push_back(sc_core::sc_time_stamp());
        });
    }
    sc_core::sc_start();
    EXPECT_THAT(bench.entered, testing::ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(ends, testing::AllOf(testing::SizeIs(4), testing::Each(testing::Lt(ns(1100)))));
}

}  // namespace
}  // namespace cubenoc::test
