#include "testbench/monitors/monitor.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "testbench/design/network_fields.hpp"
#include "testbench/design/notes.hpp"

namespace cubenoc {

Monitor::Monitor(Fabric& fabric, Cycle sink_patience, LatencyMonitors latency)
    : fabric_(fabric),
      scoreboard_(fabric.design()),
      tree_scoreboard_(fabric.design()),
      latency_(std::move(latency)),
      channels_(fabric),
      watchdog_(fabric, sink_patience) {
    fabric_.attach(*this);
}

Monitor::~Monitor() { fabric_.detach(*this); }

void Monitor::on_sent(const Message& message, MessageSlot slot, Cycle now) {
    if (messages_) {
        messages_->on_sent(slot, now);
    }
    if (message.tree != kNoTree) [[unlikely]] {
        return tree_scoreboard_.expect(message, slot);
    }
    scoreboard_.expect(message, slot);
}

void Monitor::on_injected(const Message& /*message*/, MessageSlot slot, Cycle now) {
    if (messages_) {
        messages_->on_injected(slot, now);
    }
}

void Monitor::on_delivered(const Message& message, MessageSlot slot, Cycle now) {
    if (messages_) {
        messages_->on_delivered(message, slot, now);
    }
}

[[gnu::flatten]] void Monitor::on_flit(const Arrival& arrival) {
    const Header& header = arrival.header;
    const std::uint64_t identity = identity_hash(header.source, header.message, header.offset);
    digest_ += payload_digest(identity, arrival.payload, arrival.cycle);
    if (arrival.message.tree == kNoTree ? scoreboard_.accept(arrival, identity)
                                        : accept_on_tree(arrival)) [[likely]] {
        latency_.of(arrival.message).record(arrival);
    } else {
        reject(arrival);
    }
}

[[gnu::noinline]] void Monitor::reject(const Arrival& arrival) {
    if (!failure_) {
        fail(scoreboard_.diagnose(arrival));
    }
}

[[gnu::noinline]] bool Monitor::accept_on_tree(const Arrival& arrival) {
    // After a fault, the flits that follow say nothing new.
    if (std::optional<Failure> failure =
            failure_ ? std::nullopt : tree_scoreboard_.check(arrival)) {
        fail(std::move(*failure));
    }
    return !failure_;
}

Cycle Monitor::on_cycle(Cycle now) {
    channels_.on_cycle(now);
    if (now >= watchdog_.due()) {
        if (std::optional<Failure> failure = watchdog_.inspect(now)) {
            fail(std::move(*failure));
        }
    }
    return fabric_.messages_in_flight() > fabric_.messages_awaiting_members() && !failure_
               ? watchdog_.due()
               : kNever;
}

void Monitor::fail(Failure failure) {
    if (!failure_) {
        failure_ = std::move(failure);
    }
    fabric_.stop();
}

void Monitor::require_drained() {
    if (fabric_.messages_in_flight() > 0) {
        fail({Status::kLostFlit, fmt::format("the network is empty, but {} messages lack flits",
                                             fabric_.messages_in_flight())});
    } else if (fabric_.credits_out() > 0) {
        fail({Status::kProtocolError,
              fmt::format("every flit has arrived, but {} credits have not come back",
                          fabric_.credits_out())});
    }
}

Json Monitor::result(Cycle cycles) const {
    const FlitCounts counts = fabric_.flits();
    Json result = envelope("run");
    if (failure_) {
        set_failure(result, failure_->status, failure_->message);
    }
    result["config"] = nullptr;
    result["inputs"] = nullptr;
    result["approximations"] = Json::array();
    result["network"] = network_fields(*fabric_.design().topology);
    result["trees"] = tree_fields(fabric_.design());
    result["notes"] = design_notes(fabric_.design());
    result["cycles"] = cycles;
    result["time_ns"] = nullptr;
    result["flits"] = {{"injected", counts.injected}, {"delivered", counts.delivered}};
    latency_.with_total([&](const LatencyMonitor& total) { total.add_fields(result); });
    result["throughput"] = nullptr;
    result["collective"] = nullptr;
    result["critical_path"] = nullptr;
    result["training"] = nullptr;
    result["workloads"] = nullptr;
    channels_.add_fields(result);
    result["congestion"] = nullptr;
    result["throttle"] = nullptr;
    result["deadlock"] = nullptr;
    if (failure_ && failure_->waiting_vcs > 0) {
        result["deadlock"] = {{"cycle", failure_->cycle},
                              {"waiting", failure_->waiting},
                              {"waiting_vcs", failure_->waiting_vcs},
                              {"root", nullptr}};
    }
    result["cosim"] = nullptr;
    result["axi"] = nullptr;
    for (const char* const name : {"energy", "power", "area"}) {
        result[name] = nullptr;
    }
    result["digest"] = fmt::format("{:016x}", digest_);
    return result;
}

}  // namespace cubenoc
