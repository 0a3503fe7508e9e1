// BookSim's input-queued router: its pipeline, its credits and its allocators.
#include <cubenoc/parameters.hpp>

#include <algorithm>

#include "testbench/config/booksim_translation.hpp"

namespace cubenoc {
namespace {

/// Returns the stages from VC allocation on.
std::int64_t put_pipeline(BookSimTranslation& from, const BookSimNetwork& network) {
    const std::int64_t of_vc = from.count("vc_alloc_delay");
    const std::int64_t of_switch = from.count("sw_alloc_delay");
    const std::int64_t traversal = from.count("st_prepare_delay") + from.count("st_final_delay");
    const bool speculative = from.count("speculative") != 0;
    // Only a head waits for a VC, as it does for its route.
    const std::int64_t only_heads =
        std::max<std::int64_t>(of_vc - (speculative ? of_switch : 1), 0);
    const std::int64_t wanted_route = from.count("routing_delay") + only_heads;
    const std::int64_t depth =
        wanted_route + (speculative ? 0 : std::min<std::int64_t>(of_vc, 1)) + of_switch + traversal;
    const std::int64_t stages = std::clamp<std::int64_t>(depth, 1, kMaxStages);
    const std::int64_t beyond = std::max<std::int64_t>(depth - stages, 0);
    const std::int64_t route = std::clamp<std::int64_t>(wanted_route - beyond, 0, stages - 1);
    from.put("router.stages", stages, "routing_delay");
    if (route != (stages > 3 ? 1 : 0)) {
        from.derive("router.route_cycles", route, "routing_delay");
    }
    // BookSim's stages of several cycles take no new work until they have finished.
    from.derive("router.pipelined", false, "routing_delay");
    from.derive("link.latency_cycles", network.link_cycles + (network.equal_links ? beyond : 0),
                "use_noc_latency");

    const std::string same_time =
        fmt::format("a head takes as long, with router.stages={}", stages);
    if (speculative) {
        from.approximate("speculative",
                         same_time + ", but bids for the switch only once it has a VC");
    }
    for (const char* const name : {"vc_alloc_delay", "sw_alloc_delay"}) {
        if (from.count(name) != 1) {
            from.approximate(name, same_time + ", but each allocation takes one cycle");
        }
    }
    if (traversal == 0) {
        from.approximate("st_final_delay", same_time + ", but the allocations share a cycle");
    }
    if (beyond > 0) {
        from.approximate(
            from.count("routing_delay") > traversal ? "routing_delay" : "st_final_delay",
            fmt::format("a router has at most {} stages, so the other {} are {}", kMaxStages,
                        beyond, network.equal_links ? "added to link.latency_cycles" : "left out"));
    }
    return stages - route;
}

void put_credits(BookSimTranslation& from, std::int64_t switching_stages) {
    const std::int64_t wanted = from.count("credit_delay");
    const std::int64_t cycles =
        std::clamp<std::int64_t>(wanted, switching_stages > 1 ? 0 : 1, kMaxCreditCycles);
    from.put("router.credit_cycles", cycles, "credit_delay");
    if (cycles != wanted) {
        from.approximate(
            "credit_delay",
            fmt::format("the nearest for this router is router.credit_cycles={}", cycles));
    }
    from.put("router.vc_reuse",
             from.count("wait_for_tail_credit") != 0 ? "tail_credit" : "tail_sent",
             "wait_for_tail_credit");
}

/// Returns whether it asks for matrix arbiters. BookSim takes those, and a number of iterations,
/// only from the argument: it never hands `arb_type` and `alloc_iters` to an allocator.
bool put_allocator(BookSimTranslation& from, std::string_view name, std::string_view key) {
    const auto [kind, arguments, unread] = from.call(name);
    const std::string argument = arguments.empty() ? "" : arguments.front();
    if (kind == "separable_input_first" || kind == "separable_output_first") {
        from.put(key, kind == "separable_input_first" ? "separable" : "islip", name);
        if (!argument.empty() && argument != "round_robin" && argument != "matrix") {
            from.approximate(name, "arbiters are round-robin or matrix, and have no tree");
        }
        return argument == "matrix";
    }
    const bool wave = kind == "wavefront" || kind == "rr_wavefront" || kind == "max_size";
    from.put(key, wave ? "wavefront" : "islip", name);
    if (kind != "wavefront" &&
        ((kind != "islip" && kind != "select") || (!argument.empty() && argument != "1"))) {
        from.approximate(name, wave ? "the nearest is a plain wavefront"
                                    : "the nearest is one iteration of iSLIP");
    }
    return false;
}

}  // namespace

void translate_router(BookSimTranslation& from, const BookSimNetwork& network) {
    from.put("router.buffer_flits", from.count("vc_buf_size"), "vc_buf_size");
    put_credits(from, put_pipeline(from, network));
    const bool of_vcs = put_allocator(from, "vc_allocator", "router.vc_allocator");
    const bool of_switch = put_allocator(from, "sw_allocator", "router.switch_allocator");
    if (of_vcs || of_switch) {
        from.put("router.arbiter", "matrix", of_vcs ? "vc_allocator" : "sw_allocator");
    }
    if (of_vcs != of_switch) {
        from.approximate(of_vcs ? "sw_allocator" : "vc_allocator",
                         "both allocators have matrix arbiters");
    }
}

}  // namespace cubenoc
