// Which queue and which sink of an exported network a message uses.
#pragma once

#include "hw/node/sites.hpp"

namespace cubenoc {

class NetworkPins {
public:
    /// The design outlives it.
    explicit NetworkPins(const Design& design)
        : design_(design), sites_(network_sites(design)), first_site_(design.topology->routers()) {
        for (auto site = static_cast<std::uint32_t>(sites_.size()); site-- > 0;) {
            first_site_[index(design.topology->router_of(sites_[site].first_core))] = site;
        }
    }

    /// There is one for each sink.
    const std::vector<InterfaceSite>& sites() const { return sites_; }

    /// The interface that takes the message, and the message's queue among those of all interfaces.
    std::pair<std::uint32_t, std::uint32_t> entry(Message message) const {
        std::uint8_t turn = 0;
        const std::uint32_t number =
            first_site(message.source) + choose_site(design_, message, turn);
        const InterfaceSite& site = sites_[number];
        const std::uint32_t core = index(message.source) - index(site.first_core);
        return {number, site.first_queue + core * core_vnets(design_.router) +
                            queue_vnet(design_, message)};
    }

    /// Those of the endpoint's port 0.
    std::uint32_t first_queue(CoreId endpoint) const {
        const InterfaceSite& site = sites_[first_sink(endpoint)];
        return site.first_queue +
               (index(endpoint) - index(site.first_core)) * core_vnets(design_.router);
    }
    std::uint32_t first_sink(CoreId endpoint) const {
        return first_site(endpoint) + first_site_of(*design_.topology, endpoint);
    }

private:
    std::uint32_t first_site(CoreId endpoint) const {
        return first_site_[index(design_.topology->router_of(endpoint))];
    }

    const Design& design_;
    std::vector<InterfaceSite> sites_;
    /// By router.
    std::vector<std::uint32_t> first_site_;
};

}  // namespace cubenoc
