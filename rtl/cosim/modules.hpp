// The builds that one network needs. Parts that differ only in their straps share one.
#pragma once

#include <set>

#include "rtl/cosim/bundles.hpp"
#include "rtl/export/parameters.hpp"

namespace cubenoc {

struct RouterChoice {
    /// With any file here, routers are the user's module `top`.
    RtlSources sources;
    std::string top = "cubenoc_router";
    /// It runs in lockstep, where it cannot ignore a feature unnoticed. So it need not declare that
    /// feature's parameter, which a gate netlist cannot do.
    bool compared = false;
};

/// The user's. Where the design needs nothing newer, they also make the stock router fit blocks
/// that were written for version 1 of the contract.
RtlSources sources_for(const Design& design, const RouterChoice& choice);

/// How to build one router of a design, whose pins have `shape`.
Recipe router_recipe(const Design& design, const FlitShape& shape, const RouterChoice& choice,
                     RouterId router);

/// What a build or several have shown about the user's RTL.
struct OwnFindings {
    /// The files that were compiled, included ones too, each with its hash at that time.
    std::set<std::pair<std::filesystem::path, std::string>> inputs;
    /// Inputs of the user's module that the contract does not have. They stay at 0.
    std::set<std::string> tied_inputs;

    void add(const Recipe& recipe, const Elaboration& found);
};

FlitShape flit_shape(const Design& design, const HeaderLayout& layout);

/// Each module is built, or found in the cache, when it is first asked for.
class Modules {
public:
    Modules(Design design, RouterChoice choice, bool coverage, const RtlRun& run);

    const FlitShape& shape() const { return shape_; }

    std::shared_ptr<Module> router(RouterId router, bool traced);
    std::shared_ptr<Module> link(const LinkParameters& link);
    /// For the interface on a router's port and, in a node that shares it, the bypasses too:
    /// `count` interfaces in all.
    std::shared_ptr<Module> interfaces(const InterfaceParameters& parameters, unsigned count);

    /// Tells an instance of `router(router)` where it is.
    void strap(const Instance& instance, RouterId router) const;

    const OwnFindings& findings() const { return findings_; }
    /// A file coverage_N.dat for each module.
    void write_coverage(const std::filesystem::path& folder) const;

private:
    std::shared_ptr<Module> module_of(const SvModule& module, bool traced,
                                      const std::function<Recipe()>& make_recipe);

    Design design_;
    RouterChoice choice_;
    bool coverage_;
    RtlRun run_;
    FlitShape shape_;
    std::map<std::pair<SvModule, bool>, std::shared_ptr<Module>> built_;
    OwnFindings findings_;
};

}  // namespace cubenoc
