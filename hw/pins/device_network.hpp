// A whole network wired from devices, pin to pin. Every device is clocked in every simulated cycle.
// A team of threads clocks the routers and the links. The interfaces stay on the caller's thread,
// which needs their state for the cores' side twice more in each cycle.
#pragma once

#include <deque>
#include <exception>

#include "hw/base/team.hpp"
#include "hw/kernel/datapath.hpp"
#include "hw/pins/device_makers.hpp"
#include "hw/pins/pin_meter.hpp"
#include "hw/pins/pin_terminals.hpp"

namespace cubenoc {

class DeviceNetwork final : public Datapath {
public:
    DeviceNetwork(const Design& design, Terminals& terminals, const DeviceMakers& make,
                  unsigned threads);

    void reset() override;
    void arrive(Cycle now) override;
    void advance(Cycle now) override;
    bool idle() const override { return cores_.empty() && credits_out() == 0; }

    std::uint64_t switched_flits() const override { return switched_flits_; }
    PortCounters counters(PortId port, Cycle now) const override;
    std::vector<WaitingVc> waiting_vcs() const override;
    std::uint64_t credits_out() const override;
    double mobility() const override { return activity_.mobility(); }

    void probe(RouterId router, Probe watcher) override;

private:
    /// Each device has a run of `in_` and `out_`. Those of the routers are their channels' numbers.
    struct Part {
        std::unique_ptr<Device> device;
        std::uint32_t first_pins;
        unsigned ports;
        /// It shares state, or has a probe and so may write a waveform.
        bool on_caller = false;
    };
    struct Site {
        std::unique_ptr<InterfaceDevice> device;
        std::uint32_t pins;
    };
    /// What one task clocks: a run of routers, and the links of which they are end A.
    struct alignas(64) Region {
        std::vector<std::uint32_t> routers;
        std::vector<Part> links;
        /// These three are of the last edge.
        Activity activity;
        std::exception_ptr router_failure;
        std::exception_ptr link_failure;
    };

    Region& region_of(RouterId router);
    std::uint32_t add_pins(unsigned ports);
    void join(std::uint32_t a, std::uint32_t b);
    void add_links(const DeviceMakers& make);
    void add_sites(const DeviceMakers& make);

    std::span<PortPins> in(const Part& part) { return {&in_[part.first_pins], part.ports}; }
    std::span<PortPins> out(const Part& part) { return {&out_[part.first_pins], part.ports}; }
    void clock_devices(Cycle now);
    void clock_region(Region& region, Cycle now);
    /// Returns the first failure.
    std::exception_ptr clock_interfaces(Cycle now);
    Activity clock_router(std::uint32_t number, Cycle now);
    void clock_part(const Part& part, Cycle now);
    /// Those to which the wires of these ports lead, and the inputs of the next device.
    void prefetch_pins(std::size_t first, unsigned ports) const;
    void drive_wire(std::uint32_t pins);
    void throw_first_failure(const std::exception_ptr& of_interface) const;
    void eject(Cycle now);

    const Design& design_;
    std::shared_ptr<Cycle> now_ = std::make_shared<Cycle>();
    std::vector<Part> routers_;
    std::vector<Site> sites_;
    std::vector<Region> regions_;
    std::vector<PortPins> in_;
    std::vector<PortPins> out_;
    /// The wires lead here during an edge, so that no device sees a neighbour's new outputs.
    std::vector<PortPins> next_in_;
    /// For each place in `out_`, the place in `in_` to which its wire leads.
    std::vector<std::optional<std::uint32_t>> wires_;
    std::vector<std::pair<RouterId, Probe>> probes_;

    PinTerminals cores_;
    /// No sink stalls, so no arrival depends on another, and all are read while the team works.
    bool reads_ahead_ = false;
    std::vector<PinMeter> meters_;
    std::uint64_t interface_credits_out_ = 0;
    /// When each credit that is on its way within a bypass will be back. No pin shows these.
    std::deque<Cycle> bypass_credits_;
    std::uint64_t switched_flits_ = 0;
    Activity activity_;
    Activity next_activity_;
    Team team_;
};

}  // namespace cubenoc
