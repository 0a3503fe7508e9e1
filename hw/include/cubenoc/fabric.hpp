// The whole network as a plain class, stepped by its caller. It needs no SystemC; Network and
// StructuralNetwork put one under SystemC's time.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/routing.hpp>

#include <functional>
#include <memory>

namespace cubenoc {

class Datapath;

inline constexpr unsigned kMaxThreads = 256;

/// Event counts of one router port since the reset.
struct PortCounters {
    std::uint64_t flits_out = 0;
    /// The rest is about the port's input buffers. Their content, summed over all cycles:
    std::uint64_t buffered_flit_cycles = 0;
    /// The most that one VC has held.
    std::uint32_t peak_flits = 0;
    /// Cycles, summed over VCs, that a flit at the front of its queue lost: because no output VC
    /// was free, another head won that VC, there was no credit, or another flit won the switch.
    std::uint64_t vc_busy_stalls = 0;
    std::uint64_t vc_arbitration_stalls = 0;
    std::uint64_t credit_stalls = 0;
    std::uint64_t switch_stalls = 0;
    /// False for a router that is seen only at its pins.
    bool stalls_known = true;
};

/// An input VC whose front flit cannot move.
struct WaitingVc {
    PortId input;
    unsigned vc = 0;
    /// The output ports and VCs that it waits for: a free VC if `needs_vc`, else a credit.
    PortMask outputs = 0;
    VcMask output_vcs = 0;
    bool needs_vc = false;
    CoreId source{};
    RouterId destination{};
};

/// Totals since the reset.
struct FlitCounts {
    std::uint64_t injected = 0;
    std::uint64_t delivered = 0;
    /// Times that a flit crossed a switch. While flits are under way and neither this count nor the
    /// two above change, the network is stuck.
    std::uint64_t switched = 0;
};

/// Whether `core` refuses flits of a virtual network in a cycle. Tree slot s counts as virtual
/// network RouterParameters::vnets + s.
using SinkStall = std::function<bool(CoreId core, unsigned vnet, Cycle now)>;

class Fabric {
public:
    /// Throws InvalidInput for parameters past their limits. It does not check for deadlock.
    ///
    /// The routers are stepped on `threads` threads, which changes no result. Observers are called
    /// only on the thread that calls `step`, but the routing function is called on all.
    explicit Fabric(Design design, unsigned threads = 1);
    ~Fabric();
    Fabric(const Fabric&) = delete;
    Fabric& operator=(const Fabric&) = delete;

    const Design& design() const;
    unsigned threads() const;

    /// Attaches a monitor, which hears of every message. Observers must live until they are
    /// detached, and have their `on_cycle` called in the order of attachment.
    void attach(Observer& observer);
    /// Attaches an observer that hears only of the cycles, and of the messages that it owns.
    void attach_owner(Observer& owner);
    /// Messages that it owns go on without an owner.
    void detach(Observer& observer);
    void stall_sinks(SinkStall stall);

    /// Queues a message. Its head can leave in the present cycle, unless that cycle's injections
    /// have begun. Throws InvalidInput for a field that is out of range.
    ///
    /// On a tree, observers hear of a multicast as one message for each other member. Each member
    /// sends a message of its own to a reduction, and the result arrives as that message's flits.
    void send(const Message& message);
    /// The same for a message that has an owner, which hears of its progress after the monitors and
    /// must be detached before it goes away. Each owner may number its messages as it likes: if
    /// another owner has that id in flight from the same core, this message gets an unused one.
    MessageSlot send_as(Observer& owner, const Message& message);

    /// Sends the message to several destinations, and returns the slot of the message for each.
    /// They must be the other members of Message::tree. Without a tree the interface sends copies.
    std::vector<MessageSlot> multicast(Observer& owner, const Message& message,
                                       std::span<const CoreId> destinations);

    /// The cycle being simulated or, between steps, the next.
    Cycle now() const;
    /// Simulates one cycle. Returns the next in which anything can happen, or kNever.
    Cycle step();
    /// Moves on to `cycle`, which is no later than what `step` returned.
    void skip_to(Cycle cycle);
    /// Steps until nothing is left to happen or `stop` is called.
    void run();
    /// Makes the present or, between steps, the next `step` return kNever.
    void stop();
    /// Back to cycle 0 and empty. Observers stay attached.
    void reset();

    /// Sent and not yet delivered.
    std::uint64_t messages_in_flight() const;
    /// Those of them that are held up until another member sends its part of a reduction.
    std::uint64_t messages_awaiting_members() const;
    /// No flit or credit is queued or under way, or all have come to rest and await members.
    bool idle() const;
    FlitCounts flits() const;
    PortCounters counters(PortId port) const;
    std::vector<WaitingVc> waiting_vcs() const;
    /// Credits of routers and interfaces that are not with them. A drained network has none.
    std::uint64_t credits_out() const;
    /// The share of occupied input VCs that moved a flit in the last cycle; 1 if none is occupied.
    double mobility() const;

    /// For the library's own bindings; Datapath is not an installed class.
    Datapath& datapath();
    void replace_datapath(std::unique_ptr<Datapath> datapath);

    /// Called by `send`, so that whoever steps a sleeping network can wake it.
    void on_wake(std::function<void()> wake);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cubenoc
