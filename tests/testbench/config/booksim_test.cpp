#include <cubenoc/config.hpp>

#include <fmt/format.h>

#include "testbench/config/state.hpp"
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
    EXPECT_EQ(config.integer("router.stages"), 4);
    EXPECT_EQ(config.integer("router.credit_cycles"), 0);
    EXPECT_EQ(config.text("router.vc_allocator"), "islip");
    EXPECT_EQ(config.text("router.switch_allocator"), "islip");
    EXPECT_EQ(warnings_of(config), "");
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
    EXPECT_THAT([] { warnings_of(exact_with("topology = qtree;")); },
                Refuses("my.cfg:3", "qtree", "mesh, torus"));
    EXPECT_THAT([] { warnings_of(exact_with("topology = fly; routing_function = dest_tag;")); },
                Refuses("n = 2", "one stage"));
    EXPECT_THAT([] { warnings_of(exact_with("topology = flatfly; routing_function = ugal;")); },
                Refuses("ugal", "ran_min"));
    EXPECT_THAT([] { warnings_of(exact_with("use_read_write = 1; num_vcs = 4;")); },
                Refuses("read_request_end_vc = 5", "0 to 3"));
    EXPECT_THAT([] { warnings_of(exact_with("subnets = 2;")); }, Refuses("subnets"));
    EXPECT_THAT([] { warnings_of(exact_with("num_vcs = 64;")); },
                Refuses("num_vcs = 64", "1 to 32"));
    EXPECT_THAT([] { warnings_of(from_booksim("k = 4;")); }, Refuses("routing_function = none"));
}

TEST(BookSim, OnlyWhatCanMoveAResultIsAnApproximation) {
    const auto approximations = [](std::string_view more) {
        return fmt::format("{}",
                           fmt::join(exact_with(more).state().imported().approximations, " "));
    };
    for (const auto& [statements, listed] :
         {std::pair("sim_count = 2; seed = time; alloc_iters = 4; hold_switch_for_packet = 1;", ""),
          {"wait_for_tail_credit = 1; routing_delay = 2; st_final_delay = 2; credit_delay = 5;",
           ""},
          {"hold_switch_for_packet = 1; packet_size = 2; input_speedup = 2;",
           "hold_switch_for_packet input_speedup"},
          {"routing_delay = 5;", "routing_delay"},
          {"speculative = 1; sw_allocator = islip(3);", "speculative sw_allocator"},
          {"num_vcs = 3;", "num_vcs"},
          {"classes = 2; priority = class;", ""},
          {"classes = 2; packet_size = {1,4};", "classes"},
          {"classes = 2; priority = class; class_priority = {0,1};", "priority"},
          {"use_read_write = 1;", "read_request_end_vc"}}) {
        EXPECT_EQ(approximations(statements), listed) << statements;
    }
}

TEST(BookSim, ClassesAreWorkloadsAndRangesOfVcsAreVirtualNetworks) {
    const Config classes = exact_with(
        "classes = 2; packet_size = {{1,5},4}; packet_size_rate = {{3,1}}; injection_rate = "
        "{0.1,0.05};");
    EXPECT_THAT(classes.texts("workload.class0.mix"),
                testing::ElementsAre("flits=1 weight=3", "flits=5 weight=1"));
    EXPECT_EQ(classes.integer("workload.class0.vnet"), 1) << "it has the longer packets";
    EXPECT_EQ(classes.integer("router.vcs"), 16 / 2);
    EXPECT_EQ(classes.real("workload.class0.load"), 0.1 * 2);
    EXPECT_EQ(classes.real("workload.class1.load"), 0.05 * 4);
    const Config replies = exact_with(
        "use_read_write = 1; num_vcs = 8; read_reply_size = 5; write_fraction = 0; "
        "read_request_end_vc = -1; read_reply_begin_vc = -1; read_reply_end_vc = -1;");
    EXPECT_THAT(replies.texts("traffic.mix"),
                testing::ElementsAre("flits=1 weight=1 vnet=0 reply_flits=5 reply_vnet=1"));
    EXPECT_EQ(replies.integer("router.vcs"), 4);
    EXPECT_EQ(replies.real("traffic.load"), 0.6);
}

TEST(BookSim, TheFileOfAnotherToolIsRefusedAsWhatItIs) {
    const auto loading = [](const char* name, const char* text) {
        return [=] { Config().load_text(text, name); };
    };
    EXPECT_THAT(loading("default.yaml", "# NoC\nmesh_dim_x: 4\n"),
                Refuses("default.yaml", "of Noxim"));
    EXPECT_THAT(loading("config", "mesh_dim_x: 4\n"), Refuses("of Noxim"));
    EXPECT_THAT(loading("a.YML", "size: 4\n"), Refuses("YAML"));
    EXPECT_THAT(loading("mesh.ini", "[Network]\nscale = 4\n"), Refuses("INI"));
    EXPECT_THAT(loading("garnet.py", "import m5\n"), Refuses("gem5"));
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
