// The builds that one network needs. Parts that differ only in their straps share one.
#pragma once

#include "rtl/axi/bridged_network.hpp"
#include "rtl/export/parameters.hpp"
#include "rtl/own/router_recipe.hpp"

namespace cubenoc {

/// Each module is built, or found in the cache, when it is first asked for.
class Modules {
public:
    /// Links and interfaces get no instruments for waveforms or for cover properties.
    Modules(Design design, RouterChoice choice, Instruments instruments, RtlRun run);

    /// Of links and interfaces, and of routers.
    const FlitShape& shape() const { return shape_; }
    const FlitShape& router_shape() const { return router_shape_; }

    std::shared_ptr<Module> router(const InstancePorts& ports);
    std::shared_ptr<Module> link(const LinkParameters& link);
    /// For the interface on a router's port and, in a node that shares it, the bypasses too:
    /// `count` interfaces in all.
    std::shared_ptr<Module> interfaces(const InterfaceParameters& parameters, unsigned count);

    /// With its checker.
    std::shared_ptr<Module> bridge(const Bridges& bridges, BridgeKind kind);

    /// Tells an instance of `module`, which is `router(ports)`, where it is.
    void strap(const Instance& instance, const Module& module, const InstancePorts& ports) const;

    const OwnFindings& findings() const { return findings_; }
    /// A file coverage_N.dat for each module.
    void write_coverage(const std::filesystem::path& folder) const;
    CoverCounts cover_counts() const;

private:
    std::shared_ptr<Module> part(const char* kind, const SvModule& module,
                                 std::vector<PinDeclaration> pins, bool wave = false);
    std::shared_ptr<Module> build_router(const InstancePorts& ports);

    Design design_;
    RouterChoice choice_;
    Instruments instruments_;
    RtlRun run_;
    FlitShape shape_;
    FlitShape router_shape_;
    std::map<SvModule, std::shared_ptr<Module>> routers_;
    std::map<SvModule, std::shared_ptr<Module>> parts_;
    OwnFindings findings_;
};

}  // namespace cubenoc
