// The model of a core or a memory on a subordinate's bridge. It answers its reads in order, and its
// writes in order, and takes AW only once it sees W.
#pragma once

#include "rtl/axi/accesses.hpp"

namespace cubenoc {

class Subordinate {
public:
    /// The bench and `under_way` outlive it.
    Subordinate(const CoreBench& bench, const BridgeInstance& bridge, BurstsUnderWay& under_way);

    void receive(Cycle now);
    void send(Cycle now);

private:
    struct Taken {
        AxiBurst burst;
        /// As it was on the pins.
        std::uint64_t id = 0;
    };

    /// The bursts of which the one on those pins must be the first.
    std::deque<AxiBurst>& due_on(const RequestPins& pins, bool read, Cycle now);
    void take_read(bool refuses, Cycle now);
    void take_write(bool refuses, Cycle now);
    void deliver(const std::shared_ptr<AxiAccess>& access, std::span<const std::byte> bytes,
                 Cycle now);
    bool can_answer(const std::deque<Taken>& taken, Cycle now);

    const CoreBench& bench_;
    const AxiParameters& axi_;
    CoreId endpoint_;
    AxiPort port_;
    BurstsUnderWay& under_way_;
    /// Oldest first: the reads, the writes that wait for data, and the writes that have it.
    std::deque<Taken> reads_;
    std::deque<Taken> filling_;
    std::deque<Taken> writes_;
    /// The accesses whose replies have not left their queue whole, in the order of their delivery.
    std::deque<std::shared_ptr<AxiAccess>> unanswered_;
};

}  // namespace cubenoc
