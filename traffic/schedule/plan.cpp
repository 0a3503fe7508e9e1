#include "traffic/schedule/plan.hpp"

#include "hw/node/pairs.hpp"
#include "io/files.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/placement.hpp"
#include "traffic/schedule/slots.hpp"
#include "traffic/schedule/structure.hpp"

#include <cubenoc/random.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace cubenoc {
namespace {

/// Latencies are left out: a schedule stays valid on slower links.
std::string topology_hash(const Topology& topology) {
    std::string text = fmt::format("{} {} {} {}", topology.node().ports, topology.node().shared,
                                   topology.link().lanes, topology.link().duplex == Duplex::half);
    for (std::uint32_t router = 0; router < topology.routers(); ++router) {
        fmt::format_to(std::back_inserter(text), "\n{}:", topology.cores(RouterId{router}));
        for (const Edge& edge : topology.edges(RouterId{router})) {
            fmt::format_to(std::back_inserter(text), " {}",
                           edge.connected ? index(edge.peer) : kNoIndex);
        }
    }
    return content_hash(text);
}

/// Names the keys that the hash covers, so that two that differ read differently.
std::string topology_text(const Topology& topology) {
    const NodeParameters& node = topology.node();
    std::string text = topology.graph().description;
    text += node.cores > 1 ? fmt::format(" node.cores={}", node.cores) : "";
    text += node.ports > 1 ? fmt::format(" node.ports={}", node.ports) : "";
    text += node.shared ? " node.shared=true" : "";
    text += topology.link().lanes > 1 ? fmt::format(" link.lanes={}", topology.link().lanes) : "";
    text += topology.link().duplex == Duplex::half ? " link.duplex=half" : "";
    return text;
}

void check_made_for(const Schedule& schedule, const MadeFor& actual) {
    const MadeFor& recorded = *schedule.made_for;
    if (!recorded.topology_hash.empty() && recorded.topology_hash != actual.topology_hash) {
        refuse_schedule(schedule, "the schedule was made for the topology '{}', but this is '{}'{}",
                        recorded.topology, actual.topology,
                        recorded.topology == actual.topology ? " with other links" : "");
    }
    const auto same = [&](std::string_view key, unsigned was, unsigned is) {
        if (was != 0 && was != is) {
            refuse_schedule(schedule, "the schedule was made for {0}={1}, but {0} is {2}", key, was,
                            is);
        }
    };
    same("link.flit_bytes", recorded.flit_bytes, actual.flit_bytes);
    same("traffic.packet_flits", recorded.packet_flits, actual.packet_flits);
    const auto [was, is] = std::ranges::mismatch(recorded.mapping, actual.mapping);
    if (was != recorded.mapping.end() && is != actual.mapping.end()) {
        refuse_schedule(
            schedule,
            "the schedule was made for rank {} on core {}, but traffic.mapping puts it on core {}",
            was - recorded.mapping.begin(), *was, *is);
    }
}

/// What the user can change to make a message smaller.
std::string_view size_setting(const Schedule& schedule, const Transfer& transfer) {
    if (schedule.terms) {
        return "traffic.bytes";
    }
    if (transfer.op == Op::send) {
        return "its field bytes";
    }
    if (!schedule.collectives[transfer.collective].sizes.empty()) {
        return "the sizes of the alltoall";
    }
    return schedule.file.empty() ? "traffic.bytes (in a training step, traffic.bucket_bytes or a "
                                   "layer's gradient_bytes)"
                                 : "traffic.bytes or the collective's field bytes";
}

void size_messages(Plan::Parts& plan) {
    const Schedule& schedule = plan.schedule;
    const unsigned flit_bytes = plan.design.topology->link().flit_bytes;
    plan.bytes.reserve(schedule.transfers.size());
    for (TransferId id = 0; id < schedule.transfers.size(); ++id) {
        const Transfer& transfer = schedule.transfers[id];
        std::uint64_t bytes = transfer.bytes;
        for (const ChunkMove& move : sent_moves(plan, id)) {
            bytes = std::min(bytes + plan.flow.definitions[transfer.collective].bytes(move.chunks),
                             kMaxBytes * kMaxFlitBytes);
        }
        if (is_message(transfer) && flits_for(bytes, flit_bytes) > kNoIndex) {
            refuse_transfer(schedule, id,
                            "it has {} flits; the limit for one message is {}. Lower {}, or raise "
                            "link.flit_bytes",
                            flits_for(bytes, flit_bytes), kNoIndex,
                            size_setting(schedule, transfer));
        }
        if (transfer.vnet >= plan.design.router.vnets) {
            refuse_transfer(schedule, id, "it uses vnet {}, but router.vnets is {}", transfer.vnet,
                            plan.design.router.vnets);
        }
        if (transfer.packet_flits > plan.design.packet_flits) {
            refuse_transfer(schedule, id,
                            "its packets have {} flits, but traffic.packet_flits is {}",
                            transfer.packet_flits, plan.design.packet_flits);
        }
        plan.bytes.push_back(bytes);
    }
}

Lists reversed(const Lists& followers) {
    return {followers.keys(), [&](const auto& emit) {
                for (WaitNode node = 0; node < followers.keys(); ++node) {
                    for (const WaitNode follower : followers[node]) {
                        emit(follower, node);
                    }
                }
            }};
}

}  // namespace

