// A transfer completes one latency after its last flit has left, and its links have been idle for
// that long by then. So a message is cut into a bulk and a tail that is as long as that latency,
// and the next message waits only for the bulk.
#include "traffic/steps/overlap.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "hw/design/credit_loop.hpp"
#include "hw/design/rates.hpp"
#include "hw/topology/endpoints.hpp"
#include "traffic/collectives/builder.hpp"
#include "traffic/schedule/placement.hpp"
#include "traffic/schedule/step_model.hpp"

namespace cubenoc::steps {
namespace {

/// A message is cut at the end of one of its parts, which are chunks of the collective.
constexpr double kMostParts = 32;
constexpr double kMostChunks = 1U << 20U;

/// The latest users of a port or a lane.
class Queue {
public:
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
    std::uint64_t booked_ = 0;
    std::deque<std::pair<TransferId, std::uint64_t>> waiting_;
    std::optional<TransferId> awaited_;
};

class Overlapper {
public:
    Overlapper(const Schedule& phases, const Request& request, bool source_routed)
        : phases_(phases),
          request_(request),
          topology_(request.topology()),
          source_routed_(source_routed),
          resources_(check_resources(phases, topology_, request.mapping)),
          flits_(std::max(1.0, std::ceil(buffer_flits(request) / request.ranks()))),
          parts_(parts_of_a_message()),
          result_(Builder(request, usual_chunks() * parts_).finish()) {}

    Generated run() && {
        for (TransferId id = 0; id < phases_.transfers.size(); ++id) {
            add_message(id);
        }
        result_.estimated_cycles =
            step_count(phases_) * (flits_ * slowest_ + request_.costs.start_cycles) +
            static_cast<double>(longest_);
        return std::move(result_);
    }

private:
    std::uint32_t usual_chunks() const {
        return chunk_count({.kind = request_.kind}, request_.ranks());
    }

    /// Parts of whole flits, where the message allows that, add no padding. With a cost for each
    /// message, a tail would cost about as much as it gains.
    std::uint32_t parts_of_a_message() const {
        const double most = std::min(
            {kMostParts, kMostChunks / usual_chunks(), flits_ / request_.design.packet_flits});
        return request_.costs.start_cycles > 0 ? 1
                                               : static_cast<std::uint32_t>(std::max(1.0, most));
    }

    /// Finds the queues that the message passes and, with their lanes, its waypoints. Returns its
    /// latency.
    Cycle follow(TransferId id) {
        const Transfer& message = phases_.transfers[id];
        const CoreId from = request_.mapping[index(message.src)];
        const CoreId to = request_.mapping[index(message.dst)];
        const std::span<const Waypoint> way = path(phases_, message);
        way_.assign(way.begin(), way.end());
        if (share_port(topology_, from, to)) {
            passed_ = {&queues_[2 * topology_.channels() + index(to)]};
            return bypass_latency(1);
        }
        const PortPair ports = resources_.ports[id];
        passed_ = {&queues_[topology_.channels() +
                            topology_.channel(topology_.core_port(from, ports.src))],
                   &queues_[topology_.channel(topology_.core_port(to, ports.dst))]};
        Cycle link_cycles = 0;
        for (std::size_t hop = 0; hop + 1 < way.size(); ++hop) {
            way_[hop].lane = resources_.lanes[message.path.first + hop];
            const PortId port{way[hop].router, lane_port(links_between(topology_, way[hop].router,
                                                                       way[hop + 1].router),
                                                         way_[hop].lane)};
            const LinkParameters link = topology_.link(port);
            link_cycles += crossing_cycles(link);
            slowest_ = std::max(slowest_, sustained_cycles_per_flit(request_.design, link));
            passed_.push_back(&queues_[shared_channel(topology_, port)]);
        }
        return lone_latency(request_.design.router.stages, static_cast<unsigned>(way.size() - 1),
                            link_cycles, 1);
    }

    void add_message(TransferId id) {
        const Cycle latency = follow(id);
        longest_ = std::max(longest_, latency);
        awaited_.clear();
        for (const Queue* const queue : passed_) {
            if (const auto earlier = queue->awaited();
                earlier && std::ranges::count(awaited_, *earlier) == 0) {
                awaited_.push_back(*earlier);
            }
        }
        const auto ahead =
            static_cast<std::uint32_t>(std::lround(static_cast<double>(latency) * parts_ / flits_));
        Transfer piece = phases_.transfers[id];
        piece.src_port = resources_.ports[id].src;
        piece.dst_port = resources_.ports[id].dst;
        piece.chunk *= parts_;
        const std::uint32_t tail = ahead < parts_ ? ahead : 0;
        for (const std::uint32_t parts : {parts_ - tail, tail}) {
            if (parts > 0) {
                piece.count = parts;
                add_piece(piece, ahead);
                piece.chunk += parts;
            }
        }
    }

    void add_piece(const Transfer& piece, std::uint32_t parts_ahead) {
        const TransferId added = add(result_.schedule, piece, awaited_,
                                     std::span(way_).first(source_routed_ ? way_.size() : 0));
        for (Queue* const queue : passed_) {
            queue->book(added, piece.count, parts_ahead);
        }
    }

    const Schedule& phases_;
    const Request& request_;
    const Topology& topology_;
    bool source_routed_;
    Resources resources_;
    /// Of a message.
    double flits_;
    std::uint32_t parts_;
    Generated result_;
    /// By channel; then by the channel of each injection port; then by core, for its way in beside
    /// a shared port.
    std::unordered_map<std::uint32_t, Queue> queues_;
    /// Over all messages so far: cycles for a flit, and latency.
    double slowest_ = core_port_rate(topology_).cycles_per_flit();
    Cycle longest_ = 0;

    // Of the message in hand.
    std::vector<Queue*> passed_;
    std::vector<Waypoint> way_;
    std::vector<TransferId> awaited_;
};

}  // namespace

Generated overlap(const Schedule& phases, const Request& request, bool source_routed) {
    return Overlapper(phases, request, source_routed).run();
}

}  // namespace cubenoc::steps
