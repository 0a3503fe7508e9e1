// Puts Verilated hardware into a Fabric: in some routers, in all, or in every part of the network.
#pragma once

#include <cubenoc/fabric.hpp>

#include "hw/pins/device_makers.hpp"
#include "rtl/checks/network_watch.hpp"
#include "rtl/cosim/lockstep.hpp"
#include "rtl/cosim/modules.hpp"

namespace cubenoc {

/// Each holds all its buffers' bits, and is evaluated in every cycle.
inline constexpr std::uint32_t kMaxRtlRouters = 1U << 15U;
/// Each may have a file open.
inline constexpr std::uint32_t kMaxWaveRouters = 256;

struct CosimOptions {
    /// Those that run as RTL, in ascending order.
    std::vector<RouterId> routers;
    /// Links and interfaces too. `routers` must then list all.
    bool network = false;
    bool lockstep = true;
    /// A user's router runs under the protocol checker.
    RouterChoice router;
    bool coverage = false;
    /// Those of which there are waveforms, RTL or not, in ascending order.
    std::vector<RouterId> wave_routers;
    WaveWindow wave_window;
    std::uint64_t seed = 1;
    /// For `cubenoc verify`: the stock router is checked too, a router must use all its credits,
    /// and the build is that of a run with waveforms, whose registers then power up alike.
    bool verifying = false;
    /// Set if the cores' messages pass through AXI bridges, which are always RTL.
    std::optional<BridgeOptions> bridges;
    /// As in RtlRun.
    decltype(RtlRun::print) print;

    bool has_own_router() const { return !router.sources.files.empty(); }
};

/// The fabric's devices keep what they need alive, so the two may end in either order.
class Cosimulation {
public:
    /// Builds the modules, or finds them in the cache. Throws as `verilate` does.
    Cosimulation(const Design& design, CosimOptions options);

    /// Call it once, on an empty fabric of that design. A mismatch, a failed assertion and a broken
    /// rule then come out of Fabric::step as ProtocolError.
    void attach(Fabric& fabric);
    /// One router, under the checks that the options ask for. It needs a reset before its first
    /// edge, and `design` must outlive it.
    std::unique_ptr<Device> make_router(const Design& design, RouterId router);

    /// Null without bridges.
    const BridgeCounts* bridge_counts() const { return bridge_counts_.get(); }
    const CosimOptions& options() const { return options_; }
    const Modules& modules() const { return modules_; }
    /// Null if no router is checked.
    const NetworkWatch* watch() const { return watch_.get(); }
    const std::vector<InstancePorts>& instance_ports() const { return ports_; }
    /// Several instances can fail at one edge. These two tell of the first.
    std::optional<Mismatch> mismatch() const;
    std::optional<std::string> failed_assertion() const;
    /// Runs the `final` blocks of all instances, and returns the message of the first that fails.
    std::optional<std::string> finish();

    /// After `attach`: starts pins.vcd in `folder`, router_N.vcd for each RTL router or network.vcd
    /// for a whole network, and a file for each bridge. After a reset it may start them afresh.
    void open_waves(const std::filesystem::path& folder);
    void close_waves();

private:
    void attach_parts(Fabric& fabric);
    std::vector<BridgeInstance> instantiate_bridges(const Bridges& bridges);
    std::shared_ptr<Instance> instantiate_router(const InstancePorts& ports);
    std::shared_ptr<Instance> instantiate(std::shared_ptr<Module> module, const std::string& scope,
                                          const std::string& name);
    Comparer comparer_for(const Instance& instance);
    bool may_skip_edges(const Design& design) const;
    std::unique_ptr<Device> make_link(const Design& design, PortId end_a);
    Interfaces make_interfaces(const Topology& topology, std::span<const InterfaceSite> sites,
                               const SharedCycle& now);

    CosimOptions options_;
    std::optional<Bridges> bridges_;
    Modules modules_;
    /// The fabric that has the routers, which with bridges is an inner one.
    Fabric* network_ = nullptr;
    std::shared_ptr<BridgeCounts> bridge_counts_;
    /// Of the routers, or of the whole network.
    std::vector<InstancePorts> ports_;
    std::shared_ptr<NetworkWatch> watch_;
    std::vector<std::shared_ptr<Instance>> instances_;
    /// By the name of their waveform's file.
    std::map<std::string, std::shared_ptr<Instance>> traced_;
    std::shared_ptr<PinWave> pin_wave_;
    /// Each instance in lockstep has its own, since any thread may clock it.
    std::map<const Instance*, std::shared_ptr<std::optional<Mismatch>>> mismatches_;
};

}  // namespace cubenoc
