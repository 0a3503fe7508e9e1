// Writes every message of a run as a trace which, replayed, delivers in the same cycles.
#pragma once

#include <cubenoc/fabric.hpp>

#include "traffic/formats/csv.hpp"

namespace cubenoc {

/// Attach it to the fabric. Rows go to `sink` as the run goes; its ranks are the cores and the
/// memories. It writes only the columns that matter on this design.
class Recorder final : public Observer {
public:
    /// With `streams` above 0, messages have streams below that number, and the trace keeps the
    /// stream and the size of the packets of each.
    Recorder(Design design, CsvWriter::Sink sink, std::size_t streams = 0);
    void on_sent(const Message& message, MessageSlot slot, Cycle now) override;
    void on_injected(const Message& message, MessageSlot slot, Cycle now) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    /// A workload may sum or compute after its last message. That time becomes a row of compute.
    void end_at(Cycle cycle);

private:
    /// The messages of one stream and virtual network at one injection port.
    struct Queue {
        std::uint32_t waiting = 0;
        /// It has had a message to send in every cycle from `busy_since` up to `idle_from`.
        Cycle busy_since = 0;
        Cycle idle_from = 0;
    };

    /// Null for a message that goes beside a shared port.
    Queue* queue_of(const Message& message);
    Cycle replay_cycle(const Message& message, Cycle now);
    void write_row(const Message& message, Cycle cycle, std::uint64_t bytes);
    void write_route(const Message& message);

    Design design_;
    RoutingNeeds needs_;
    std::size_t streams_;
    CsvWriter writer_;
    std::vector<Queue> queues_;
    std::uint64_t in_flight_ = 0;
    std::optional<Cycle> last_delivery_;
    /// Rises whenever the network has run empty.
    std::uint32_t step_ = 0;
};

}  // namespace cubenoc
