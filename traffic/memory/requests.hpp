// Closed-loop reads and writes of some cores to the controllers of one memory. A read is a request
// of one flit and a reply with the data; a write is a request with the data and a reply of one
// flit.
#pragma once

#include <cubenoc/fabric.hpp>

#include <map>
#include <string>

#include "hw/analysis/paths.hpp"
#include "traffic/memory/controller.hpp"
#include "traffic/synthetic/pacer.hpp"

namespace cubenoc {

inline constexpr unsigned kMaxOutstandingRequests = 4096;

struct MemoryTraffic {
    std::vector<Source> sources;
    std::uint64_t bytes = 64;
    unsigned outstanding = 8;
    double read_share = 1;
    std::uint64_t seed = 1;
    /// Of the requests. Replies travel on the next one.
    std::uint8_t vnet = 0;
    std::uint16_t stream = 0;
    std::uint16_t packet_flits = 0;
    /// False moves no values and checks no read; the timing is the same.
    bool data = true;

    /// What a source's request of that number is. A source addresses the controllers in turn.
    bool is_read(std::uint32_t source, std::uint64_t number) const;
    static std::size_t controller_of(std::uint32_t source, std::uint64_t number,
                                     std::size_t controllers) {
        return (source + number) % controllers;
    }
    /// A request, or its reply, between a core and a controller. It has no id and no data.
    Message message(CoreId core, CoreId controller, bool read, bool reply) const;
};

/// A request or a reply on its way through the network.
struct Journey {
    Draws draws;
    Cycle sent = 0;
    Cycle head_injected = 0;
    Cycle arrived = 0;
};

/// A request whose reply has arrived.
struct Completion {
    std::uint32_t source = 0;
    bool read = false;
    /// When it was due, and when the limit on outstanding requests let it go.
    Cycle created = 0;
    Cycle issued = 0;
    /// A source's requests that have the same line follow each other.
    std::uint32_t line = 0;
    std::uint32_t controller = 0;
    /// The controller's queue was full at some time while it was on its way there.
    bool met_full_queue = false;
    Journey out;
    Journey back;
};

/// It owns requests and replies. Each of a source's outstanding requests has a line of its own in
/// every controller, so a read must return exactly what the last write of that line carried.
class Requests final : public Observer {
public:
    using OnCompleted = std::function<void(const Completion& request, Cycle now)>;

    /// The first three must outlive it. The caller starts its pacer, calls `on_cycle`, and makes
    /// the fabric stall a controller that refuses.
    Requests(Fabric& fabric, std::span<MemoryController> controllers, const MemoryTraffic& traffic,
             OnCompleted on_completed);
    ~Requests() override { fabric_.detach(*this); }
    Requests(const Requests&) = delete;
    Requests& operator=(const Requests&) = delete;

    void on_injected(const Message& message, MessageSlot slot, Cycle now) override;
    void on_flit(const Arrival& arrival) override;
    void on_delivered(const Message& message, MessageSlot slot, Cycle now) override;
    Cycle on_cycle(Cycle now) override;

    /// A request is released when its reply has arrived.
    Pacer& pacer() { return pacer_; }
    /// The first read that returned other bytes than were written. Empty if there is none.
    const std::string& wrong_data() const { return wrong_data_; }

private:
    struct Request {
        Completion facts;
        bool answered = false;
        /// The data, as its sender holds it and as it has arrived.
        MemoryController::Line sent;
        MemoryController::Line received;

        Journey& journey() { return answered ? facts.back : facts.out; }
    };
    /// The lines that a source has used, and those of them that no request has now.
    struct Lines {
        std::uint32_t used = 0;
        std::vector<std::uint32_t> free;
    };

    std::uint64_t address_of(const Request& request) const;
    std::uint64_t& version_of(const Request& request);
    void issue(std::uint32_t source, std::uint64_t number, Cycle created, Cycle now);
    void serve(Request& request, Cycle now);
    void reply(Request& request);
    void complete(const Request& request, Cycle now);
    void send(Request& request);

    Fabric& fabric_;
    std::span<MemoryController> controllers_;
    const MemoryTraffic& traffic_;
    OnCompleted on_completed_;
    Pacer pacer_;
    /// By source.
    std::vector<Lines> lines_;
    /// By address.
    std::unordered_map<std::uint64_t, Request> under_way_;
    /// By controller and address: the writes so far.
    std::vector<std::unordered_map<std::uint64_t, std::uint64_t>> versions_;
    std::vector<Request*> of_slot_;
    /// By cycle and controller. The order of a cycle's arrivals must not show in the run.
    std::multimap<std::pair<Cycle, std::size_t>, Request*> replies_due_;
    /// The addresses of the requests that were answered in this cycle.
    std::vector<std::uint64_t> arrived_;
    std::uint32_t next_id_ = 0;
    std::string wrong_data_;
};

}  // namespace cubenoc
