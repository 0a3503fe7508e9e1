// The AXI4 transactions that carry the workloads' messages, as managers and subordinates share
// them.
//
// A read of a memory workload is an AXI4 read, whose data is the memory's reply. Any other message
// is written to its destination's first region. The last B of a write to a memory waits for the
// memory's reply, and every other B comes at once.
#pragma once

#include <deque>

#include "rtl/axi/bridged_cores.hpp"

namespace cubenoc {

/// One parcel of a request, in one burst or several.
struct AxiAccess {
    Parcel request;
    bool read = false;
    /// That it reads or writes.
    std::size_t bytes = 0;
    bool awaits_reply = false;
    Parcel reply;
};

/// An INCR burst of the full width, from the start of a page.
struct AxiBurst {
    std::shared_ptr<AxiAccess> access;
    /// Its part of the access's bytes.
    std::size_t first = 0;
    std::size_t bytes = 0;
    unsigned beats = 1;
    /// Relative to the region.
    std::uint64_t address = 0;
    /// The beats that its holder has sent or taken.
    unsigned done_beats = 0;
    /// When the subordinate had all that it needs to answer.
    Cycle taken = 0;

    bool ends_access() const { return first + bytes == access->bytes; }
    bool at_last_beat() const { return done_beats + 1 == beats; }
};

/// The bursts between a manager's pins and a subordinate's: by those two and by whether they read,
/// oldest first.
using BurstsUnderWay = std::map<std::tuple<CoreId, CoreId, bool>, std::deque<AxiBurst>>;

/// AR or AW.
struct RequestPins {
    RequestPins(const Instance& bridge, std::string prefix, ChannelContext& context)
        : channel(bridge, std::move(prefix), context),
          id(channel.pin("id")),
          address(channel.pin("addr")),
          len(channel.pin("len")) {}

    AxiChannel channel;
    Pin id;
    Pin address;
    Pin len;
};

/// The five channels of a bridge.
struct AxiPort {
    AxiPort(const Instance& bridge, const std::string& prefix, const CoreBench& bench)
        : ar(bridge, prefix + "ar", bench.context),
          aw(bridge, prefix + "aw", bench.context),
          w(bridge, prefix + 'w', bench.context),
          r(bridge, prefix + 'r', bench.context),
          b(bridge, prefix + 'b', bench.context),
          w_beat(w.pin("data"), w.pin("strb"), bench.options.axi.beat_bytes()),
          r_beat(r.pin("data"), {}, bench.options.axi.beat_bytes()) {}

    RequestPins ar;
    RequestPins aw;
    AxiChannel w;
    AxiChannel r;
    AxiChannel b;
    BeatPins w_beat;
    BeatPins r_beat;
    Pin w_last = w.pin("last");
    Pin r_last = r.pin("last");
    Pin r_id = r.pin("id");
    Pin r_response = r.pin("resp");
    Pin b_id = b.pin("id");
    Pin b_response = b.pin("resp");
};

}  // namespace cubenoc
