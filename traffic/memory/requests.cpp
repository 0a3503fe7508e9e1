#include "traffic/memory/requests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "traffic/synthetic/streams.hpp"

namespace cubenoc {

bool MemoryTraffic::is_read(std::uint32_t source, std::uint64_t number) const {
    return random_stream(seed, Stream::kReads, number * kMaxCores + source).unit() < read_share;
}

Message MemoryTraffic::message(CoreId core, CoreId controller, bool read, bool reply) const {
    return {.source = reply ? controller : core,
            .destination = reply ? core : controller,
            .bytes = read == reply ? bytes : 0,
            .vnet = static_cast<std::uint8_t>(vnet + (reply ? 1 : 0)),
            .stream = stream,
            .packet_flits = packet_flits};
}

Requests::Requests(Fabric& fabric, std::span<MemoryController> controllers,
                   const MemoryTraffic& traffic, OnCompleted on_completed)
    : fabric_(fabric),
      controllers_(controllers),
      traffic_(traffic),
      on_completed_(std::move(on_completed)),
      pacer_(traffic.sources, traffic.outstanding, traffic.seed),
      lines_(traffic.sources.size()),
      versions_(controllers.size()) {}

std::uint64_t Requests::address_of(const Request& request) const {
    return (std::uint64_t{traffic_.stream} * kMaxCores + request.facts.source) *
               kMaxOutstandingRequests +
           request.facts.line;
}

std::uint64_t& Requests::version_of(const Request& request) {
    return versions_[request.facts.controller][address_of(request)];
}

Cycle Requests::on_cycle(Cycle now) {
    std::ranges::sort(arrived_);
    for (const std::uint64_t address : arrived_) {
        complete(under_way_.extract(address).mapped(), now);
    }
    arrived_.clear();
    while (!replies_due_.empty() && replies_due_.begin()->first.first <= now) {
        reply(*replies_due_.extract(replies_due_.begin()).mapped());
    }
    const Cycle next_reply = replies_due_.empty() ? kNever : replies_due_.begin()->first.first;
    if (pacer_.halted()) {
        return next_reply;
    }
    pacer_.wake(now);
    pacer_.sort_ready();
    pacer_.serve(now, [&](std::uint32_t source, std::uint64_t number, Cycle created) {
        issue(source, number, created, now);
    });
    return fabric_.messages_in_flight() > 0 ? now + 1
                                            : std::min(next_reply, pacer_.next_cycle(now));
}

void Requests::issue(std::uint32_t source, std::uint64_t number, Cycle created, Cycle now) {
    Lines& lines = lines_[source];
    if (lines.free.empty()) {
        lines.free.push_back(lines.used++);
    }
    const Request fresh{{source, traffic_.is_read(source, number), created, now, lines.free.back(),
                         static_cast<std::uint32_t>(
                             MemoryTraffic::controller_of(source, number, controllers_.size()))}};
    lines.free.pop_back();
    Request& request = under_way_[address_of(fresh)] = fresh;
    if (traffic_.data && !request.facts.read) {
        request.sent = line_contents(address_of(request), ++version_of(request), traffic_.bytes);
    }
    send(request);
}

void Requests::serve(Request& request, Cycle now) {
    MemoryController& controller = controllers_[request.facts.controller];
    if (traffic_.data && request.facts.read) {
        request.sent = controller.read(address_of(request), traffic_.bytes);
    } else if (traffic_.data) {
        controller.write(address_of(request), std::exchange(request.received, {}));
    }
    const Cycle due = controller.accept(traffic_.vnet, traffic_.bytes, now);
    request.facts.met_full_queue = controller.was_full(traffic_.vnet, request.facts.out.sent);
    replies_due_.emplace(std::pair(due, request.facts.controller), &request);
}

void Requests::reply(Request& request) {
    MemoryController& controller = controllers_[request.facts.controller];
    controller.reply_created(traffic_.vnet);
    request.answered = true;
    send(request);
}

void Requests::complete(const Request& request, Cycle now) {
    const std::uint32_t source = request.facts.source;
    if (traffic_.data && request.facts.read && wrong_data_.empty() &&
        request.received !=
            line_contents(address_of(request), version_of(request), traffic_.bytes)) {
        wrong_data_ = fmt::format(
            "in cycle {}, core {} read other bytes from line {} of controller {} than it had "
            "written there",
            now, traffic_.sources[source].core, request.facts.line, request.facts.controller);
    }
    lines_[source].free.push_back(request.facts.line);
    pacer_.release(source, now);
    on_completed_(request.facts, now);
}

void Requests::send(Request& request) {
    const Completion& facts = request.facts;
    Message message =
        traffic_.message(traffic_.sources[facts.source].core,
                         controllers_[facts.controller].endpoint(), facts.read, request.answered);
    const bool moves_values = message.bytes > 0 && traffic_.data;
    request.received.resize(moves_values ? traffic_.bytes : 0);
    const Draws draws =
        draw_for(fabric_.design(), message.vnet, message.source, message.destination,
                 random_stream(traffic_.seed, Stream::kRequestRouting, next_id_));
    request.journey() = {draws, fabric_.now()};
    message.id = next_id_++;
    message.data = moves_values ? request.sent.data() : nullptr;
    message.ties = draws.ties;
    message.intermediate = draws.intermediate;
    const MessageSlot slot = fabric_.send_as(*this, message);
    of_slot_.resize(std::max<std::size_t>(of_slot_.size(), slot + 1));
    of_slot_[slot] = &request;
}

void Requests::on_injected(const Message& /*message*/, MessageSlot slot, Cycle now) {
    if (const Request& request = *of_slot_[slot]; request.answered) {
        controllers_[request.facts.controller].reply_left(traffic_.vnet, now);
    }
}

void Requests::on_flit(const Arrival& arrival) {
    Request& request = *of_slot_[arrival.slot];
    if (arrival.header.offset == 0) {
        request.journey().head_injected = arrival.injected;
    }
    read_payload(arrival, request.received);
}

void Requests::on_delivered(const Message& /*message*/, MessageSlot slot, Cycle now) {
    Request& request = *of_slot_[slot];
    request.journey().arrived = now;
    if (request.answered) {
        arrived_.push_back(address_of(request));
    } else {
        serve(request, now);
    }
}

}  // namespace cubenoc
