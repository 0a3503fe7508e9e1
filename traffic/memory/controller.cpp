#include "traffic/memory/controller.hpp"

#include <cubenoc/random.hpp>

#include <algorithm>
#include <cstring>

namespace cubenoc {

bool MemoryController::refuses(unsigned vnet, Cycle now) const {
    const Queue& queue = queues_[vnet];
    if (queue.replies >= parameters_.queue_requests) {
        return true;
    }
    const std::size_t places = parameters_.queue_requests - queue.replies;
    return queue.services.size() >= places && queue.services[queue.services.size() - places] > now;
}

Cycle MemoryController::accept(unsigned vnet, std::uint64_t bytes, Cycle now) {
    const double begin = std::max(free_from_, static_cast<double>(now));
    free_from_ = begin + parameters_.service_cycles(bytes);
    std::deque<Cycle>& services = queues_[vnet].services;
    if (services.size() == parameters_.queue_requests) {
        services.pop_front();
    }
    services.push_back(static_cast<Cycle>(begin));
    note_if_full(vnet, now);
    return services.back() + parameters_.latency_cycles;
}

void MemoryController::reply_left(unsigned vnet, Cycle now) {
    note_if_full(vnet, now);
    --queues_[vnet].replies;
}

void MemoryController::note_if_full(unsigned vnet, Cycle now) {
    if (refuses(vnet, now)) {
        queues_[vnet].full_before = now + 1;
    }
}

MemoryController::Line MemoryController::read(std::uint64_t address, std::uint64_t bytes) const {
    const auto found = lines_.find(address);
    return found == lines_.end() ? line_contents(address, 0, bytes) : found->second;
}

MemoryController::Line line_contents(std::uint64_t address, std::uint64_t version,
                                     std::uint64_t bytes) {
    MemoryController::Line line(bytes);
    Random random(address, version);
    for (std::uint64_t at = 0; at < bytes; at += sizeof(std::uint64_t)) {
        const std::uint64_t word = random.next();
        std::memcpy(&line[at], &word, std::min<std::uint64_t>(sizeof(word), bytes - at));
    }
    return line;
}

}  // namespace cubenoc
