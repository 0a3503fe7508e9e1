// A transfer completes one latency after its last flit has left, and its links have been idle for
// that long by then. So a message is cut into a bulk and a tail that is as long as that latency,
// and the next message waits only for the bulk.
//
// Where a port or a lane is shared, each part of a message is a transfer that waits for an earlier
// part. The message then has only a few parts under way, and leaves room for the others.
#include "traffic/steps/overlap.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <unordered_map>

#include "hw/design/credit_loop.hpp"
#include "hw/design/rates.hpp"
#include "hw/topology/endpoints.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/collectives/searches.hpp"
#include "traffic/schedule/placement.hpp"

namespace cubenoc::steps {
namespace {

/// A message is cut at the end of one of its parts, which are chunks of the collective.
constexpr double kMostParts = 32;
/// A message has so many more parts under way than its latency needs, for its waits at the ports.
constexpr double kSpareParts = 1.5;

/// The latest users of a port or a lane, or of one share of it.
class Queue {
public:
    /// False if another message of this step has it.
    bool claim(std::uint32_t step) { return std::exchange(step_, step) != step; }

    /// The next user may start once `parts_ahead` further parts have been booked.
    void book(TransferId transfer, std::uint32_t parts, std::uint32_t parts_ahead) {
        booked_ += parts;
        waiting_.emplace_back(transfer, booked_ + parts_ahead);
        for (; !waiting_.empty() && waiting_.front().second <= booked_; waiting_.pop_front()) {
            awaited_ = waiting_.front().first;
        }
    }

    /// What the next user must wait for.
    std::optional<TransferId> awaited() const { return awaited_; }

private:
    std::uint32_t step_ = kMaxSteps;
    std::uint64_t booked_ = 0;
    std::deque<std::pair<TransferId, std::uint64_t>> waiting_;
    std::optional<TransferId> awaited_;
};

class Overlapper {
public:
    Overlapper(const Phases& phases, const Request& request)
        : phases_(phases),
          steps_(phases.solution.schedule),
          request_(request),
          topology_(request.topology()),
          flits_(std::max(1.0, std::ceil(buffer_flits(request) / request.ranks()))),
          parts_(parts_of_a_message()),
          result_(Builder(request, usual_chunks() * parts_).finish()) {}

    Generated run() && {
        // A port prefers the message that is listed first, and those that go far have least slack.
        std::vector<Transfer> messages = steps_.transfers;
        std::ranges::stable_sort(messages, {}, [](const Transfer& message) {
            return std::pair(message.step, ~message.path.size);
        });
        for (const Transfer& message : messages) {
            add_message(message);
        }
        result_.estimated_cycles =
            step_count(steps_) * (flits_ * phases_.cycles_per_flit + request_.costs.start_cycles) +
            static_cast<double>(longest_);
        return std::move(result_);
    }

private:
    enum class Kind : std::uint8_t { injection, channel, bypass };

    std::uint32_t usual_chunks() const {
        return chunk_count({.kind = request_.kind}, request_.ranks());
    }

    /// With a cost for each message, a tail would cost about as much as it gains.
    std::uint32_t parts_of_a_message() const {
        const double room = Request::Searches::most_transfers(request_) / usual_chunks();
        const double most = std::min({phases_.shares_ports ? room : kMostParts, room,
                                      flits_ / request_.design.packet_flits});
        return request_.costs.start_cycles > 0 ? 1
                                               : static_cast<std::uint32_t>(std::max(1.0, most));
    }

    Queue& queue(Kind kind, std::uint32_t number, std::uint64_t share = 0) {
        return queues_[share << 34U | static_cast<std::uint64_t>(kind) << 32U | number];
    }

    /// Takes the first free share of `width` ports or lanes, from the one that the message names.
    /// Returns its port or lane.
    template <class ChannelOf>
    std::uint8_t claim(Kind kind, std::uint8_t named, unsigned width, const ChannelOf& channel_of) {
        for (unsigned slot = named == kAny ? 0 : named;; ++slot) {
            Queue& found = queue(kind, channel_of(slot % width), slot / width);
            if (found.claim(piece_.step)) {
                passed_.push_back(&found);
                return static_cast<std::uint8_t>(slot % width);
            }
        }
    }

