// What each router's share of a network costs in one technology: the router itself, its interfaces,
// and the links and wires that leave it.
#pragma once

#include "rtl/power/technology.hpp"

namespace cubenoc {

enum class CostPart : std::uint8_t {
    buffers,
    crossbar,
    allocation,
    trees,
    interfaces,
    links,
    wires,
    die_links
};
inline constexpr std::array<std::string_view, 8> kCostParts{
    "buffers", "crossbar", "allocation", "trees", "interfaces", "links", "wires", "die_links"};
/// The first so many make up a router, and the first so many consist of cells.
inline constexpr std::size_t kRouterParts = 4;
inline constexpr std::size_t kCellParts = 6;

/// One figure for each part.
struct ByPart {
    std::array<double, kCostParts.size()> values{};

    double& operator[](CostPart part) { return values.at(static_cast<std::size_t>(part)); }
    void add(const ByPart& more, double times = 1);
    double sum(std::size_t parts = kCostParts.size()) const;
};

struct StandingByPart {
    ByPart area_um2;
    ByPart leakage_mw;
    /// In each cycle.
    ByPart clock_pj;

    void add(const StandingByPart& more, double times = 1);
};

/// The costs of a port of a router, with all that lies behind it.
struct PortCosts {
    StandingByPart standing;
    /// For a flit that crosses the router and leaves by this port.
    ByPart flit_pj;
    double wire_mm = 0;
    bool between_dies = false;
};

class NetworkCosts {
public:
    /// The design outlives it.
    NetworkCosts(const Design& design, HeaderLayout layout, Technology technology);

    const Technology& technology() const { return technology_; }
    /// Of the router alone.
    const StandingByPart& router(RouterId router) { return shape_of(router).router; }
    const PortCosts& port(PortId port);
    /// For a flit that passes a buffer, for one that goes beside the router, and for the sum of two
    /// flits.
    double buffer_pj(RouterId router) { return shape_of(router).flit_pj[CostPart::buffers]; }
    double bypass_pj(RouterId router) { return shape_of(router).interface_pj; }
    double addition_pj(RouterId router) { return shape_of(router).addition_pj; }

    /// Of the routers asked about so far: "vcs is 12, and the fit had 1 to 6".
    std::vector<std::string> extrapolations() const;

private:
    /// Routers with the same numbers of ports and of link ports cost the same.
    struct Shaped {
        PartShape shape;
        StandingByPart router;
        ByPart flit_pj;
        double interface_pj = 0;
        double addition_pj = 0;
        /// By the kind of port: its latency, rate and length, or whether cores share it.
        std::map<std::array<unsigned, 4>, PortCosts> ports;
    };

    Shaped& shape_of(RouterId router);
    StandingByPart standing(std::string_view formulas, CostPart part, const PartShape& shape) const;
    void add_interfaces(PortCosts& costs, const PartShape& shape, unsigned sharing_cores) const;
    void add_link(PortCosts& costs, const PartShape& shape, PortId port) const;
    void add_queues(PortCosts& costs, PartShape shape, unsigned depth, bool passed) const;

    const Design& design_;
    HeaderLayout layout_;
    Technology technology_;
    std::map<std::pair<unsigned, unsigned>, Shaped> shapes_;
};

}  // namespace cubenoc
