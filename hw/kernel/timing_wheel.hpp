// Whatever is on a wire waits here, under the cycle in which it takes effect. So an empty register
// costs nothing.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "hw/flit/flit_pool.hpp"

namespace cubenoc {

/// What a wire ends in. Each has a list of its own in the wheel, so delivery does not branch.
enum class Receiver : std::uint8_t {
    none,
    router_flit,
    router_credit,
    ejector_flit,
    injector_credit,
    half_duplex_flit,
    /// At an end of a link between dies.
    queue_flit,
    queue_credit,
    device_flit,
    device_credit,
    /// The flit or the credit goes on in another partition.
    crossing,
    count
};

/// The lists that one cycle has in the wheel. A power of two lets a mask find a list.
inline constexpr unsigned kListsPerCycle = std::bit_ceil(static_cast<unsigned>(Receiver::count));

/// A flit or a credit on its way.
struct Signal {
    /// A router, an interface, a half-duplex link, a link queue or a crossing, and its port or
    /// side.
    std::uint32_t part;
    std::uint16_t port;
    std::uint16_t vc;
    FlitRef flit;
};

struct Wire {
    Wire() = default;
    /// The delay is from the cycle on the sender's pins to the one in which the receiver acts.
    Wire(Receiver receiver, std::uint32_t to_part, unsigned to_port, unsigned delay_cycles)
        : part(to_part),
          port(to_port),
          list(delay_cycles * kListsPerCycle + static_cast<unsigned>(receiver)) {}

    Receiver receiver() const { return static_cast<Receiver>(list % kListsPerCycle); }
    bool carries_credits() const {
        return receiver() == Receiver::router_credit || receiver() == Receiver::injector_credit ||
               receiver() == Receiver::device_credit || receiver() == Receiver::queue_credit;
    }
    unsigned delay_cycles() const { return list / kListsPerCycle; }
    Wire later(unsigned cycles) const { return with(receiver(), delay_cycles() + cycles); }
    Wire with(Receiver other, unsigned cycles) const { return {other, part, port, cycles}; }

    std::uint32_t part = 0;
    std::uint32_t port : 8 = 0;
    /// Its list in the wheel, counted from the first of the sender's cycle.
    std::uint32_t list : 24 = 0;
};

class TimingWheel {
    class List;

public:
    explicit TimingWheel(unsigned longest_delay_cycles)
        : lists_(std::size_t{std::bit_ceil(longest_delay_cycles + 1)} * kListsPerCycle),
          mask_(lists_.size() - 1) {}

    /// Sends what is on the pins in one cycle. A loop keeps it in registers.
    class Sender {
    public:
        Sender(TimingWheel& wheel, Cycle on_pins)
            : wheel_(wheel),
              lists_(wheel.lists_.data()),
              first_(on_pins * kListsPerCycle),
              mask_(wheel.mask_) {}
        ~Sender() { wheel_.pending_ += sent_; }
        Sender(const Sender&) = delete;
        Sender& operator=(const Sender&) = delete;

        void send(Wire wire, unsigned vc, FlitRef flit = {}) {
            lists_[(first_ + wire.list) & mask_].append() = {wire.part,
                                                             static_cast<std::uint16_t>(wire.port),
                                                             static_cast<std::uint16_t>(vc), flit};
            ++sent_;
        }

    private:
        TimingWheel& wheel_;
        List* lists_;
        std::uint64_t first_;
        std::uint64_t mask_;
        std::uint64_t sent_ = 0;
    };

    void send(Wire wire, Cycle on_pins, unsigned vc, FlitRef flit = {}) {
        Sender(*this, on_pins).send(wire, vc, flit);
    }

    /// Hands what is due to `receive`, which must not send to the same receiver without a delay.
    template <class Receive>
    void deliver(Receiver receiver, Cycle now, const Receive& receive) {
        List& signals = due(receiver, now);
        for (const Signal signal : signals) {
            receive(signal);
        }
        pending_ -= signals.cut_at(signals.begin());
    }

    /// Removes from what is due the signals for which `taken` holds.
    template <class Taken>
    void take_if(Receiver receiver, Cycle now, const Taken& taken) {
        List& signals = due(receiver, now);
        pending_ -= signals.cut_at(std::remove_if(signals.begin(), signals.end(), taken));
    }

    bool has_due(Receiver receiver, Cycle now) {
        List& signals = due(receiver, now);
        return signals.begin() != signals.end();
    }
    bool empty() const { return pending_ == 0; }

private:
    /// Unlike a vector's, its growth takes no reference to the new element, which would force every
    /// signal through memory.
    class List {
    public:
        Signal* begin() { return room_.data(); }
        Signal* end() { return end_; }
        Signal& append() {
            if (end_ == room_.data() + room_.size()) [[unlikely]] {
                grow();
            }
            return *end_++;
        }
        /// Returns how many it has dropped.
        std::size_t cut_at(Signal* end) { return std::exchange(end_, end) - end; }

    private:
        [[gnu::noinline]] void grow() {
            const std::size_t size = room_.size();
            room_.resize(2 * size + 1);
            end_ = room_.data() + size;
        }

        std::vector<Signal> room_;
        Signal* end_ = nullptr;
    };

    List& due(Receiver receiver, Cycle cycle) {
        return lists_[(cycle * kListsPerCycle + static_cast<unsigned>(receiver)) & mask_];
    }

    std::vector<List> lists_;
    std::uint64_t mask_;
    std::uint64_t pending_ = 0;
};

}  // namespace cubenoc
