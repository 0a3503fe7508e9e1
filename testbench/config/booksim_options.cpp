// Every setting that BookSim 2 accepts, with its default, and how far cubenoc follows it.
#include "testbench/config/booksim.hpp"

namespace cubenoc {
namespace {

using OptionUse = BookSimOption::Use;

constexpr BookSimOption translated_option(std::string_view name, std::string_view fallback) {
    return {name, fallback, OptionUse::kTranslated};
}

constexpr BookSimOption fixed_option(std::string_view name, std::string_view fallback,
                                     std::string_view note) {
    return {name, fallback, OptionUse::kFixed, note};
}

constexpr BookSimOption harmless_option(std::string_view name, std::string_view fallback,
                                        std::string_view note) {
    return {name, fallback, OptionUse::kHarmless, note};
}

constexpr BookSimOption required_option(std::string_view name, std::string_view fallback,
                                        std::string_view note) {
    return {name, fallback, OptionUse::kRequired, note};
}

std::vector<BookSimOption> modelled_options() {
    constexpr std::string_view kNoSpeedup = "the switch has no speed-up";
    constexpr std::string_view kPrivate = "each VC has its own buffer of vc_buf_size flits";
    constexpr std::string_view kRoundRobin = "VCs are allocated round-robin";
    return {
        translated_option("topology", "torus"),
        translated_option("k", "8"),
        translated_option("n", "2"),
        translated_option("routing_function", "none"),
        translated_option("use_noc_latency", "1"),
        translated_option("num_vcs", "16"),
        translated_option("vc_buf_size", "8"),
        translated_option("speculative", "0"),
        translated_option("routing_delay", "1"),
        translated_option("vc_alloc_delay", "1"),
        translated_option("sw_alloc_delay", "1"),
        translated_option("st_prepare_delay", "0"),
        translated_option("st_final_delay", "1"),
        translated_option("traffic", "uniform"),
        translated_option("injection_rate", "0.1"),
        translated_option("injection_rate_uses_flits", "0"),
        translated_option("packet_size", "1"),
        translated_option("injection_process", "bernoulli"),
        translated_option("burst_alpha", "0.5"),
        translated_option("burst_beta", "0.5"),
        translated_option("burst_r1", "-1"),
        translated_option("sim_type", "latency"),
        translated_option("batch_size", "1000"),
        translated_option("warmup_periods", "3"),
        translated_option("sample_period", "1000"),
        translated_option("max_samples", "10"),
        translated_option("seed", "0"),
        translated_option("c", "1"),
        translated_option("x", "8"),
        translated_option("y", "8"),
        translated_option("xr", "1"),
        translated_option("yr", "1"),
        translated_option("network_file", ""),
        translated_option("vc_allocator", "islip"),
        translated_option("sw_allocator", "islip"),
        translated_option("credit_delay", "0"),
        translated_option("wait_for_tail_credit", "0"),
        translated_option("hold_switch_for_packet", "0"),
        translated_option("priority", "none"),
        translated_option("class_priority", "0"),
        translated_option("classes", "1"),
        translated_option("packet_size_rate", "1"),
        translated_option("use_read_write", "0"),
        translated_option("write_fraction", "0.5"),
        translated_option("read_request_size", "1"),
        translated_option("write_request_size", "1"),
        translated_option("read_reply_size", "1"),
        translated_option("write_reply_size", "1"),
        translated_option("read_request_begin_vc", "0"),
        translated_option("read_request_end_vc", "5"),
        translated_option("write_request_begin_vc", "2"),
        translated_option("write_request_end_vc", "7"),
        translated_option("read_reply_begin_vc", "8"),
        translated_option("read_reply_end_vc", "13"),
        translated_option("write_reply_begin_vc", "10"),
        translated_option("write_reply_end_vc", "15"),
        translated_option("batch_count", "1"),
        translated_option("max_outstanding_requests", "0"),
        fixed_option("router", "iq", "the router is input-queued"),
        fixed_option("internal_speedup", "1", kNoSpeedup),
        fixed_option("input_speedup", "1", kNoSpeedup),
        fixed_option("output_speedup", "1", kNoSpeedup),
        fixed_option("output_buffer_size", "-1", "outputs have no buffers"),
        fixed_option("noq", "0", "there is no next-hop queueing"),
        fixed_option("buf_size", "-1", kPrivate),
        fixed_option("buffer_policy", "private", kPrivate),
        fixed_option("vc_busy_when_full", "0", kRoundRobin),
        fixed_option("vc_prioritize_empty", "0", kRoundRobin),
        fixed_option("vc_shuffle_requests", "0", kRoundRobin),
        fixed_option("vc_priority_donation", "0", "a VC lends its priority to no other"),
        fixed_option("vct", "0", "flow control is wormhole"),
        harmless_option("perm_seed", "0", "`seed` also draws the permutation"),
        harmless_option("sim_count", "1", "one run is made; `sweep --seeds` makes several"),
        fixed_option("include_queuing", "1",
                     "latency.packet includes queueing; see latency.network"),
        harmless_option("sim_power", "0", "there is no power model"),
        required_option("subnets", "1", "there is one physical network"),
        required_option("link_failures", "0",
                        "describe a network with failed links in topology.file"),
    };
}

}  // namespace

const std::vector<BookSimOption>& booksim_options() {
    static const std::vector<BookSimOption> options = [] {
        std::vector<BookSimOption> all = modelled_options();
        // clang-format off
        for (const std::string_view name : {
                 "channel_file", "fail_seed", "output_delay", "in_ports", "out_ports", "arb_type",
                 "alloc_iters", "spec_check_elig", "spec_check_cred", "spec_mask_by_reqs",
                 "spec_sw_allocator", "private_bufs", "private_buf_size", "private_buf_start_vc",
                 "private_buf_end_vc", "max_held_slots", "feedback_aging_scale", "feedback_offset",
                 "read_request_subnet", "read_reply_subnet", "write_request_subnet",
                 "write_reply_subnet", "measure_stats", "pair_stats", "latency_thres",
                 "warmup_thres", "acc_warmup_thres", "stopping_thres", "acc_stopping_thres",
                 "print_activity", "print_csv_results", "deadlock_warn_timeout", "viewer_trace",
                 "watch_file", "watch_flits", "watch_packets", "watch_transactions", "watch_out",
                 "stats_out", "injected_flits_out", "received_flits_out", "stored_flits_out",
                 "sent_flits_out", "outstanding_credits_out", "ejected_flits_out",
                 "active_packets_out", "used_credits_out", "free_credits_out", "max_credits_out",
                 "sent_packets_out", "power_output_file", "tech_file", "channel_width",
                 "channel_sweep"}) {
            all.push_back({.name = name});
        }
        // clang-format on
        return all;
    }();
    return options;
}

}  // namespace cubenoc
