// One controller of a memory: when it answers a request, when it takes no more, and what it holds.
#pragma once

#include <cubenoc/parameters.hpp>

#include <array>
#include <deque>
#include <unordered_map>
#include <vector>

namespace cubenoc {

/// Each field mirrors the key memory.NAME.* of its name.
struct ControllerParameters {
    Cycle latency_cycles = 100;
    /// 0 is no limit but that of its port.
    double bytes_per_cycle = 0;
    unsigned queue_requests = 32;

    /// For how long a request keeps the controller from the next one.
    double service_cycles(std::uint64_t bytes) const {
        return bytes_per_cycle > 0 ? static_cast<double>(bytes) / bytes_per_cycle : 0;
    }
};

/// Requests are served in the order of their arrival. Each virtual network has a queue of its own,
/// so that a request never holds up the replies of another workload that share its network.
class MemoryController {
public:
    using Line = std::vector<std::byte>;

    MemoryController(CoreId endpoint, const ControllerParameters& parameters)
        : endpoint_(endpoint), parameters_(parameters) {}

    CoreId endpoint() const { return endpoint_; }

    /// Whether the requests that wait for their service, and the replies that wait for the port,
    /// fill the queue.
    bool refuses(unsigned vnet, Cycle now) const;
    /// A request's tail has arrived. Returns the cycle in which its reply is created.
    Cycle accept(unsigned vnet, std::uint64_t bytes, Cycle now);
    /// `vnet` is that of the request.
    void reply_created(unsigned vnet) { ++queues_[vnet].replies; }
    void reply_left(unsigned vnet, Cycle now);
    /// Whether the queue has been full in that cycle or since.
    bool was_full(unsigned vnet, Cycle since) const { return queues_[vnet].full_before > since; }

    void write(std::uint64_t address, Line line) { lines_[address] = std::move(line); }
    /// A line that was never written holds its version 0.
    Line read(std::uint64_t address, std::uint64_t bytes) const;

private:
    struct Queue {
        /// When the service of each of the last requests begins.
        std::deque<Cycle> services;
        unsigned replies = 0;
        /// One more than the last cycle in which it was seen to be full.
        Cycle full_before = 0;
    };

    void note_if_full(unsigned vnet, Cycle now);

    CoreId endpoint_;
    ControllerParameters parameters_;
    /// When the bandwidth of all requests so far is spent; a request need not take whole cycles.
    double free_from_ = 0;
    std::array<Queue, kMaxVnets> queues_;
    std::unordered_map<std::uint64_t, Line> lines_;
};

/// Bytes that differ from those of any other address and version.
MemoryController::Line line_contents(std::uint64_t address, std::uint64_t version,
                                     std::uint64_t bytes);

}  // namespace cubenoc
