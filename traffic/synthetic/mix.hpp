// Synthetic traffic with several kinds of packet, of which some may be answered by a reply.
#pragma once

#include <cubenoc/random.hpp>
#include <cubenoc/types.hpp>

#include <deque>
#include <optional>
#include <vector>

namespace cubenoc {

struct PacketKind {
    unsigned flits = 1;
    /// Of a core's packets, without its replies.
    double share = 1;
    /// Unset, it is the workload's.
    std::optional<std::uint8_t> vnet;
    /// 0 for no reply.
    unsigned reply_flits = 0;
    std::uint8_t reply_vnet = 0;
};

/// The shares add up to 1.
using PacketMix = std::vector<PacketKind>;

/// What one packet puts into the network, with its reply.
double mean_flits(const PacketMix& mix);
unsigned longest_flits(const PacketMix& mix);
const PacketKind& draw_kind(const PacketMix& mix, Random& random);

struct MixedPacket {
    CoreId source{};
    CoreId destination{};
    const PacketKind* kind = nullptr;
    Cycle created = 0;
    /// Its place among the packets that the asking core has created.
    std::uint64_t number = 0;
    /// For a reply, the creation of the packet that it answers; else kNever.
    Cycle asked = kNever;

    bool is_reply() const { return asked != kNever; }
    unsigned flits() const { return is_reply() ? kind->reply_flits : kind->flits; }
};

/// The packets that wait at the cores for a port. Each port takes one packet at a time, and a
/// core's replies go before its own packets.
class MixQueues {
public:
    MixQueues(std::uint32_t cores, unsigned ports) : cores_(cores, {.free_ports = ports}) {}

    /// A reply can leave from the cycle after its creation.
    void push(const MixedPacket& packet);
    /// A packet of that core has left.
    void free_port(CoreId core);
    /// Moves the packets that can leave in this cycle into `leaving`.
    void take(Cycle now, std::vector<MixedPacket>& leaving);
    /// Whether `take` may find any in the next cycle.
    bool has_work() const { return !changed_.empty(); }

private:
    struct Core {
        unsigned free_ports = 0;
        std::deque<MixedPacket> replies;
        std::vector<MixedPacket> own;
    };

    std::vector<Core> cores_;
    /// The cores at which something has changed since they were last served.
    std::vector<CoreId> changed_;
};

}  // namespace cubenoc
