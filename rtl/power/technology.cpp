#include "rtl/power/technology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "hw/base/require.hpp"
#include "hw/design/pipeline.hpp"
#include "hw/routing/vnets.hpp"
#include "io/typed.hpp"
#include "rtl/export/routing_parameters.hpp"

namespace cubenoc {

PartShape part_shape(const Design& design, const HeaderLayout& layout, RouterId router) {
    const Topology& topology = *design.topology;
    const RouterParameters& parameters = design.router;
    const unsigned payload_bits = 8 * topology.link().flit_bytes;
    return {{"ports", topology.ports(router)},
            {"vcs", parameters.vcs},
            {"vnets", parameters.vnets},
            {"depth", parameters.buffer_flits},
            {"payload_bits", payload_bits},
            {"flit_bits", payload_bits + layout.bits()},
            {"cores", topology.node().shared ? std::max(topology.cores(router), 1U) : 1},
            {"trees", parameters.trees},
            {"output_stages", output_cycles(parameters)},
            {"table_bits",
             routes_by_table(design) ? topology.routers() * topology.link_ports(router) : 0},
            {"adaptive", joint_needs(design).adaptive},
            {"matrix", parameters.arbiter == ArbiterKind::matrix},
            {"wavefront", parameters.vc_allocator == AllocatorKind::wavefront},
            {"batches", batch_wait_cycles(parameters) > 0},
            {"reduce_cycles", parameters.trees > 0 ? parameters.reduce_cycles : 0},
            {"credit_cycles", parameters.credit_cycles},
            {"merged_stages", kSwitchingStages - switching_stages(parameters)}};
}

ShapeTerm::ShapeTerm(std::string_view text) : text_(text) {
    const std::string lower = typed::lower(typed::trim(text));
    for (const std::string& factor :
         lower == "constant" ? std::vector<std::string>() : typed::split(lower, '*')) {
        const std::size_t caret = factor.find('^');
        const std::string_view name = typed::trim(std::string_view(factor).substr(0, caret));
        const auto* const variable = std::ranges::find(kShapeVariables, name);
        const std::optional<double> power =
            caret == std::string::npos ? 1 : typed::real(typed::trim(factor.substr(caret + 1)));
        if (variable == kShapeVariables.end() || !(power > 0 && power <= 4)) {
            refuse(
                "`{}` is no term. A term is `constant`, or a product such as `ports^2 * vcs`, with "
                "powers "
                "above 0 and up to 4, of these: {}",
                typed::shown(text), fmt::join(kShapeVariables, ", "));
        }
        powers_.emplace_back(*variable, power.value_or(1));
    }
}

double ShapeTerm::at(const PartShape& shape) const {
    double product = 1;
    for (const auto& [variable, power] : powers_) {
        product *= std::pow(shape.at(variable), power);
    }
    return product;
}

double CostFormula::at(const PartShape& shape) const {
    double sum = 0;
    for (const auto& [term, coefficient] : terms) {
        sum += coefficient * term.at(shape);
    }
    return sum;
}

double Technology::cost(std::string_view formula, const PartShape& shape) const {
    const auto found = formulas.find(formula);
    return found == formulas.end() ? 0 : found->second.at(shape);
}

}  // namespace cubenoc
