#include "rtl/axi/subordinate.hpp"

#include <fmt/core.h>

#include <limits>

namespace cubenoc {

Subordinate::Subordinate(const CoreBench& bench, const BridgeInstance& bridge,
                         BurstsUnderWay& under_way)
    : bench_(bench),
      axi_(bench.options.axi),
      endpoint_(bridge.endpoint),
      port_(*bridge.instance, "m_axi_", bench),
      under_way_(under_way) {}

std::deque<AxiBurst>& Subordinate::due_on(const RequestPins& pins, bool read, Cycle now) {
    const auto manager = static_cast<CoreId>(pins.id.get() >> axi_.id_bits);
    std::deque<AxiBurst>& due = under_way_[{manager, endpoint_, read}];
    if (due.empty() || due.front().address != pins.address.get() ||
        due.front().beats != pins.len.get() + 1) {
        throw ProtocolError(
            fmt::format("cycle {}, endpoint {}: {} is not the next request of core {}", now,
                        index(endpoint_), read ? "AR" : "AW", index(manager)));
    }
    return due;
}

void Subordinate::deliver(const std::shared_ptr<AxiAccess>& access,
                          std::span<const std::byte> bytes, Cycle now) {
    Parcel& request = access->request;
    bench_.parcels.receive(request, bytes, now);
    if (access->awaits_reply && request.delivered_flits == request.flits.size()) {
        unanswered_.push_back(access);
    }
}

// A memory counts a read of several bursts as one request, and so can refuse only the first burst.
void Subordinate::take_read(bool refuses, Cycle now) {
    std::deque<AxiBurst>* const due =
        port_.ar.channel.offered() ? &due_on(port_.ar, true, now) : nullptr;
    const bool begins = due != nullptr && due->front().first == 0;
    if (port_.ar.channel.receive(begins && refuses) && due != nullptr) {
        AxiBurst& burst = reads_.emplace_back(Taken{due->front(), port_.ar.id.get()}).burst;
        due->pop_front();
        burst.taken = now;
        if (begins) {
            deliver(burst.access, {}, now);
        }
    }
}

void Subordinate::take_write(bool refuses, Cycle now) {
    if (port_.aw.channel.receive(!port_.w.offered())) {
        std::deque<AxiBurst>& due = due_on(port_.aw, false, now);
        filling_.push_back({due.front(), port_.aw.id.get()});
        due.pop_front();
    }
    if (!port_.w.receive(refuses || filling_.empty())) {
        return;
    }
    AxiBurst& burst = filling_.front().burst;
    const std::size_t left = burst.first + burst.bytes - burst.access->request.arrived_bytes;
    deliver(burst.access, port_.w_beat.bytes(left), now);
    if (++burst.done_beats == burst.beats) {
        burst.taken = now;
        writes_.push_back(std::move(filling_.front()));
        filling_.pop_front();
    }
}

void Subordinate::receive(Cycle now) {
    const bool refuses = (port_.ar.channel.offered() || port_.w.offered()) &&
                         bench_.parcels.stalled(endpoint_, 0, now);
    take_read(refuses, now);
    take_write(refuses, now);
}

// Replies stay in their queue until one is needed, so that a full memory refuses further requests.
bool Subordinate::can_answer(const std::deque<Taken>& taken, Cycle now) {
    if (taken.empty() || taken.front().burst.taken == now) {
        return false;
    }
    const AxiBurst& burst = taken.front().burst;
    const AxiAccess& access = *burst.access;
    if (!access.awaits_reply || !(access.read || burst.ends_access())) {
        return true;
    }
    while (!access.reply.ends_message && bench_.parcels.next(endpoint_, 1) != nullptr) {
        const Parcel part =
            bench_.parcels.take(endpoint_, 1, std::numeric_limits<std::size_t>::max(), now);
        const auto answered = std::ranges::find_if(unanswered_, [&](const auto& one) {
            return one->request.message.source == part.message.destination &&
                   one->request.message.stream == part.message.stream;
        });
        (*answered)->reply.message = part.message;
        (*answered)->reply.append(part);
        if (part.ends_message) {
            unanswered_.erase(answered);
        }
    }
    return access.reply.ends_message;
}

void Subordinate::send(Cycle now) {
    const bool beat_taken = port_.r.send(can_answer(reads_, now), [&] {
        const auto& [burst, id] = reads_.front();
        port_.r_beat.drive(std::span(burst.access->reply.bytes).subspan(burst.first, burst.bytes),
                           std::size_t{burst.done_beats} * axi_.beat_bytes());
        port_.r_id.set(id);
        port_.r_last.set(burst.at_last_beat() ? 1 : 0);
    });
    if (beat_taken && ++reads_.front().burst.done_beats == reads_.front().burst.beats) {
        reads_.pop_front();
    }
    if (port_.b.send(can_answer(writes_, now), [&] { port_.b_id.set(writes_.front().id); })) {
        writes_.pop_front();
    }
}

}  // namespace cubenoc
