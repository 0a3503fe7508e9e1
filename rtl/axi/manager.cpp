#include "rtl/axi/manager.hpp"

#include <fmt/core.h>

namespace cubenoc {

Manager::Manager(const CoreBench& bench, const BridgeInstance& bridge, BurstsUnderWay& under_way)
    : bench_(bench),
      axi_(bench.options.axi),
      core_(bridge.endpoint),
      port_(*bridge.instance, "s_axi_", bench),
      under_way_(under_way) {
    constexpr unsigned kIncr = 1;
    for (const RequestPins* const pins : {&port_.ar, &port_.aw}) {
        pins->channel.pin("size").set(ceil_log(2, axi_.beat_bytes()));
        pins->channel.pin("burst").set(kIncr);
    }
}

const AxiRegion& Manager::region_of(CoreId target) const {
    return axi_.map.at(std::ranges::find(axi_.map, target, &AxiRegion::target) - axi_.map.begin());
}

std::uint64_t Manager::id_of(const AxiBurst& burst) const {
    return index(burst.access->request.message.destination) % (1U << axi_.id_bits);
}

void Manager::begin_access(Cycle now) {
    const Message* const message = bench_.parcels.next(core_, 0);
    if (message == nullptr) {
        return;
    }
    const std::uint64_t request_bytes = bench_.options.request_bytes.at(message->stream);
    const bool read = request_bytes > 0 && message->bytes == 0;
    if (read ? !reads_.empty() : !writes_.empty() || !data_.empty()) {
        return;
    }
    const std::uint64_t pages = region_of(message->destination).bytes / kAxiPageBytes;
    const std::size_t most =
        std::min(kAxiPageBytes, std::uint64_t{axi_.burst_beats} * axi_.beat_bytes());
    const auto access =
        std::make_shared<AxiAccess>(AxiAccess{bench_.parcels.take(core_, 0, most, now), read});
    access->bytes = read ? request_bytes : access->request.bytes.size();
    access->awaits_reply = request_bytes > 0 && access->request.ends_message;
    // An empty message is one beat without strobes.
    for (std::size_t first = 0; first == 0 || first < access->bytes; first += most) {
        const std::size_t bytes = std::min(most, access->bytes - first);
        const AxiBurst burst{access, first, bytes,
                             static_cast<unsigned>(flits_for(bytes, axi_.beat_bytes())),
                             pages_++ % pages * kAxiPageBytes};
        (read ? reads_ : writes_).push_back(burst);
        if (!read) {
            data_.push_back(burst);
        }
    }
}

void Manager::send_request(RequestPins& pins, std::deque<AxiBurst>& due) {
    const bool taken = pins.channel.send(!due.empty(), [&] {
        const AxiBurst& burst = due.front();
        pins.id.set(id_of(burst));
        pins.address.set(region_of(burst.access->request.message.destination).base + burst.address);
        pins.len.set(burst.beats - 1);
    });
    if (taken) {
        const AxiBurst& burst = due.front();
        const bool read = burst.access->read;
        open_[{read, id_of(burst)}].push_back(burst);
        under_way_[{core_, burst.access->request.message.destination, read}].push_back(burst);
        ++(read ? bench_.counts.reads : bench_.counts.writes);
        due.pop_front();
    }
}

void Manager::send_data() {
    const bool taken = port_.w.send(!data_.empty(), [&] {
        const AxiBurst& burst = data_.front();
        port_.w_beat.drive(std::span(burst.access->request.bytes).subspan(burst.first, burst.bytes),
                           std::size_t{burst.done_beats} * axi_.beat_bytes());
        port_.w_last.set(burst.at_last_beat() ? 1 : 0);
    });
    bench_.counts.beats += taken ? 1 : 0;
    if (taken && ++data_.front().done_beats == data_.front().beats) {
        data_.pop_front();
    }
}

void Manager::send(Cycle now) {
    begin_access(now);
    send_request(port_.ar, reads_);
    send_request(port_.aw, writes_);
    send_data();
}

void Manager::take_response(bool read, Cycle now) {
    const std::uint64_t id = (read ? port_.r_id : port_.b_id).get();
    const auto bursts = open_.find({read, id});
    AxiBurst* const burst = bursts == open_.end() ? nullptr : &bursts->second.front();
    if (burst == nullptr || (read ? port_.r_response : port_.b_response).get() != 0 ||
        (burst->access->awaits_reply && (read || burst->ends_access()) &&
         !burst->access->reply.ends_message)) {
        throw ProtocolError(
            fmt::format("cycle {}, core {}: {} with ID {} is not the response that is due", now,
                        index(core_), read ? "R" : "B", id));
    }
    AxiAccess& access = *burst->access;
    if (read) {
        const std::size_t left = burst->first + burst->bytes - access.reply.arrived_bytes;
        bench_.parcels.receive(access.reply, port_.r_beat.bytes(left), now);
        ++bench_.counts.beats;
    } else if (access.awaits_reply && burst->ends_access()) {
        bench_.parcels.receive(access.reply, {}, now);
    }
    if (!read || ++burst->done_beats == burst->beats) {
        bursts->second.pop_front();
    }
    if (bursts->second.empty()) {
        open_.erase(bursts);
    }
}

void Manager::receive(Cycle now) {
    const bool refuses =
        (port_.r.offered() || port_.b.offered()) && bench_.parcels.stalled(core_, 1, now);
    if (port_.r.receive(refuses)) {
        take_response(true, now);
    }
    if (port_.b.receive(refuses)) {
        take_response(false, now);
    }
}

}  // namespace cubenoc
