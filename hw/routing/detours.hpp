// Deadlock-free routes on a cube with holes. Within one class of VCs a route goes in dimension
// order, and a detour goes on in a higher class. On a torus each class also has a dateline in each
// ring, which a route can cross only by going on in a higher class.
//
// A *leg* is one direction of one dimension in one class. Routes take legs in rising order, and no
// leg closes a ring, so no dependency cycle can close.
#pragma once

#include "hw/routing/properties.hpp"

namespace cubenoc {

struct DetourLeg {
    unsigned dimension = 0;
    bool minus = false;
    /// The edge by which it leaves each router.
    unsigned edge = 0;
    unsigned vc_class = 0;
};

/// The legs of so many classes, in their order.
std::vector<DetourLeg> detour_legs(const Cube& cube, const Course& course, unsigned classes);

struct DetourPlan {
    static constexpr std::uint8_t kNoLeg = 0xff;

    std::vector<DetourLeg> legs;
    /// The leg in which a packet leaves, by destination router, then by the leg in which the packet
    /// came, then by router. One more leg than there are stands for a packet from an endpoint.
    std::vector<std::uint8_t> next;
};

/// The shortest routes that `legs` allow, of which there are fewer than kNoLeg. Among those, a
/// route leaves dimension order only to relieve a link that uniform traffic loads heavily. Returns
/// nothing if some endpoints cannot reach each other.
std::optional<DetourPlan> plan_detours(const Topology& topology, std::vector<DetourLeg> legs);

}  // namespace cubenoc
