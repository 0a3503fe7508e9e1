#include "traffic/trees/overlay.hpp"

#include <algorithm>
#include <map>

#include "hw/analysis/paths.hpp"
#include "hw/design/credit_loop.hpp"
#include "hw/design/rates.hpp"
#include "hw/topology/endpoints.hpp"
#include "traffic/steps/problem.hpp"

namespace cubenoc::trees {
namespace {

constexpr std::size_t kMostNeighbours = 32;

std::vector<Flow> flows_of(CollectiveKind kind) {
    using enum CollectiveKind;
    if (kind == allreduce) {
        return {Flow::inward, Flow::outward};
    }
    return {kind == broadcast || kind == allgather ? Flow::outward : Flow::inward};
}

/// The ranks that `rank` reaches without passing the router of a third, the nearest first.
std::vector<std::uint32_t> neighbours_of(const steps::Problem& network, std::uint32_t rank) {
    const std::vector<std::uint32_t> links = neighbour_distances(network, network.router_of[rank]);
    std::vector<std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>> found;
    for (std::uint32_t other = 0; other < network.ranks(); ++other) {
        if (const std::uint32_t far = links[network.router_of[other]];
            other != rank && far != steps::kNone) {
            // Ties fall differently for each rank, so that no neighbour is everybody's.
            found.emplace_back(far, mix(std::uint64_t{rank} << 32U | other), other);
        }
    }
    std::ranges::sort(found);
    std::vector<std::uint32_t> neighbours;
    std::size_t on_own_router = 0;
    for (const auto& [far, tie, other] : found) {
        on_own_router += far == 0 ? 1 : 0;
        if (neighbours.size() < kMostNeighbours &&
            (far > 0 || on_own_router <= kMostNeighbours / 4)) {
            neighbours.push_back(other);
        }
    }
    return neighbours;
}

/// Adds the ranks that are a power of two away in the order of their routers. They keep the
/// overlay connected, and let a tree be shallow where the links have room.
void add_far_ranks(std::vector<std::uint32_t>& ranks, const std::vector<std::uint32_t>& order,
                   std::size_t place) {
    for (std::size_t stride = 1; stride < order.size(); stride *= 2) {
        for (const std::size_t other : {place + stride, place + order.size() - stride}) {
            if (std::ranges::count(ranks, order[other % order.size()]) == 0) {
                ranks.push_back(order[other % order.size()]);
            }
        }
    }
}

class Connector {
public:
    Connector(const Request& request, Overlay& overlay)
        : request_(request), topology_(request.topology()), overlay_(overlay) {}

    Connection connect(Flow flow, std::uint32_t rank, std::uint32_t parent) {
        const CoreId from = request_.mapping[flow == Flow::outward ? parent : rank];
        const CoreId to = request_.mapping[flow == Flow::outward ? rank : parent];
        connection_ = {.parent = parent,
                       .pair = pairs_.try_emplace({from, to}, pairs_.size()).first->second,
                       .latency_cycles = request_.costs.start_cycles};
        overlay_.pairs = static_cast<std::uint32_t>(pairs_.size());
        used_.clear();
        inputs_.clear();
        if (share_port(topology_, from, to)) {
            use(Part::bypass, index(to), {});
            connection_.latency_cycles += bypass_latency(1);
        } else {
            cross_network(from, to);
        }
        if (const std::uint32_t rate = request_.costs.reduce_bytes_per_cycle;
            flow == Flow::inward && rate > 0) {
            use(Part::adder, index(to),
                {1, static_cast<double>(topology_.link().flit_bytes) / rate});
        }
        connection_.resources = append_to_pool(overlay_.pool, used_);
        connection_.inputs = append_to_pool(overlay_.pool, inputs_);
        return connection_;
    }

private:
    enum class Part : std::uint8_t { injection, ejection, link, bypass, adder };

    void use(Part part, std::uint32_t number, Resource resource, bool is_input = false) {
        const auto [entry, fresh] = numbers_.try_emplace({part, number}, numbers_.size());
        if (fresh) {
            overlay_.resources.push_back(resource);
        }
        used_.push_back(entry->second);
        if (is_input && resource.cycles_per_flit == 1) {
            inputs_.push_back(entry->second);
        }
        connection_.cycles_per_flit =
            std::max(connection_.cycles_per_flit, resource.cycles_per_flit);
    }

    /// A core that is alone on its router has no rival for the outputs that it sends to.
    void cross_network(CoreId from, CoreId to) {
        const NodeParameters& node = topology_.node();
        const Resource ports{node.ports, core_port_rate(topology_).cycles_per_flit()};
        use(Part::injection, topology_.channel(topology_.core_port(from)), ports,
            !node.shared && topology_.cores(topology_.router_of(from)) > 1);
        use(Part::ejection, topology_.channel(topology_.core_port(to)), ports);
        const std::vector<PortId> way =
            path(request_.design, from, to, {.intermediate = topology_.router_of(to)});
        Cycle link_cycles = 0;
        for (PortId port : way) {
            const LinkParameters link = topology_.link(port);
            link_cycles += crossing_cycles(link);
            port.port -= port.port % link.lanes;
            use(Part::link, shared_channel(topology_, port),
                {link.lanes, sustained_cycles_per_flit(request_.design, link)},
                link.duplex == Duplex::full);
        }
        connection_.latency_cycles += static_cast<std::uint32_t>(lone_latency(
            request_.design.router.stages, static_cast<unsigned>(way.size()), link_cycles, 1));
    }

    const Request& request_;
    const Topology& topology_;
    Overlay& overlay_;
    std::map<std::pair<Part, std::uint32_t>, std::uint32_t> numbers_;
    std::map<std::pair<CoreId, CoreId>, std::uint32_t> pairs_;

    // The connection in hand.
    Connection connection_;
    std::vector<std::uint32_t> used_;
    std::vector<std::uint32_t> inputs_;
};

}  // namespace

Overlay overlay_of(const Request& request) {
    const steps::Problem network =
        steps::make_problem(request.topology(), request.mapping, request.kind, request.root);
    std::vector<std::uint32_t> order;
    for (const std::vector<std::uint32_t>& ranks : network.ranks_at) {
        order.insert(order.end(), ranks.begin(), ranks.end());
    }
    Overlay overlay{.flows = flows_of(request.kind),
                    .near = std::vector<std::uint32_t>(order.size())};
    overlay.connections.fill(std::vector<std::vector<Connection>>(order.size()));
    Connector connector(request, overlay);
    for (std::size_t place = 0; place < order.size(); ++place) {
        const std::uint32_t rank = order[place];
        std::vector<std::uint32_t> candidates = neighbours_of(network, rank);
        overlay.near[rank] = static_cast<std::uint32_t>(candidates.size());
        add_far_ranks(candidates, order, place);
        for (const Flow flow : overlay.flows) {
            for (const std::uint32_t parent : candidates) {
                overlay.connections[static_cast<std::size_t>(flow)][rank].push_back(
                    connector.connect(flow, rank, parent));
            }
        }
    }
    return overlay;
}

}  // namespace cubenoc::trees
