#include "testbench/explain/result_words.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/words.hpp"
#include "testbench/cli/summary.hpp"

namespace cubenoc {

bool exceeds_bound(const Json& result) {
    return status_of(result) == Status::kSaturated && has_field(result, "throughput.bound") &&
           number_field(result, "throughput.accepted") > number_field(result, "throughput.bound");
}

std::string spaced(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return name;
}

std::string critical_path_words(const Json& critical_path) {
    std::vector<std::string> parts;
    for (const auto& part : critical_path.at("cycles").items()) {
        parts.push_back(spaced(part.key()) + " " + display_value(part.value()));
    }
    return fmt::format("{} cycles", fmt::join(parts, ", "));
}

std::string stall_words(std::string_view cause) {
    return cause == "vc_busy"          ? "no free output VC"
           : cause == "vc_arbitration" ? "losing a VC to another packet"
           : cause == "credit"         ? "no credit"
                                       : "losing the switch";
}

std::string congestion_words(const Json& tree) {
    const std::string cause = display_field(tree, "cause");
    double stalls = 0;
    for (const Json& cycles : tree.at("stalls")) {
        stalls += cycles.get<double>();
    }
    const auto victims = tree.at("victims").get<std::uint64_t>();
    return fmt::format(
        "Flits queue for {}, which is busy {:.0f}% of the time{}. The main stall at its router is "
        "{} ({:.0f}%).",
        display_field(tree, "root"), 100 * number_field(tree, "utilisation"),
        victims > 0 ? fmt::format(" and holds up {} behind it", counted(victims, "link")) : "",
        stall_words(cause), 100 * number_field(tree, "stalls." + cause) / stalls);
}

}  // namespace cubenoc