std::span<const ChunkMove> sent_moves(const Plan::Parts& plan, TransferId transfer) {
    const std::span<const ChunkMove> moves = moves_of(plan.flow, transfer);
    const Transfer& sent = plan.schedule.transfers[transfer];
    if (sent.more_dsts.size == 0) {
        return moves;
    }
    const auto to_another = [&](const ChunkMove& move) {
        return plan.flow.values[move.to].rank != sent.dst;
    };
    return {moves.begin(), std::ranges::find_if(moves, to_another)};
}

void check(const Schedule& schedule, const Topology& topology, const Mapping& mapping) {
    check_structure(schedule);
    check_placement(schedule, topology, mapping);
    check_resources(schedule, topology, mapping);
    placed_trees(schedule, topology, mapping);
    check_data_flow(schedule);
}

Plan::Plan(Schedule schedule, Design design, Mapping mapping) {
    const auto parts = std::make_shared<Parts>();
    parts_ = parts;
    parts->schedule = std::move(schedule);
    parts->design = std::move(design);
    const Schedule& own = parts->schedule;
    const Topology& topology = *parts->design.topology;
    check_structure(own);
    if (mapping.empty() && own.made_for) {
        mapping = own.made_for->mapping;
    }
    parts->mapping = mapping.empty() ? linear_mapping(own.ranks) : std::move(mapping);
    if (own.made_for) {
        check_made_for(own, made_for());
    }
    check_placement(own, topology, parts->mapping);
    parts->resources = check_resources(own, topology, parts->mapping);
    parts->flow = check_data_flow(own);
    parts->steps = transfers_by_step(own);
    std::ranges::copy_if(parts->flow.graph.order, std::back_inserter(parts->order),
                         [&](WaitNode node) { return node < own.transfers.size(); });
    size_messages(*parts);
    lay_trees(*parts);
    lay_source_routes(*parts);
}

const Schedule& Plan::schedule() const { return parts_->schedule; }
const Mapping& Plan::mapping() const { return parts_->mapping; }
const Design& Plan::design() const { return parts_->design; }
const std::vector<TransferId>& Plan::order() const { return parts_->order; }
std::uint64_t Plan::bytes(TransferId transfer) const { return parts_->bytes[transfer]; }
bool Plan::source_routed() const { return !parts_->first_hop.empty(); }

MadeFor Plan::made_for() const {
    const Topology& topology = *design().topology;
    return {topology_text(topology), topology_hash(topology), mapping(), topology.link().flit_bytes,
            design().packet_flits};
}

std::span<const Hop> Plan::route(TransferId transfer) const {
    if (!source_routed()) {
        return {};
    }
    return {parts_->hops.data() + parts_->first_hop[transfer],
            parts_->hops.data() + parts_->first_hop[transfer + 1]};
}

TreeId Plan::tree(TransferId transfer) const { return parts_->tree(transfer); }

unsigned Plan::vcs_needed() const { return source_routed() ? design().router.route_classes : 1; }

std::vector<TransferId> Plan::dependencies(TransferId transfer) const {
    std::call_once(parts_->leaders_built,
                   [&] { parts_->leaders = reversed(parts_->flow.graph.followers); });
    std::vector<TransferId> found;
    std::vector<WaitNode> open{transfer};
    while (!open.empty()) {
        const WaitNode node = open.back();
        open.pop_back();
        for (const WaitNode leader : parts_->leaders[node]) {
            (leader < schedule().transfers.size() ? found : open).push_back(leader);
        }
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

Draws routing_draws(const Plan& plan, TransferId transfer, std::uint64_t seed) {
    const Schedule& schedule = plan.schedule();
    const Topology& topology = *plan.design().topology;
    if (plan.source_routed()) {
        return {.intermediate =
                    topology.router_of(plan.mapping()[index(schedule.transfers[transfer].dst)])};
    }
    const Transfer& of = schedule.transfers[transfer];
    const CoreId source = plan.mapping()[index(of.src)];
    const CoreId destination = plan.mapping()[index(of.dst)];
    if (plan.design().router.vnet[of.vnet].ordered) {
        return pair_draws(plan.design(), of.vnet, source, destination);
    }
    // Far from the streams that traffic sources number by core.
    constexpr std::uint64_t kFirstStream = std::uint64_t{0xd7a3} << 32U;
    const Draws drawn = draw_for(plan.design(), of.vnet, source, destination,
                                 Random(seed, kFirstStream + transfer));
    const RoutingDraws given = schedule.draws.empty() ? RoutingDraws{} : schedule.draws[transfer];
    return {given.ties.value_or(drawn.ties), given.intermediate.value_or(drawn.intermediate)};
}

}  // namespace cubenoc
