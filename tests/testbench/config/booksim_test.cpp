#include <cubenoc/config.hpp>

#include <fmt/format.h>

#include "tests/support/refusal.hpp"

namespace cubenoc::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kExactRouter =
    "routing_function = dim_order; vc_allocator = separable_input_first;\n"
    "sw_allocator = separable_input_first; routing_delay = 0; credit_delay = 1;\n";

Config from_booksim(std::string_view text) {
    Config config;
    config.load_text(text, "my.cfg");
    return config;
}

Config exact_with(std::string_view more) {
    return from_booksim(fmt::format("{}{}", kExactRouter, more));
}

std::string warnings_of(const Config& config) {
    config.is_set("seed");
    return fmt::format("{}", fmt::join(config.warnings(), "\n"));
}

TEST(BookSim, ItsDefaultsApply) {
    const Config config = from_booksim("routing_function = dim_order;");
    EXPECT_EQ(config.text("topology.kind"), "torus");
    EXPECT_EQ(config.integer("topology.k"), 8);
    EXPECT_EQ(config.integer("router.vcs"), 16);
    EXPECT_EQ(config.integer("traffic.packet_flits"), 1);
    EXPECT_EQ(config.text("router.ties"), "random");
    EXPECT_EQ(config.integer("run.warmup_cycles"), 3000);
    EXPECT_EQ(config.integer("run.measure_cycles"), 7000);
    // Four router stages and a link of two cycles.
    EXPECT_EQ(config.integer("router.stages") + config.integer("link.latency_cycles"), 6);
    for (const char* named : {"vc_allocator = islip", "credit_delay = 0", "routing_delay = 1"}) {
        EXPECT_THAT(warnings_of(config), HasSubstr(named));
    }
}

TEST(BookSim, AnExactConfigurationDrawsNoWarning) { EXPECT_EQ(warnings_of(exact_with("")), ""); }

TEST(BookSim, RatesCountPacketsUnlessToldOtherwise) {
    Config config = exact_with("packet_size = 20; injection_rate = 0.005;");
    EXPECT_EQ(config.real("traffic.load"), 0.1);
    config.set("injection_rate=0.01");
    EXPECT_EQ(config.real("traffic.load"), 0.2);
    config.set("injection_rate_uses_flits=1");
    EXPECT_EQ(config.real("traffic.load"), 0.01);
}

TEST(BookSim, OnlyTorusLinksTakeTwoCycles) {
    EXPECT_EQ(exact_with("").integer("link.latency_cycles"), 2);
    EXPECT_EQ(exact_with("use_noc_latency = 0;").integer("link.latency_cycles"), 1);
    EXPECT_EQ(exact_with("topology = mesh;").integer("link.latency_cycles"), 1);
    EXPECT_EQ(exact_with("speculative = 1;").integer("router.stages"), 2);
}

TEST(BookSim, TheLaterOfItsNameAndTheKeyWins) {
    Config config = exact_with("topology = cmesh; num_vcs = 2;");
    config.set("topology=mesh");
    config.set("router.vcs=6");
    EXPECT_EQ(config.integer("router.vcs"), 6);
    config.set("num_vcs=3");
    EXPECT_EQ(config.integer("router.vcs"), 3);
}

TEST(BookSim, PatternsAndProcessesTakeTheirArguments) {
    const Config config =
        exact_with("traffic = hotspot({{3,5}}); injection_process = on_off({0.1,-1,0.5});");
    EXPECT_THAT(config.integers("traffic.hotspots"), testing::ElementsAre(3, 5));
    EXPECT_EQ(config.real("traffic.hotspot_share"), 1);
    // On for a fifth of the time, so that 0.5 while on is 0.1 in all.
    EXPECT_DOUBLE_EQ(config.real("traffic.off_cycles"), 10);
    EXPECT_DOUBLE_EQ(config.real("traffic.on_cycles"), 2.5);
    EXPECT_EQ(exact_with("sim_type = batch; batch_size = 7;").integer("traffic.packets"), 7);
}

TEST(BookSim, WhatIsApproximatedOrLackingIsNamed) {
    EXPECT_THAT(warnings_of(exact_with("input_speedup = 2;")),
                HasSubstr("my.cfg:3: input_speedup = 2"));
    EXPECT_THAT(warnings_of(exact_with("alloc_iters = 3;")), HasSubstr("no effect: alloc_iters"));
    EXPECT_THAT(warnings_of(exact_with("batch_size = 3;")), HasSubstr("no effect: batch_size"));
    EXPECT_THAT([] { warnings_of(exact_with("topology = fly;")); },
                Refuses("my.cfg:3", "fly", "mesh, torus"));
    EXPECT_THAT([] { warnings_of(exact_with("use_read_write = 1;")); }, Refuses("use_read_write"));
    EXPECT_THAT([] { warnings_of(exact_with("packet_size = {{1,8}};")); },
                Refuses("packet_size", "one number"));
    EXPECT_THAT([] { warnings_of(exact_with("num_vcs = 64;")); },
                Refuses("num_vcs = 64", "1 to 32"));
    EXPECT_THAT([] { warnings_of(from_booksim("k = 4;")); }, Refuses("routing_function = none"));
}

TEST(BookSim, UntidyFilesReadTheSameAndBrokenOnesGiveTheLine) {
    const Config config =
        from_booksim("\xEF\xBB\xBF// title\r\nK\t=\r\n 5 ;// five\r\nrouting_function=DOR;");
    EXPECT_EQ(config.integer("topology.k"), 5);
    EXPECT_EQ(exact_with("// title\rk = 5;\r").integer("topology.k"), 5);
    EXPECT_THAT([] { from_booksim("k = 4;\nn = 2\nc = 1;"); },
                Refuses("my.cfg:2", "';' after '2'"));
    EXPECT_THAT([] { from_booksim("\nnum_vc = 4;"); }, Refuses("my.cfg:2", "num_vcs"));
    EXPECT_THAT([] { from_booksim("k = "); }, Refuses("my.cfg:1", "a value"));
    EXPECT_THAT([] { from_booksim("[topology]\nk = 4"); }, Refuses(".toml"));
}

}  // namespace
}  // namespace cubenoc::test
