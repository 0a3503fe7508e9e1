// hops.csv: the cycle, the port and the VC with which each packet's head entered and left each
// router.
#pragma once

#include <map>

#include "testbench/experiment/driver.hpp"
#include "testbench/experiment/tables.hpp"

namespace cubenoc {

/// It watches the pins of all routers, and so must be made before the first flit. The fabric must
/// not be stepped after it is gone.
class HopTable final : public Observer {
public:
    /// The bench must outlive it.
    HopTable(const std::filesystem::path& folder, const Bench& bench);

    void on_sent(const Message& message, MessageSlot slot, Cycle now) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    void commit();

private:
    /// The source, the message and the head's offset in it.
    using PacketId = std::tuple<CoreId, std::uint32_t, std::uint32_t>;
    struct Packet {
        /// Null if no workload sent it, as for a packet of an AXI bridge.
        const Workload* workload = nullptr;
        CoreId destination{};
        std::uint32_t hop = 0;
        /// Where and when it entered the router that holds it, if one does.
        std::optional<PortId> input;
        unsigned vc = 0;
        Cycle cycle = 0;
    };

    void enter(PortId input, const FlitPins& head, Cycle now);
    void leave(PortId output, const FlitPins& head, Cycle now);
    void begin_row(const PacketId& id, const Packet& packet);

    CsvFile table_;
    const Bench& bench_;
    const Topology& topology_;
    /// Of the messages in flight, by their source and id.
    std::map<std::pair<CoreId, std::uint32_t>, const Workload*> workloads_;
    std::map<PacketId, Packet> packets_;
};

}  // namespace cubenoc
