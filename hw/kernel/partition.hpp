// A run of routers with their interfaces and links, and all the state that stepping them touches:
// their flits, the signals on their wires and their scratch space. Partitions meet only where a
// signal is handed over, and at the cores. Only the parts that have work are stepped.
#pragma once

#include <map>

#include "hw/interface/ejector.hpp"
#include "hw/interface/injector.hpp"
#include "hw/kernel/device_socket.hpp"
#include "hw/link/duplex_arbiter.hpp"
#include "hw/link/link_queue.hpp"
#include "hw/router/batch_traversal.hpp"
#include "hw/router/router_core.hpp"

namespace cubenoc {

class alignas(64) Partition {
public:
    /// The first three outlive it.
    Partition(const Design& design, Terminals& terminals, const Wiring& wiring,
              const PartitionParts& parts);

    bool holds(RouterId router) const { return parts_.routers.holds(index(router)); }
    void reset();

    /// The steps of a cycle, in their order. The observers' turn comes before `inject`. Only
    /// `arrive` and `advance` can run beside those of other partitions. Each of the two is followed
    /// by `clock_shared_devices`.
    void apply_fault(const Tamper& fault, Cycle now);
    void arrive(Cycle now);
    void eject(Cycle now);
    void inject(Cycle now);
    void advance(Cycle now);
    /// Clocks the devices that share state. `early` is true after `arrive`.
    void clock_shared_devices(Cycle now, bool early);
    void step_links(Cycle now);
    /// Passes on what has left for other partitions in this cycle.
    void hand_over(std::span<const std::unique_ptr<Partition>> all, Cycle now);

    /// As in Datapath.
    bool idle() const;
    std::uint64_t switched_flits() const { return switched_flits_; }
    const Activity& activity() const { return activity_; }
    PortCounters counters(PortId port, Cycle now) const;
    void list_waiting(std::vector<WaitingVc>& waiting) const;
    std::uint64_t credits_out() const;

    /// Gives `router` pins, if it has none yet. The caller leads its wires to them.
    MeteredRouter& socket(RouterId router);
    /// Call it before the next cycle, once sockets have got their devices and probes.
    void sort_devices();
    /// If so, `advance` has next to nothing to do.
    bool has_only_early_devices() const {
        return early_devices_.separate.size() + early_devices_.shared.size() == routers_.size();
    }

private:
    /// The routers whose devices are clocked in one half of a cycle, by whether they share state.
    struct Devices {
        std::vector<std::uint32_t> separate;
        std::vector<std::uint32_t> shared;
    };

    void deliver_signals(Cycle now);
    void deliver_to_interfaces(Cycle now);
    void deliver_tree_signals(Cycle now);
    /// For a flit that has won the switch in this cycle. `wires` are its router's.
    template <bool kInBatches>
    Wire flit_wire(std::uint32_t router, const PortWires* wires, unsigned port, Cycle now);
    template <bool kInBatches>
    void step_routers(Cycle now);
    template <class Step>
    void for_busy_routers_fetched_ahead(const Step& step);
    void step_trees(Cycle now);
    void clock_separate_devices(const Devices& devices, Cycle now);
    void capture_inputs(std::span<const std::uint32_t> routers, Cycle now);
    void clock_device(std::uint32_t router, Cycle now);
    void step_half_duplex_links(Cycle now);
    void step_link_queues(Cycle now);

    const Design& design_;
    Terminals& terminals_;
    const Wiring& wiring_;
    PartitionParts parts_;
    FlitPool pool_;
    TimingWheel wheel_;
    /// Its arena holds the state of the routers, the interfaces and the links' queues.
    std::unique_ptr<RouterContext> context_;
    /// These, and the sets, count from the partition's first part of their kind.
    std::vector<RouterCore*> routers_;
    std::vector<const PortWires*> router_wires_;
    /// Empty if switch traversal is pipelined.
    std::vector<BatchTraversal> traversals_;
    std::vector<Injector> injectors_;
    std::vector<Ejector> ejectors_;
    std::vector<DuplexArbiter<Signal>> links_;
    std::vector<LinkQueue> queues_;
    ActiveSet busy_routers_;
    ActiveSet busy_trees_;
    ActiveSet busy_ejectors_;
    ActiveSet busy_links_;
    ActiveSet busy_queues_;
    /// Within `step_routers`: the busy routers, and the departures of one.
    std::vector<std::uint32_t> stepping_;
    std::array<Departure, kMaxPorts> departures_;
    TreeDepartures tree_departures_;
    /// By router number. The RouterCore of a router in here stays empty.
    std::map<std::uint32_t, DeviceSocket> sockets_;
    /// The same for all routers of the partition, with null for those that have none.
    std::vector<DeviceSocket*> socket_of_;
    Devices early_devices_;
    Devices late_devices_;
    /// A router with a bypass takes a credit that is still on its pins, so the network is not idle.
    bool credit_on_pins_ = false;
    std::uint64_t switched_flits_ = 0;
    Activity activity_;
};

}  // namespace cubenoc
