#include "testbench/monitors/latency.hpp"

#include <nlohmann/json.hpp>

namespace cubenoc {

void LatencyMonitor::add_fields(Json& result) const {
    result["packets"] = {{"measured", packet.count()}};
    result["latency"] = {{"packet", statistics(packet)},
                         {"queueing", statistics(queueing)},
                         {"network", statistics(network)},
                         {"flit", statistics(flit)}};
}

void LatencyMonitors::with_total(const std::function<void(const LatencyMonitor&)>& read) const {
    // The histograms of a long run are large, so those of a single workload are not copied.
    if (monitors_.size() == 1) {
        return read(monitors_.front());
    }
    LatencyMonitor total;
    for (const LatencyMonitor& monitor : monitors_) {
        total.packet += monitor.packet;
        total.queueing += monitor.queueing;
        total.network += monitor.network;
        total.flit += monitor.flit;
    }
    read(total);
}

}  // namespace cubenoc
