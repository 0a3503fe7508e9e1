#include "testbench/explain/result_words.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/words.hpp"
#include "testbench/cli/summary.hpp"

namespace cubenoc {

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
           : cause == "vc_arbitration" ? "a lost VC allocation"
           : cause == "credit"         ? "no credit"
                                       : "a lost switch allocation";
}

std::string congestion_words(const Json& tree) {
    const std::string cause = display_field(tree, "cause");
    double stalls = 0;
    for (const Json& cycles : tree.at("stalls")) {
        stalls += cycles.get<double>();
    }
    const auto victims = tree.at("victims").get<std::uint64_t>();
    return fmt::format(
        "Flits queue for {}, which is busy {:.0f}% of the time{}. At its router, {:.0f}% of the "
        "stalls are for {}.",
        display_field(tree, "root"), 100 * number_field(tree, "utilisation"),
        victims > 0 ? fmt::format(" and holds up {} behind it", counted(victims, "link")) : "",
        100 * number_field(tree, "stalls." + cause) / stalls, stall_words(cause));
}

}  // namespace cubenoc
