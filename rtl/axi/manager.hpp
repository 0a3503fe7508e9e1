// The model of a core on a manager's bridge. It makes bursts of the core's messages in their order,
// and gives each target an ID of its own as far as the IDs reach.
#pragma once

#include "rtl/axi/accesses.hpp"

namespace cubenoc {

class Manager {
public:
    /// The bench and `under_way` outlive it.
    Manager(const CoreBench& bench, const BridgeInstance& bridge, BurstsUnderWay& under_way);

    void receive(Cycle now);
    void send(Cycle now);
    bool idle() const { return open_.empty() && reads_.empty() && writes_.empty(); }

private:
    void begin_access(Cycle now);
    const AxiRegion& region_of(CoreId target) const;
    std::uint64_t id_of(const AxiBurst& burst) const;
    void send_request(RequestPins& pins, std::deque<AxiBurst>& due);
    void send_data();
    void take_response(bool read, Cycle now);

    const CoreBench& bench_;
    const AxiParameters& axi_;
    CoreId core_;
    AxiPort port_;
    BurstsUnderWay& under_way_;
    /// The bursts whose AR, AW and W are still to be sent.
    std::deque<AxiBurst> reads_;
    std::deque<AxiBurst> writes_;
    std::deque<AxiBurst> data_;
    /// Those that wait for their responses: by whether they read and by ID, oldest first.
    std::map<std::pair<bool, std::uint64_t>, std::deque<AxiBurst>> open_;
    std::uint64_t pages_ = 0;
};

}  // namespace cubenoc
