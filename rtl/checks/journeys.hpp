// Follows each head from router to router, wherever routers are watched. It holds the hops to the
// routing function, if asked to, and notices a packet that never arrives because it keeps moving.
#pragma once

#include <map>

#include "hw/flit/header_fields.hpp"
#include "hw/router/route_computer.hpp"
#include "rtl/own/router_choice.hpp"

namespace cubenoc {

class Journeys {
public:
    /// In a user's own flit format no header tells a head's class, so that is worked out here.
    Journeys(Design design, RouteCheck check, bool own_format);
    Journeys(const Journeys&) = delete;
    Journeys& operator=(const Journeys&) = delete;

    /// What the routing function allows the head that came by `input`; no ports if it has no
    /// answer.
    Candidates allowed(PortId input, Header head) const;

    /// The head leaves. Returns what is wrong with that hop, if hops are checked. Throws
    /// ProtocolError for a packet that has taken too many.
    std::optional<std::string> hop(Cycle now, PortId input, unsigned output, unsigned vc,
                                   const Header& head);
    void end(const Header& head) { journeys_.erase(identity_of(head)); }
    void clear();

    /// For people, the first hop by a port that the routing function does not give; else empty.
    const std::string& first_stray() const { return first_stray_; }

private:
    struct Journey {
        std::vector<PortId> outputs;
        HeaderUpdate update;
        /// As `first_stray`, for this packet.
        std::string stray;
    };

    std::string stray_words(PortId output, PortMask allowed, const Header& head) const;
    [[noreturn]] void report_circling(Cycle now, const Journey& journey, const Header& head) const;

    /// No virtual network is ordered in it, since any router may then choose in its own way.
    Design design_;
    RouteCheck check_;
    bool own_format_;
    std::vector<VcClasses> classes_;
    std::vector<RouteComputer> computers_;
    std::map<FlitIdentity, Journey> journeys_;
    std::string first_stray_;
};

/// "the packet of message 7 from core 2 to router 5 (1,1)"
std::string packet_name(const Topology& topology, const Header& head);

}  // namespace cubenoc
