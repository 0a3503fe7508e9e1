// `cubenoc check`: everything that can be known about a set-up without simulating it.
#include "hw/base/bits.hpp"
#include "hw/routing/properties.hpp"
#include "hw/routing/tables.hpp"
#include "io/files.hpp"
#include "testbench/cli/command.hpp"
#include "testbench/cosim/own_rtl.hpp"
#include "testbench/design/design.hpp"
#include "testbench/design/files.hpp"
#include "testbench/experiment/experiment.hpp"
#include "testbench/experiment/synthetic_keys.hpp"
#include "testbench/workload/workload.hpp"
#include "traffic/schedule/plan_checks.hpp"

namespace cubenoc {
namespace {

/// About a second's work. `run` builds the dependency graph only where that takes no time.
constexpr std::uint64_t kCheckedJourneys = 1U << 19U;

Json cycle_json(const Topology& topology, const std::vector<ChannelVcs>& cycle) {
    Json channels;
    for (const ChannelVcs& channel : cycle) {
        std::vector<unsigned> vcs;
        for (const unsigned vc : Bits{channel.vcs}) {
            vcs.push_back(vc);
        }
        const unsigned edge = channel.port.port / topology.link().lanes;
        channels.push_back({{"name", name(topology, channel)},
                            {"from", index(channel.port.router)},
                            {"to", index(topology.edges(channel.port.router)[edge].peer)},
                            {"port", channel.port.port},
                            {"vcs", vcs}});
    }
    return channels;
}

void describe_network(const Topology& topology, Report& report) {
    std::uint32_t link_ends = 0;
    for (std::uint32_t channel = 0; channel < topology.channels(); ++channel) {
        link_ends += topology.peer(topology.port_of(channel)) ? 1 : 0;
    }
    report.json["network"] = {{"description", topology.graph().description},
                              {"routers", topology.routers()},
                              {"cores", topology.cores()},
                              {"links", link_ends / 2}};
    report.text +=
        fmt::format("network   {}: {} routers, {} cores, {} links\n", topology.graph().description,
                    topology.routers(), topology.cores(), link_ends / 2);
}

void describe_verdict(const Design& design, const DeadlockVerdict& verdict, Report& report) {
    const bool source_routed = design.router.route_hops > 0;
    const unsigned needed =
        source_routed ? design.router.route_classes : vcs_needed(design.routing->needs());
    report.json["deadlock_free"] = verdict.deadlock_free;
    report.json["reason"] = verdict.reason;
    report.json["cycle"] = cycle_json(*design.topology, verdict.cycle);
    report.json["vcs_needed"] = needed;
    report.text +=
        fmt::format("routing   {} {} of {} VCs\n", source_routed ? "source routes need" : "needs",
                    needed, design.router.vcs);
    const std::string text = objection(design, verdict);
    if (text.empty()) {
        report.text = fmt::format("Valid and deadlock-free: {}.\n", verdict.reason) + report.text;
    } else {
        set_failure(report.json, verdict.cycle.empty() ? Status::kInvalid : Status::kDeadlock,
                    text);
    }
}

void store_table(const Invocation& call, const Design& design) {
    if (!properties_of(*design.routing).table) {
        call.config.refuse("router.routing", "--table needs router.routing=table");
    }
    require_table_fits(*design.topology);
    AtomicFile file(call.draft / "table.csv");
    write_table(design, [&](std::string_view text) { file.write(text); });
    file.commit();
}

Report run_check(Invocation& call) {
    const Config& config = call.config;
    const Design design = design_from(config);
    Report report{.json = envelope("check")};
    describe_network(*design.topology, report);
    std::optional<Plan> routed;
    std::function<Demand()> demand = [&] {
        return demand_of(pattern_from(config, *design.topology));
    };
    check_run_keys(config, design);
    if (traffic_kind(config) == TrafficKind::synthetic) {
        report.text += fmt::format("workload  {} traffic\n", config.text("traffic.pattern"));
    } else {
        const FiniteWorkload workload = finite_workload(config, design);
        add_workload_fields(report.json, workload);
        report.text += fmt::format("workload  {}: {} transfers, and the schedule is correct\n",
                                   workload.description, workload.plan.schedule().transfers.size());
        try {
            require_data_fits(workload.plan);
        } catch (const InvalidInput& too_large) {
            config.warn(too_large.what());
        }
        demand = [plan = workload.plan] { return demand_of(plan); };
        if (workload.plan.source_routed()) {
            routed = workload.plan;
        }
    }
    report.text += check_own_router(config, routed ? routed->design() : design);
    describe_verdict(
        routed ? routed->design() : design,
        routed ? check_deadlock(*routed)
               : narrow_to_demand(check_deadlock(design, kCheckedJourneys), design, demand),
        report);
    if (call.flag("--table")) {
        store_table(call, design);
    }
    return report;
}

const Registration<Command> kCheck{
    "check",
    {.help = "Check the configuration, the routing and the schedule, without simulating",
     .flags = {{.name = "--table",
                .help = "Write the routing table as table.csv, for router.table",
                .needs_out = true,
                .files = {"table.csv"}}},
     .run = run_check}};

}  // namespace
}  // namespace cubenoc
