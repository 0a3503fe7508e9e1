#include "traffic/schedule/step_model.hpp"

#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/dependencies.hpp"
#include "traffic/schedule/placement.hpp"

#include <bit>

namespace cubenoc {
namespace {

class StepModel {
public:
    StepModel(const Schedule& schedule, const Topology& topology, const Mapping& mapping,
              Resources& resources)
        : schedule_(schedule),
          topology_(topology),
          mapping_(mapping),
          resources_(resources),
          links_(topology.channels(), kNoIndex) {
        for (Side* side : {&sending_, &receiving_}) {
            side->ports.assign(std::size_t{schedule.ranks} * topology.node().ports, kNoIndex);
            side->shared_ports.assign(topology.routers(), kNoIndex);
        }
    }

    /// Named ports and lanes go first, so that an open one never takes their place.
    void check_step(std::span<const TransferId> transfers) {
        for (const bool named : {true, false}) {
            for (const TransferId id : transfers) {
                if (is_message(schedule_.transfers[id])) {
                    claim_all(id, named);
                }
            }
        }
    }

private:
    /// Each entry is the last transfer that used it.
    struct Side {
        std::string_view verb;
        std::vector<TransferId> ports;
        std::vector<TransferId> shared_ports;
    };

    RouterId router_of(Rank rank) const { return topology_.router_of(mapping_[index(rank)]); }

    void claim_all(TransferId id, bool named) {
        const Transfer& transfer = schedule_.transfers[id];
        if (named) {
            check_shape(id);
        }
        if (named == (transfer.src_port != kAny)) {
            claim_port(id, sending_, transfer.src, resources_.ports[id].src);
        }
        if (named == (transfer.dst_port != kAny)) {
            claim_port(id, receiving_, transfer.dst, resources_.ports[id].dst);
        }
        const std::span<const Waypoint> way = path(schedule_, transfer);
        for (std::size_t hop = 0; hop + 1 < way.size(); ++hop) {
            if (named == (way[hop].lane != kAny)) {
                claim_link(id, way[hop].router, way[hop + 1].router,
                           resources_.lanes[transfer.path.first + hop]);
            }
        }
    }

    void check_shape(TransferId id) const {
        const Transfer& transfer = schedule_.transfers[id];
        if (transfer.op != Op::send && (transfer.count > 1 || transfer.more_chunks.size > 0)) {
            refuse_transfer(
                schedule_, id,
                "it combines several chunks; a conflict_free schedule sends one at a time");
        }
        if (transfer.path.size == 0 && router_of(transfer.src) != router_of(transfer.dst)) {
            refuse_transfer(schedule_, id,
                            "it has no path, which a conflict_free schedule must give");
        }
    }

    /// Takes what `user` stands for, unless a transfer of the same step has it.
    bool take(TransferId& user, TransferId id) const {
        if (user != kNoIndex && schedule_.transfers[user].step == schedule_.transfers[id].step) {
            return false;
        }
        user = id;
        return true;
    }

    /// Takes number `choice` or, for kAny, the first free one of `count`. Returns kNoIndex, or else
    /// a transfer that is in the way.
    template <class UserOf>
    TransferId take_one(TransferId id, unsigned count, std::uint8_t& choice,
                        const UserOf& user_of) const {
        const unsigned first = choice == kAny ? 0 : choice;
        const unsigned end = choice == kAny ? count : first + 1;
        for (unsigned number = first; number < end; ++number) {
            if (take(user_of(number), id)) {
                choice = static_cast<std::uint8_t>(number);
                return kNoIndex;
            }
        }
        return user_of(first);
    }

    void claim_port(TransferId id, Side& side, Rank rank, std::uint8_t& port) {
        const unsigned ports = topology_.node().ports;
        const TransferId other = take_one(id, ports, port, [&](unsigned number) -> TransferId& {
            return side.ports[std::size_t{index(rank)} * ports + number];
        });
        if (other != kNoIndex && port != kAny) {
            refuse_transfer(schedule_, id, "rank {} also {} {} on port {}", rank, side.verb,
                            describe(schedule_, other), port);
        }
        if (other != kNoIndex) {
            refuse_transfer(
                schedule_, id,
                "rank {} {} more messages in this step than node.ports={} allows; another is {}",
                rank, side.verb, ports, describe(schedule_, other));
        }
        const Transfer& transfer = schedule_.transfers[id];
        TransferId& user = side.shared_ports[index(router_of(rank))];
        if (topology_.node().shared && router_of(transfer.src) != router_of(transfer.dst) &&
            !take(user, id)) {
            refuse_transfer(schedule_, id, "the shared port of router {} also {} {}",
                            topology_.name(router_of(rank)), side.verb, describe(schedule_, user));
        }
    }

    void claim_link(TransferId id, RouterId from, RouterId to, std::uint8_t& lane) {
        const PortMask links = links_between(topology_, from, to);
        const unsigned lanes = std::popcount(links);
        const bool half = topology_.link().duplex == Duplex::half;
        const TransferId other = take_one(id, lanes, lane, [&](unsigned number) -> TransferId& {
            const PortId port{from, lane_port(links, number)};
            const std::uint32_t channel = topology_.channel(port);
            return links_[half ? std::min(channel, topology_.channel(*topology_.peer(port)))
                               : channel];
        });
        if (other == kNoIndex) {
            return;
        }
        const std::string link = fmt::format("the {}link {} -> {}", half ? "half-duplex " : "",
                                             topology_.name(from), topology_.name(to));
        if (lane == kAny && lanes > 1) {
            refuse_transfer(schedule_, id,
                            "{} is used by more paths than its {} lanes; another is {}", link,
                            lanes, describe(schedule_, other));
        }
        refuse_transfer(schedule_, id, "{}{} is used twice, also by {}",
                        lanes > 1 ? fmt::format("lane {} of ", lane) : "", link,
                        describe(schedule_, other));
    }

    const Schedule& schedule_;
    const Topology& topology_;
    const Mapping& mapping_;
    Resources& resources_;
    Side sending_{"sends"};
    Side receiving_{"receives"};
    std::vector<TransferId> links_;
};

}  // namespace

Resources check_resources(const Schedule& schedule, const Topology& topology,
                          const Mapping& mapping) {
    Resources resources;
    for (const Transfer& transfer : schedule.transfers) {
        resources.ports.push_back({transfer.src_port, transfer.dst_port});
    }
    for (const Waypoint& point : schedule.path_pool) {
        resources.lanes.push_back(point.lane);
    }
    if (schedule.conflict_free) {
        StepModel model(schedule, topology, mapping, resources);
        const Lists steps = transfers_by_step(schedule);
        for (std::uint32_t step = 0; step < steps.keys(); ++step) {
            model.check_step(steps[step]);
        }
    }
    return resources;
}

}  // namespace cubenoc
