// How to build the module that stands for a router, be it cubenoc's or a user's.
#pragma once

#include <set>

#include "rtl/cosim/bundles.hpp"
#include "rtl/export/sv_module.hpp"
#include "rtl/own/instance_ports.hpp"

namespace cubenoc {

/// The user's. Where the design needs nothing newer, they also make the stock router fit blocks
/// that were written for version 1 of the contract.
RtlSources sources_for(const Design& design, const RouterChoice& choice);

/// The shape of links, interfaces and stock routers.
FlitShape flit_shape(const Design& design, const HeaderLayout& layout);
/// That of the chosen router. `seed` draws the payloads of a user's own format. Throws InvalidInput
/// if the choice does not fit the design.
FlitShape router_shape(const Design& design, const HeaderLayout& layout, const RouterChoice& choice,
                       std::uint64_t seed = 1);

/// Instances for which this is equal share a build.
SvModule build_key(const Design& design, const FlitShape& shape, const RouterChoice& choice,
                   const InstancePorts& instance);

/// Of `choice.top` itself, whose pins have its own names.
Recipe router_recipe(const Design& design, const FlitShape& shape, const RouterChoice& choice,
                     const InstancePorts& instance);

/// What a build or several have shown about the user's RTL.
struct OwnFindings {
    /// The files that were compiled, included ones too, each with its hash at that time.
    std::set<std::pair<std::filesystem::path, std::string>> inputs;
    /// Inputs of the user's module that nothing drives. They stay at 0.
    std::set<std::string> tied_inputs;

    void add(const Recipe& recipe, const Elaboration& found);
};

}  // namespace cubenoc
