// The energy, the power and the area of one run.
//
// Nearly all events follow from the flits that the routers' ports count anyway, so the meter does
// its work once, at the end. It listens to messages only for what no port shows: flits that go
// beside a router, additions, and whose flits they were.
#pragma once

#include "testbench/energy/network_costs.hpp"
#include "testbench/experiment/driver.hpp"

namespace cubenoc {

struct EnergyOptions {
    Technology technology;
    HeaderLayout layout;
    double period_ns = 1;
    /// The flits pass AXI bridges, and so no bypass.
    bool bridged = false;
};

/// Nothing without `tech.file`. `bridges` is null for the native pins.
std::optional<EnergyOptions> energy_options_from(const Config& config, const Design& design,
                                                 const BridgeOptions* bridges);

class EnergyMeter final : private Observer {
public:
    /// The bench outlives it.
    EnergyMeter(const Bench& bench, const EnergyOptions& options);
    ~EnergyMeter() override { bench_.fabric.detach(*this); }
    EnergyMeter(const EnergyMeter&) = delete;
    EnergyMeter& operator=(const EnergyMeter&) = delete;

    /// Adds `energy`, `power` and `area`, once the run has ended.
    void add_fields(Json& result);
    /// power.csv, after `add_fields`.
    void write_table(const std::filesystem::path& folder) const;

private:
    /// Of one router's share, or of the whole network.
    struct Account {
        StandingByPart standing;
        ByPart dynamic_pj;
    };
    struct Events {
        std::uint64_t router_flits = 0;
        std::uint64_t link_flits = 0;
        std::uint64_t die_link_flits = 0;
        std::uint64_t interface_flits = 0;
        double flit_mm = 0;
        double additions = 0;
    };
    struct TreeUse {
        /// What one flit takes over all links of the tree, and the cores' ports by which it can
        /// leave.
        double links_pj = 0;
        double exits = 0;
        /// Over all members. Rooted flits are those of reductions whose result only the root gets.
        std::uint64_t reduced_flits = 0;
        std::uint64_t rooted_flits = 0;
        std::uint64_t multicast_flits = 0;
    };
    struct TreeEvents {
        double additions = 0;
        /// The flits that a router buffered, less those that left it.
        double surplus_flits = 0;
    };
    /// A workload's flits, and what a sample of them would take on an idle network.
    struct Share {
        std::uint64_t messages = 0;
        Cycle last_cycle = 0;
        std::uint64_t one_in = 1;
        double flits = 0;
        double sampled_flits = 0;
        double sampled_pj = 0;
    };

    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    double idle_flit_pj(const Message& message);
    double tree_flit_pj(const Message& message);
    TreeEvents tree_events(RouterId router) const;
    Account account_of(RouterId router, Events& events);
    Json energy_fields(double dynamic_pj, double clock_pj, double leakage_mw) const;
    void add_workload_fields(Json& result, double dynamic_pj) const;
    std::vector<std::string> notes() const;

    const Bench& bench_;
    const Topology& topology_;
    NetworkCosts costs_;
    double period_ns_;
    bool has_bypasses_;
    /// By router, by tree and by workload.
    std::vector<std::uint64_t> bypassed_flits_;
    std::vector<TreeUse> trees_;
    std::vector<Share> shares_;

    double cycles_ = 0;
    double largest_cells_um2_ = 0;
    bool has_die_links_ = false;
    /// By router: its events', clock's and leakage's energy, and its area.
    std::vector<std::array<double, 4>> routers_;
};

}  // namespace cubenoc
