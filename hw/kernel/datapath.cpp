#include "hw/kernel/datapath.hpp"

#include "hw/base/require.hpp"

namespace cubenoc {

void Datapath::require_swappable(const Topology& topology, RouterId router) const {
    require_range("a router's number", index(router), 0, topology.routers() - 1);
    if (!idle()) {
        throw std::logic_error("a router can be replaced or probed only while the network is idle");
    }
}

// NOLINTBEGIN(performance-unnecessary-value-param): overrides keep these arguments.
void Datapath::replace_router(RouterId /*router*/, std::unique_ptr<Device> /*device*/) {
    throw std::logic_error("this datapath cannot replace a router");
}

void Datapath::tamper(Tamper /*fault*/) {
    throw std::logic_error("this datapath cannot plant a fault");
}

void Datapath::probe(RouterId /*router*/, Probe /*watcher*/) {
    throw std::logic_error("this datapath cannot show a router's pins");
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace cubenoc
