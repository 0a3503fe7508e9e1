// What travels on a link: a flit's header and payload one way, credits the other.
// docs/router-contract.md gives each field's bits.
#pragma once

#include <cubenoc/types.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace cubenoc {

/// The newest version of docs/router-contract.md. Each version contains those before it.
inline constexpr unsigned kContractVersion = 2;

/// One link of a source route.
struct Hop {
    std::uint8_t port = 0;
    std::uint8_t vc_class = 0;
    /// The router may take any lane of the edge to which `port` belongs.
    bool any_lane = false;
    friend bool operator==(const Hop&, const Hop&) = default;
};

/// What the routers do with a flit on a tree. All but the first are reductions, which take the
/// payload as signed 32-bit elements. A sum wraps round.
enum class TreeOperation : std::uint8_t { multicast, sum, minimum, maximum };

/// Every flit has one, beside its payload. Routers read, and rewrite, only that of a head.
struct Header {
    RouterId destination{};
    /// Valiant's routing goes here in phase 0, and on to `destination` in phase 1.
    RouterId intermediate{};
    /// Bit d set: half way round dimension d, go in the - direction.
    std::uint16_t ties = 0;
    /// The destination's index among the cores, and then the memories, of its router.
    std::uint8_t core = 0;
    /// 0 for any port of that core; else its port number plus 1.
    std::uint8_t eject = 0;
    std::uint8_t vnet = 0;
    /// The class that the last router routed it in.
    std::uint8_t vc_class = 0;
    std::uint8_t phase = 0;
    bool head = false;
    bool tail = false;
    /// The message's last flit.
    bool last = false;
    /// Source, message and offset (in flits) are the flit's identity.
    CoreId source{};
    std::uint32_t message = 0;
    std::uint32_t offset = 0;
    /// The hops of a source route that are still to be taken. It views the message's own route.
    std::span<const Hop> route;
    /// It counts only on a tree.
    TreeOperation operation = TreeOperation::multicast;
};

bool operator==(const Header& a, const Header& b);

/// A flit on a port's pins for one cycle. The other fields count only while `valid`.
struct FlitPins {
    bool valid = false;
    /// vnet * RouterParameters::vcs + the VC within that virtual network. The tree slots follow.
    std::uint8_t vc = 0;
    Header header;
    std::vector<std::byte> payload;
    friend bool operator==(const FlitPins&, const FlitPins&) = default;
};

struct CreditPins {
    bool valid = false;
    std::uint8_t vc = 0;
    friend bool operator==(const CreditPins&, const CreditPins&) = default;
};

/// What enters, or what leaves, one port in one cycle.
struct PortPins {
    FlitPins flit;
    CreditPins credit;
};

/// A run's digest is the wrapping sum of this hash over its delivered flits.
std::uint64_t flit_digest(const Header& header, std::span<const std::byte> payload, Cycle arrival);

}  // namespace cubenoc
