// What is said about a network that could deadlock, and when it is refused.
#include "hw/base/require.hpp"
#include "testbench/design/design.hpp"
#include "traffic/schedule/plan_checks.hpp"

#include <fmt/format.h>

namespace cubenoc {
namespace {

constexpr std::size_t kChannelsShown = 16;

std::string function_shortage(const Design& design, const std::string& which) {
    const RoutingNeeds needs = design.routing->needs();
    const std::optional<Cube>& cube = design.topology->graph().cube;
    const bool rings = cube && cube->wraps;
    return fmt::format("router.vcs is {}, but {} needs {} on a {}: one for {}{}{}",
                       design.router.vcs, which, vcs_needed(needs),
                       design.topology->graph().description,
                       needs.adaptive && needs.classes == 1 ? "escape"
                       : needs.intermediate && !rings       ? "each phase"
                       : needs.adaptive                     ? "each escape class"
                                                            : "each class",
                       rings ? " that keeps the rings from deadlock" : "",
                       needs.adaptive ? ", and an adaptive one" : "");
}

/// Empty if each class has VCs of its own.
std::string vc_shortage(const Design& design) {
    const unsigned vcs = design.router.vcs;
    if (design.router.route_hops > 0) {
        return vcs >= design.router.route_classes
                   ? ""
                   : fmt::format("router.vcs is {}, but the source routes use {} classes of VCs",
                                 vcs, design.router.route_classes);
    }
    const std::vector<RoutedVnets> functions = by_routing(design);
    for (const RoutedVnets& function : functions) {
        if (vcs < vcs_needed(function.design.routing->needs())) {
            return function_shortage(function.design,
                                     functions.size() == 1
                                         ? "this routing"
                                         : "the routing of " + vnet_words(function.vnets));
        }
    }
    return "";
}

void refuse_unless_forced(const Config& config, const std::string& text) {
    if (text.empty()) {
        return;
    }
    const std::string reason = text + (text.find('\n') == std::string::npos ? ". " : "\n");
    if (!config.boolean("run.force")) {
        refuse("{}Set run.force=true to run it anyway.", reason);
    }
    config.warn(reason +
                "It runs because run.force is set. Change the routing or add VCs before you build "
                "this network.");
}

}  // namespace

std::string objection(const Design& design, const DeadlockVerdict& verdict) {
    std::string shortage = vc_shortage(design);
    if (verdict.deadlock_free) {
        // A routing function's classes are part of the design, also where no cycle happens to
        // close.
        return shortage.empty() || design.router.route_hops > 0
                   ? ""
                   : shortage + ". This particular network has no dependency cycle even so";
    }
    const std::string lead = shortage.empty() ? "" : shortage + ". ";
    if (verdict.cycle.empty()) {
        return fmt::format("{}The routing is not shown to be free of deadlock: {}", lead,
                           verdict.reason);
    }
    std::string text = fmt::format("{}The network can deadlock: {}:", lead, verdict.reason);
    for (std::size_t shown = 0; shown < std::min(verdict.cycle.size(), kChannelsShown); ++shown) {
        text += "\n  " + name(*design.topology, verdict.cycle[shown]);
    }
    if (verdict.cycle.size() > kChannelsShown) {
        text += fmt::format("\n  and {} more, which `cubenoc check --json` lists",
                            verdict.cycle.size() - kChannelsShown);
    }
    return text;
}

void require_deadlock_free(const Config& config, const Design& design,
                           const DeadlockVerdict& verdict) {
    refuse_unless_forced(config, objection(design, verdict));
}

void require_deadlock_free(const Config& config, const Design& design) {
    require_deadlock_free(config, design, check_deadlock(design));
}

void require_deadlock_free(const Config& config, const Design& design, const Demand& demand) {
    require_deadlock_free(config, design,
                          narrow_to_demand(check_deadlock(design), design, [&] { return demand; }));
}

void require_deadlock_free(const Config& config, const Plan& plan) {
    require_deadlock_free(config, plan.design(), check_deadlock(plan));
}

}  // namespace cubenoc