    std::uint8_t claim_port(Kind kind, CoreId core, std::uint8_t named) {
        return claim(kind, named, topology_.node().ports, [&](unsigned port) {
            return topology_.channel(topology_.core_port(core, port));
        });
    }

    /// Gives the message in hand its ports and lanes, and returns its latency.
    Cycle follow() {
        const CoreId from = request_.mapping[index(piece_.src)];
        const CoreId to = request_.mapping[index(piece_.dst)];
        if (share_port(topology_, from, to)) {
            passed_ = {&queue(Kind::bypass, index(to))};
            return bypass_latency(1);
        }
        passed_.clear();
        piece_.src_port = claim_port(Kind::injection, from, piece_.src_port);
        piece_.dst_port = claim_port(Kind::channel, to, piece_.dst_port);
        Cycle link_cycles = 0;
        for (std::size_t hop = 0; hop + 1 < way_.size(); ++hop) {
            const RouterId router = way_[hop].router;
            const PortMask links = links_between(topology_, router, way_[hop + 1].router);
            way_[hop].lane = claim(Kind::channel, kAny, std::popcount(links), [&](unsigned lane) {
                return shared_channel(topology_, {router, lane_port(links, lane)});
            });
            link_cycles +=
                crossing_cycles(topology_.link({router, lane_port(links, way_[hop].lane)}));
        }
        return lone_latency(request_.design.router.stages, static_cast<unsigned>(way_.size() - 1),
                            link_cycles, 1);
    }

    void add_message(const Transfer& message) {
        piece_ = message;
        piece_.chunk *= parts_;
        const std::span<const Waypoint> way = path(steps_, message);
        way_.assign(way.begin(), way.end());
        const Cycle latency = follow();
        longest_ = std::max(longest_, latency);
        const double parts_under_way =
            static_cast<double>(latency) * parts_ / (flits_ * phases_.cycles_per_flit);
        if (phases_.shares_ports) {
            const auto ahead =
                static_cast<std::uint32_t>(std::lround(parts_under_way + kSpareParts));
            for (std::uint32_t part = 0; part < parts_; ++part) {
                note_awaited();
                add_piece(1, ahead);
            }
            return;
        }
        const auto ahead = static_cast<std::uint32_t>(std::lround(parts_under_way));
        const std::uint32_t tail = ahead < parts_ ? ahead : 0;
        note_awaited();
        add_piece(parts_ - tail, ahead);
        if (tail > 0) {
            add_piece(tail, ahead);
        }
    }

    void note_awaited() {
        awaited_.clear();
        for (const Queue* const queue : passed_) {
            if (const auto earlier = queue->awaited();
                earlier && std::ranges::count(awaited_, *earlier) == 0) {
                awaited_.push_back(*earlier);
            }
        }
    }

    void add_piece(std::uint32_t parts, std::uint32_t parts_ahead) {
        piece_.count = parts;
        const TransferId added =
            add(result_.schedule, piece_, awaited_,
                std::span(way_).first(phases_.source_routed ? way_.size() : 0));
        piece_.chunk += parts;
        for (Queue* const queue : passed_) {
            queue->book(added, parts, parts_ahead);
        }
    }

    const Phases& phases_;
    const Schedule& steps_;
    const Request& request_;
    const Topology& topology_;
    /// Of a message.
    double flits_;
    std::uint32_t parts_;
    Generated result_;
    std::unordered_map<std::uint64_t, Queue> queues_;
    /// The latency of any message so far.
    Cycle longest_ = 0;

    // Of the message in hand.
    Transfer piece_;
    std::vector<Queue*> passed_;
    std::vector<Waypoint> way_;
    std::vector<TransferId> awaited_;
};

}  // namespace

Generated overlap(const Phases& phases, const Request& request) {
    return Overlapper(phases, request).run();
}

}  // namespace cubenoc::steps
