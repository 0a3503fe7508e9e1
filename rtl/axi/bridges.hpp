// The AXI bridges of one network: which there are, their modules and pins, and what they need of
// the network. docs/axi.md describes them.
#pragma once

#include <set>
#include <string_view>

#include "rtl/export/header_layout.hpp"
#include "rtl/export/sv_module.hpp"

namespace cubenoc {

/// Each bridge has a table of all endpoints, and each manager's bridge has the whole address map.
inline constexpr std::uint32_t kMaxAxiEndpoints = 1024;
inline constexpr std::size_t kMaxAxiRegions = 1024;
/// No burst leaves its page.
inline constexpr unsigned kAxiPageLsb = 12;
inline constexpr std::uint64_t kAxiPageBytes = 1U << kAxiPageLsb;

/// Whole pages of the address map.
struct AxiRegion {
    std::uint64_t base = 0;
    std::uint64_t bytes = 0;
    CoreId target{};
};

/// Each number mirrors the key axi.* of its name.
struct AxiParameters {
    /// AXI4-Stream, which has no addresses and no reads. Else AXI4.
    bool stream = false;
    unsigned data_bits = 128;
    unsigned address_bits = 32;
    unsigned id_bits = 4;
    unsigned user_bits = 1;
    unsigned outstanding = 16;
    unsigned burst_beats = 256;
    unsigned read_beats = 512;
    /// In ascending order.
    std::vector<AxiRegion> map;
    /// The endpoints whose subordinates are AXI4-Lite parts.
    std::set<CoreId> lite_subordinates;

    unsigned beat_bytes() const { return data_bits / 8; }
    std::string_view interface() const { return stream ? "axi_stream" : "axi4"; }
};

struct BridgeKind {
    /// Of what it serves. Its module is cubenoc_NAME_bridge.
    std::string_view name;
    unsigned offer_vnet = 0;
    unsigned arrival_vnet = 0;

    friend bool operator==(const BridgeKind&, const BridgeKind&) = default;
};

inline constexpr BridgeKind kManagerBridge{"manager", 0, 1};
inline constexpr BridgeKind kSubordinateBridge{"subordinate", 1, 0};
inline constexpr BridgeKind kStreamBridge{"stream", 0, 0};

/// A pin on the core's side of a bridge.
struct AxiPin {
    std::string name;
    bool input = true;
    unsigned bits = 1;
};

class Bridges {
public:
    /// `design` has the ordered virtual networks that the interface needs.
    Bridges(const Design& design, AxiParameters axi);

    const AxiParameters& axi() const { return axi_; }
    /// The network between the bridges. It has whole packets, long ones, and a sideband.
    const Design& design() const { return design_; }
    /// Bridges number no messages and no flits, so those two fields have their least width.
    const HeaderLayout& layout() const { return layout_; }

    std::vector<BridgeKind> kinds() const;
    /// The first so many endpoints have pins for that kind.
    std::uint32_t slices(BridgeKind kind) const;
    /// Of those, an endpoint that the address map does not name has no subordinate's bridge.
    bool has(BridgeKind kind, CoreId endpoint) const;

    SvModule module(BridgeKind kind) const;
    std::vector<AxiPin> pins(BridgeKind kind) const;
    /// The width of an endpoint's number.
    unsigned number_bits() const;
    /// The strap `routes_i` of that endpoint's bridge, and its width.
    std::vector<std::uint32_t> routes(BridgeKind kind, CoreId endpoint) const;
    unsigned routes_bits() const;

private:
    AxiParameters axi_;
    Design design_;
    HeaderLayout layout_;
};

}  // namespace cubenoc
