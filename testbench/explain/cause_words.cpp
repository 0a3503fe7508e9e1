#include "testbench/explain/cause_words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hw/base/bits.hpp"
#include "hw/design/rates.hpp"
#include "hw/topology/endpoints.hpp"
#include "io/typed.hpp"

namespace cubenoc {
namespace {

struct CauseText {
    const char* name;
    /// It completes "The cycles went to".
    const char* activity;
    /// It stands before the place.
    const char* preposition;
};

constexpr std::array<CauseText, static_cast<std::size_t>(Cause::count)> kCauseTexts{{
    {"start_time", "waiting for a start cycle", "that is set in"},
    {"compute", "compute", "on"},
    {"message_start", "starting messages", "on"},
    {"reduction", "adding up what arrived", "on"},
    {"memory_latency", "memory latency", "in"},
    {"memory_bandwidth", "waiting for memory bandwidth", "in"},
    {"flight", "flight through routers and links", "from"},
    {"long_link", "flight over a long link", "at"},
    {"serialisation", "serialisation", "from"},
    {"slow_link", "serialisation on a slow link between dies", "at"},
    {"slow_port", "serialisation through a slow port", "at"},
    {"busy_port", "waiting for a busy port", "at"},
    {"throttle", "waiting for the throttle", "on"},
    {"shared_link", "contention for a shared link", "at"},
    {"shared_port", "contention for a receiving port", "at"},
    {"turnaround", "turning a half-duplex link round", "at"},
    {"back_pressure", "back-pressure", "from"},
    {"short_buffer", "waiting for the credits of a short buffer", "at"},
    {"stalled_core", "waiting for a core that refused flits", "at"},
    {"packet_gaps", "gaps between packets that wait for a free VC", "at"},
    {"other", "delay that no traffic explains", "from"},
}};

const CauseText& text_of(Cause cause) { return kCauseTexts[static_cast<std::size_t>(cause)]; }

Remedy raising(std::string key) { return {"raising", std::move(key)}; }
Remedy lowering(std::string key) { return {"lowering", std::move(key)}; }

}  // namespace

const char* cause_name(Cause cause) { return text_of(cause).name; }

std::string CauseWords::place(const Suspect& suspect) const {
    if (suspect.conduit) {
        return conduits_.name(*suspect.conduit);
    }
    if (suspect.cause == Cause::start_time) {
        return bench_.workloads.simple ? "the workload"
                                       : "workload " + bench_.workloads.list[suspect.victim].name;
    }
    const std::string source = endpoint_name(topology_, suspect.source);
    return suspect.source == suspect.destination
               ? source
               : source + " to " + endpoint_name(topology_, suspect.destination);
}

std::string CauseWords::workload_key(std::size_t workload, std::string_view key) const {
    const std::string& name = bench_.workloads.list[workload].name;
    return fmt::format("{}{}.{}", name == "traffic" ? "" : "workload.", name, key);
}

std::string CauseWords::memory_key(std::size_t workload, std::string_view key) const {
    const auto& accesses = std::get<MemoryWorkload>(bench_.workloads.list[workload].traffic);
    return fmt::format("memory.{}.{}", accesses.memory.name, key);
}

std::optional<Remedy> CauseWords::for_rival(const Suspect& suspect) const {
    const Design& design = bench_.fabric.design();
    const Workload& rival = bench_.workloads.list[suspect.culprit];
    const unsigned rivals = rival.vnets(design);
    // Between two finite workloads, priority mostly changes which of them ends last.
    if (suspect.culprit == suspect.victim || !suspect.conduit || rival.offered() == nullptr) {
        return std::nullopt;
    }
    if ((rivals >> suspect.vnet & 1U) != 0) {
        return Remedy{"choosing a virtual network of higher priority with",
                      workload_key(suspect.victim, "vnet")};
    }
    return design.router.vnet[suspect.vnet].priority <= design.router.vnet[lowest(rivals)].priority
               ? std::optional(raising(fmt::format("vnet.{}.priority", suspect.vnet)))
               : std::nullopt;
}

std::optional<Remedy> CauseWords::for_link(const Suspect& suspect) const {
    if (conduits_.cycles_per_flit(suspect.conduit.value()) > 1 && topology_.graph().cube) {
        return lowering("die_link.cycles_per_flit");
    }
    const Plan* const plan = bench_.workloads.list[suspect.victim].plan();
    const bool pinned =
        plan != nullptr && std::ranges::any_of(plan->schedule().path_pool,
                                               [](const Waypoint& at) { return at.lane != kAny; });
    return pinned && !plan->schedule().file.empty() ? std::nullopt
                                                    : std::optional(raising("link.lanes"));
}

std::optional<Remedy> CauseWords::for_long_link(Conduit conduit) const {
    const LinkParameters link = topology_.link(conduits_.port(conduit));
    const std::optional<Cube>& cube = topology_.graph().cube;
    if (link.cycles_per_flit > 0) {
        return cube ? std::optional(lowering("die_link.latency_cycles")) : std::nullopt;
    }
    if (link.latency_cycles == topology_.link().latency_cycles) {
        return lowering("link.latency_cycles");
    }
    return cube && cube->wraps ? std::optional(lowering("link.wrap_latency_cycles")) : std::nullopt;
}

std::optional<Remedy> CauseWords::for_port(const Suspect& suspect) const {
    const PortId port = conduits_.port(suspect.conduit.value());
    if (is_memory_port(topology_, port)) {
        const bool own =
            std::holds_alternative<MemoryWorkload>(bench_.workloads.list[suspect.victim].traffic);
        return own ? std::optional(
                         Remedy{"adding controllers to", memory_key(suspect.victim, "routers")})
                   : std::nullopt;
    }
    if (!core_port_rate(topology_).full()) {
        return raising("node.bytes_per_cycle");
    }
    if (topology_.node().shared) {
        return Remedy{"turning off", "node.shared"};
    }
    const Plan* const plan = bench_.workloads.list[suspect.victim].plan();
    const bool pinned = plan != nullptr && !plan->schedule().file.empty() &&
                        std::ranges::any_of(plan->schedule().transfers, [](const Transfer& one) {
                            return one.src_port != kAny || one.dst_port != kAny;
                        });
    return pinned ? std::nullopt : std::optional(raising("node.ports"));
}

std::optional<Remedy> CauseWords::remedy(const Suspect& suspect) const {
    const RouterParameters& router = bench_.fabric.design().router;
    const bool cube = topology_.graph().cube.has_value();
    if (std::optional<Remedy> priority = for_rival(suspect)) {
        return priority;
    }
    switch (suspect.cause) {
        case Cause::message_start:
            return lowering(workload_key(suspect.victim, "start_cycles"));
        case Cause::reduction:
            return raising(workload_key(suspect.victim, "reduce_bytes_per_cycle"));
        case Cause::memory_latency: {
            const MemoryTraffic& traffic =
                std::get<MemoryWorkload>(bench_.workloads.list[suspect.victim].traffic).traffic;
            return traffic.outstanding < traffic.sources.front().injection.batch
                       ? raising(workload_key(suspect.victim, "outstanding"))
                       : lowering(memory_key(suspect.victim, "latency_cycles"));
        }
        case Cause::memory_bandwidth:
            return raising(memory_key(suspect.victim, "bytes_per_cycle"));
        case Cause::flight:
            return router.stages > 1 ? std::optional(lowering("router.stages")) : std::nullopt;
        case Cause::long_link:
            return for_long_link(suspect.conduit.value());
        case Cause::serialisation:
            return topology_.link().flit_bytes < kMaxFlitBytes
                       ? std::optional(raising("link.flit_bytes"))
                       : std::nullopt;
        case Cause::slow_link:
            return cube ? std::optional(lowering("die_link.cycles_per_flit")) : std::nullopt;
        case Cause::slow_port:
        case Cause::busy_port:
        case Cause::shared_port:
            return for_port(suspect);
        case Cause::throttle:
            return Remedy{"turning off", workload_key(suspect.victim, "throttle")};
        case Cause::shared_link:
        case Cause::back_pressure:
            return conduits_.is_link(suspect.conduit.value()) ? for_link(suspect)
                                                              : for_port(suspect);
        case Cause::turnaround:
            return lowering("link.turnaround_cycles");
        case Cause::short_buffer:
            return raising("router.buffer_flits");
        case Cause::stalled_core:
            return bench_.settings.sink_stall > 0 ? std::optional(lowering("run.sink_stall"))
                                                  : std::nullopt;
        case Cause::packet_gaps:
            return raising("router.vcs");
        default:
            return std::nullopt;
    }
}

std::string CauseWords::clause(const Verdict& verdict) const {
    const Suspect& suspect = verdict.suspect;
    const CauseText& text = text_of(suspect.cause);
    const std::vector<Workload>& workloads = bench_.workloads.list;
    return fmt::format(
        "{}{} {} {}{}", text.activity,
        verdict.cycles_at_place < verdict.cycles ? ", most of all" : "", text.preposition,
        typed::shown(place(suspect)),
        suspect.culprit == suspect.victim
            ? ""
            : fmt::format(", where workload {} held up {}", workloads[suspect.culprit].name,
                          workloads[suspect.victim].name));
}

std::string CauseWords::sentence(std::span<const Verdict> verdicts) const {
    double all_cycles = 0;
    for (const Verdict& verdict : verdicts) {
        all_cycles += static_cast<double>(verdict.cycles);
    }
    const bool two = verdicts.size() > 1 && 2 * verdicts[1].cycles >= verdicts[0].cycles &&
                     verdicts[1].suspect.cause != Cause::serialisation &&
                     verdicts[1].suspect.cause != Cause::flight;
    std::vector<std::string> clauses;
    std::vector<std::string> remedies;
    for (const Verdict& verdict : verdicts.first(two ? 2 : 1)) {
        clauses.push_back(
            fmt::format("{:.0f}% {}to {}", 100 * static_cast<double>(verdict.cycles) / all_cycles,
                        clauses.empty() ? "of the cycles went " : "", clause(verdict)));
        if (const std::optional<Remedy> help = remedy(verdict.suspect)) {
            remedies.push_back(help->change + " " + help->key);
        }
    }
    remedies.erase(std::unique(remedies.begin(), remedies.end()), remedies.end());
    return fmt::format(
        "{}{}.", fmt::join(clauses, ", and "),
        remedies.empty() ? "" : fmt::format("; {} should help", fmt::join(remedies, " or ")));
}

}  // namespace cubenoc
