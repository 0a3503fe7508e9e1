// Single transactions: their latency, their errors, debug transport and DMI.
#include <cubenoc/configured_interconnect.hpp>

#include "hw/kernel/datapath.hpp"
#include "tests/support/refusal.hpp"
#include "tests/tlm/platform.hpp"

namespace cubenoc::test {
namespace {

constexpr tlm::tlm_command kRead = tlm::TLM_READ_COMMAND;
constexpr tlm::tlm_command kWrite = tlm::TLM_WRITE_COMMAND;

/// Core 5 reads and writes every core's memory, blocking and not, on an idle network.
void probe_all(Platform& platform, const sc_core::sc_time& period) {
    Master& master = platform.masters[5];
    master.script = [&platform, &master, period] {
        for (unsigned core = 0; core < platform.noc.cores(); ++core) {
            platform.memories[core].service = 7 * period;
            for (const unsigned bytes : {1, 64, 1000}) {
                for (const tlm::tlm_command command : {kRead, kWrite}) {
                    master.block(master.make(command, address_of(core), bytes), 50 * period);
                    master.await(
                        master.post(master.make(command, address_of(core), bytes), 50 * period));
                }
            }
        }
    };
}

TEST_P(BothTimings, AnIdleNetworksLatencyIsTheFormula) {
    sc_core::sc_set_time_resolution(10, sc_core::SC_PS);
    InterconnectParameters parameters =
        parameters_of(GetParam(), Topology(torus({4, 4}), {}, {.latency_cycles = 2}));
    parameters.period = ns(2.5);
    Platform platform(parameters,
                      [](unsigned core) { return Memory::Style(core % Memory::kStyles); });
    probe_all(platform, parameters.period);
    sc_core::sc_start();
    platform.expect_clean();
    ASSERT_EQ(platform.masters[5].accesses.size(), 16 * 12);
    for (const Access& access : platform.masters[5].accesses) {
        const auto core = static_cast<int>((access.get_address() - kBase) / kRegionBytes);
        const auto ring = [](int to) { return std::min(std::abs(to - 1), 4 - std::abs(to - 1)); };
        const unsigned hops = ring(core % 4) + ring(core / 4);
        const unsigned bytes = access.get_data_length();
        const unsigned request = (16 + (access.is_write() ? bytes : 0) + 15) / 16;
        const unsigned response = (4 + (access.is_read() ? bytes : 0) + 15) / 16;
        const unsigned cycles = 2 * (3 + 3 * (hops + 1) + 2 * hops) + request + response + 7;
        ASSERT_EQ(access.ended - access.began, cycles * parameters.period) << core << " " << bytes;
    }
}

TEST(Tlm, BothTimingsAgreeWithSharedPortsRandomRoutesAndTimesBetweenEdges) {
    std::deque<Platform> platforms;
    for (const Timing timing : {Timing::cycle_accurate, Timing::loosely_timed}) {
        platforms.emplace_back(
            parameters_of(timing, Topology(torus({4, 2}, 2), {.cores = 2, .shared = true}),
                          "valiant", {.vcs = 8, .stages = 2}),
            Platform::all(Memory::Style::annotating));
        probe_all(platforms.back(), ns(1.3));
    }
    sc_core::sc_start();
    const std::deque<Access>& accurate = platforms[0].masters[5].accesses;
    ASSERT_EQ(accurate.size(), 16 * 12);
    for (std::size_t i = 0; i < accurate.size(); ++i) {
        ASSERT_EQ(accurate[i].ended, platforms[1].masters[5].accesses.at(i).ended) << i;
    }
}

TEST(Tlm, ALooseBlockingCallOnlyAnnotatesAndAnIdleNetworkCostsNoDeltaCycle) {
    Platform loose(parameters_of(Timing::loosely_timed, Topology(mesh({2}))),
                   Platform::all(Memory::Style::annotating));
    const Platform idle(parameters_of(Timing::cycle_accurate, Topology(mesh({2}))),
                        Platform::all(Memory::Style::annotating));
    Master& master = loose.masters[0];
    sc_core::sc_time delay = ns(1000);
    master.script = [&] {
        master.socket->b_transport(master.make(kRead, address_of(1), 4), delay);
        EXPECT_EQ(sc_core::sc_time_stamp(), ns(0));
    };
    sc_core::sc_start(1, sc_core::SC_SEC);
    EXPECT_EQ(delay, ns(1000 + 2 * (3 + 3 * 2 + 1) + 2));
    EXPECT_LT(sc_core::sc_delta_count(), 5);
}

TEST_P(BothTimings, ErrorsComeBackAsStatusesAndExtensionsReachTheTarget) {
    Platform platform(parameters_of(GetParam(), Topology(mesh({2}))),
                      Platform::all(Memory::Style::four_phase));
    platform.memories[1].bytes.resize(64);
    Master& master = platform.masters[0];
    master.script = [&] {
        for (const bool blocking : {true, false}) {
            const auto status = [&](Access& access) {
                return master.await(blocking ? master.block(access) : master.post(access))
                    .get_response_status();
            };
            EXPECT_EQ(status(master.make(kRead, kBase - 1, 1)), tlm::TLM_ADDRESS_ERROR_RESPONSE);
            EXPECT_EQ(status(master.make(kRead, address_of(2), 1)),
                      tlm::TLM_ADDRESS_ERROR_RESPONSE);
            EXPECT_EQ(status(master.make(kWrite, address_of(1) - 4, 8)),
                      tlm::TLM_ADDRESS_ERROR_RESPONSE);
            EXPECT_EQ(status(master.make(kRead, address_of(1, 64), 4)),
                      tlm::TLM_BURST_ERROR_RESPONSE);
            Access& streaming = master.make(kWrite, address_of(1) - 4, 8);
            streaming.set_streaming_width(4);
            streaming.set_extension(new Stamp);
            EXPECT_EQ(status(streaming), tlm::TLM_OK_RESPONSE);
            EXPECT_EQ(streaming.get_extension<Stamp>()->visits, 1);
            EXPECT_EQ(streaming.is_dmi_allowed(), GetParam() == Timing::loosely_timed);
        }
    };
    sc_core::sc_start();
    EXPECT_EQ(master.accesses.size(), 10);
    platform.expect_clean();
}

TEST_P(BothTimings, DebugAccessesAndPointersAreTranslatedAndClipped) {
    InterconnectParameters parameters = parameters_of(GetParam(), Topology(mesh({2})));
    parameters.map[1].bytes = 256;
    Platform platform(parameters, Platform::all(Memory::Style::annotating));
    sc_core::sc_start();
    Master& master = platform.masters[0];
    Memory& memory = platform.memories[1];
    memory.bytes[255] = 42;

    Access& peek = master.make(kRead, address_of(1, 254), 8);
    EXPECT_EQ(master.socket->transport_dbg(peek), 2);
    EXPECT_EQ(peek.data[1], 42);
    EXPECT_EQ(master.socket->transport_dbg(master.make(kRead, 0, 8)), 0);

    const bool loose = GetParam() == Timing::loosely_timed;
    tlm::tlm_dmi dmi;
    ASSERT_EQ(master.socket->get_direct_mem_ptr(peek, dmi), loose);
    EXPECT_EQ(dmi.get_dmi_ptr(), loose ? memory.bytes.data() : nullptr);
    EXPECT_EQ(dmi.get_start_address(), loose ? address_of(1) : 0);
    EXPECT_EQ(dmi.get_end_address(), loose ? address_of(1, 255) : ~0ULL);
    EXPECT_EQ(dmi.get_read_latency(), ns(loose ? 2 * (3 + 3 * 2 + 1) + 2 : 0));
    EXPECT_FALSE(master.socket->get_direct_mem_ptr(master.make(kRead, address_of(1, 256), 1), dmi));
    EXPECT_EQ(dmi.get_start_address(), loose ? address_of(1, 256) : 0);

    memory.socket->invalidate_direct_mem_ptr(16, ~0ULL);
    for (const Master& each : platform.masters) {
        EXPECT_EQ(each.invalidated.size(), loose ? 1 : 0);
        EXPECT_THAT(each.invalidated,
                    testing::Each(std::pair(address_of(1, 16), address_of(1, 255))));
    }
}

Config platform_config(const std::string& more = "") {
    Config config;
    config.load_text("topology.k = 2\n[tlm]\nwindow = 2\n" + more, "platform.toml");
    return config;
}

TEST(TlmConfig, GivesTheMapAndTheMonitorsResultWithMostSocketsUnbound) {
    ConfiguredInterconnect<> noc(
        "noc", platform_config("[[tlm.map]]\nbase = 0x1000\nsize = '4 KiB'\ncore = 3\n"
                               "[[tlm.map]]\nbase = '8KiB'\nsize = 16\ncore = 2\n"));
    const Interconnect<128> wide("wide", parameters_of(Timing::loosely_timed, Topology(mesh({2}))));
    Master master("master");
    Memory memory("memory", Memory::Style::annotating, 4096);
    master.socket.bind(noc.target_sockets[0]);
    noc.initiator_sockets[3].bind(memory.socket);
    master.script = [&] {
        EXPECT_TRUE(master.block(master.make(kWrite, 0x1ff0, 16)).is_response_ok());
        EXPECT_FALSE(master.block(master.make(kWrite, 0x2000, 16)).is_response_ok());
    };
    sc_core::sc_start();
    EXPECT_EQ(memory.bytes.back(), 0xa5);
    const Result result = noc.result();
    EXPECT_EQ(result.status(), "ok");
    EXPECT_EQ(result.number("flits.delivered"), 3);
    EXPECT_EQ(result.number("latency.packet.max"), lone_latency(3, 2, 2, 2));
    EXPECT_EQ(result.number("config.router.vnets"), 2);
    EXPECT_THAT(noc.config().unused_keys(), testing::IsEmpty());
}

TEST(TlmConfig, DmiCanBeTurnedOnUnderCycleAccurateTiming) {
    ConfiguredInterconnect<> noc("noc", platform_config("dmi = true"));
    Master master("master");
    Memory memory("memory", Memory::Style::annotating, 4096);
    master.socket.bind(noc.target_sockets[1]);
    noc.initiator_sockets[0].bind(memory.socket);
    sc_core::sc_start();
    tlm::tlm_dmi dmi;
    EXPECT_TRUE(master.socket->get_direct_mem_ptr(master.make(kRead, 0, 4), dmi));
}

TEST(TlmConfig, DmiLatenciesCanBePerByte) {
    ConfiguredInterconnect<> noc("noc", platform_config("dmi = true\ndmi_access_bytes = 40"));
    Master master("master");
    Memory memory("memory", Memory::Style::annotating, 4096);
    master.socket.bind(noc.target_sockets[1]);
    noc.initiator_sockets[0].bind(memory.socket);
    master.script = [&] {
        master.block(master.make(kRead, 0, 40));
        master.block(master.make(kWrite, 0, 40));
    };
    sc_core::sc_start();
    tlm::tlm_dmi dmi;
    ASSERT_TRUE(master.socket->get_direct_mem_ptr(master.make(kRead, 0, 4), dmi));
    EXPECT_EQ(dmi.get_read_latency() * 40, master.accesses[0].ended - master.accesses[0].began);
    EXPECT_EQ(dmi.get_write_latency() * 40, master.accesses[1].ended - master.accesses[1].began);
}

TEST(TlmConfig, APeriodThatTheTimeResolutionChangesGetsAWarningOrARefusal) {
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    const auto warnings = [](const char* period_ns) {
        Config config = platform_config();
        config.set("clock.period_ns", period_ns);
        load_interconnect(config);
        return config.warnings();
    };
    EXPECT_THAT(warnings("3"), testing::IsEmpty());
    EXPECT_THAT(warnings("1.4"),
                testing::ElementsAre(testing::HasSubstr(
                    "clock.period_ns is 1.4, but the network runs with a period of 1 ns")));
    EXPECT_EQ(sc_core::sc_report_handler::get_count(sc_core::SC_WARNING), 1);
    EXPECT_THAT([&] { warnings("0.4"); }, Refuses("clock.period_ns is 0.4", "resolution of 1 ns"));
}

TEST(TlmConfig, AFailedCheckIsASystemCError) {
    ConfiguredInterconnect<> noc("noc", platform_config());
    Master master("master");
    Memory memory("memory", Memory::Style::annotating, 4096);
    master.socket.bind(noc.target_sockets[1]);
    noc.initiator_sockets[0].bind(memory.socket);
    noc.fabric().datapath().tamper([](auto&&...) { return false; });
    master.script = [&] { master.block(master.make(kRead, 0, 4)); };
    EXPECT_THAT([] { sc_core::sc_start(); },
                testing::ThrowsMessage<sc_core::sc_report>(testing::HasSubstr("has been lost")));
    EXPECT_EQ(noc.result().status(), "lost_flit");
}

TEST(TlmConfig, BadMapsAndTooFewVirtualNetworksAreRefused) {
    const auto building = [](const char* setting) {
        return [setting] {
            Config config = platform_config();
            config.set(setting);
            const ConfiguredInterconnect<> noc(sc_core::sc_gen_unique_name("noc"), config);
        };
    };
    EXPECT_THAT(building("router.vnets=1"), Refuses("router.vnets is 1"));
    EXPECT_THAT(building("tlm.map=base=0 size=1"), Refuses("region 1", "needs a base"));
    EXPECT_THAT(building("tlm.map=base=0 size=1K core=0"), Refuses("ambiguous"));
    EXPECT_THAT(building("tlm.map=base=0 size=1 core=-1"), Refuses("core is '-1'"));
    EXPECT_THAT(building("tlm.map=base=0 size=1 core=4"), Refuses("cores are 0 to 3"));
    EXPECT_THAT(building("tlm.map=base=0 bytes=1 core=0"), Refuses("'bytes=1'"));
    EXPECT_THAT(building("tlm.map=[base=0 size=17 core=0, base=16 size=1 core=3]"),
                Refuses("0x0 to 0x10 overlaps"));
}

}  // namespace
}  // namespace cubenoc::test

// When an error ends a simulation, SystemC does not free its own list of threads.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer calls it by this name.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:std::vector<sc_core::sc_thread_process";
}
