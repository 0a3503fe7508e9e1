// A network interface with its cores' queues.
#pragma once

#include <deque>

#include "hw/node/sites.hpp"
#include "hw/systemc/sinks.hpp"

namespace cubenoc {

class Endpoint {
public:
    /// The design and the sinks outlive it.
    Endpoint(const Design& design, const InterfaceSite& site, Sinks& sinks);

    void send(const Message& message);
    /// Queued messages start again.
    void reset();

    /// The first half of a cycle, as in InterfaceDevice, and the second.
    void arrive(Cycle now, const PortPins& in, PortPins& out);
    void inject();

private:
    struct Outgoing {
        Message message;
        /// Of its next flit.
        Header header;
    };

    const Design& design_;
    InterfaceSite site_;
    Sinks& sinks_;
    std::unique_ptr<InterfaceDevice> device_;
    CorePins pins_;
    /// Indexed as CorePins::offers.
    std::vector<std::deque<Outgoing>> queues_;
};

}  // namespace cubenoc
