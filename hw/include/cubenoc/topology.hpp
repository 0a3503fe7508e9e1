// A topology is a port graph. A builder makes a Graph of routers and edges; Topology adds the lanes
// and the cores' ports, and numbers every port.
#pragma once

#include <cubenoc/parameters.hpp>
#include <cubenoc/types.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace cubenoc {

/// The coordinates of a k-ary n-cube: router = x0 + k0 x1 + k0 k1 x2 ...
struct Cube {
    std::vector<unsigned> radix;
    bool wraps = false;
    /// A hypercube has one edge in each dimension. Meshes and tori have two, + and then -.
    bool hypercube = false;
    /// Each ring of a torus lies on the chip as 0, k-1, 1, k-2 and so on, so that no wire is long.
    bool folded = false;
    /// Dies along each dimension; empty for one die.
    std::vector<unsigned> dies;
};

unsigned coordinate(const Cube& cube, RouterId router, unsigned dimension);
/// The number of the edge that leaves any router along `dimension`.
unsigned cube_edge(const Cube& cube, unsigned dimension, bool minus);

/// One end of a two-way edge.
struct Edge {
    RouterId peer{};
    /// This edge's number at `peer`.
    unsigned peer_edge = 0;
    /// Of the flits that leave here, and of their credits. 0 stands for
    /// LinkParameters::latency_cycles. Only between dies must both ends have the same.
    unsigned latency_cycles = 0;
    /// False at the rim of a mesh and for a disabled link, where routers keep their shape.
    bool connected = false;
    /// Above 0 for a link between dies, as in LinkParameters.
    unsigned cycles_per_flit = 0;
};

struct GraphRouter {
    std::vector<Edge> edges;
    /// A router carries `hosts` times NodeParameters::cores cores; a switch has none.
    unsigned hosts = 1;
    /// From a graph file; else empty.
    std::string name;
    /// The hosts that it would have beyond `hosts`, if they were not disabled.
    unsigned disabled_hosts = 0;
    /// It keeps its number and its ports, but has no hosts and no links.
    bool disabled = false;
};

using RouterPair = std::pair<RouterId, RouterId>;

/// The stock graphs whose routes follow from their routers' numbers. The name of a graph's kind
/// does not tell, since a program may register a builder of its own under it.
enum class GraphFamily : std::uint8_t { other, flatfly, dragonfly, ntree, express_mesh };

struct Graph {
    /// The name under which its builder is registered: "torus", "fattree".
    std::string kind;
    /// For people: "4x4 torus".
    std::string description;
    std::vector<GraphRouter> routers;
    /// Set for meshes, tori and hypercubes.
    std::optional<Cube> cube;
    /// The core numbers as digits, lowest first, where hosts that differ in one digit are close:
    /// a cube's radices, k for each level of a BCube, (k/2, k/2, k) on a fat tree. The product is
    /// the number of hosts, disabled ones included; host h carries the cores from h times
    /// NodeParameters::cores on, as Topology::intact_number counts them.
    std::vector<unsigned> host_radix;
    /// The router of each memory controller. A router may have several, and may be a switch.
    std::vector<RouterId> memories;
    /// The links that `disable` has removed between routers that were not disabled themselves.
    std::vector<RouterPair> disabled_links;
    /// A program that changes the links of a stock graph must reset it.
    GraphFamily family = GraphFamily::other;
    /// For a graph that is no cube: its routers lie on the chip in rows of so many. 0 if unknown.
    unsigned columns = 0;
};

/// Joins `a` and `b` by a new edge at each.
void connect(Graph& graph, RouterId a, RouterId b, unsigned latency_cycles = 0);

/// The parts of a chip that are fused off.
struct Faults {
    /// Routers whose cores are off. They still forward.
    std::vector<RouterId> nodes;
    std::vector<RouterId> routers;
    /// All links between the two routers are gone.
    std::vector<RouterPair> links;
    /// So many more are drawn from `seed`, among those whose loss leaves the rest connected. No
    /// router with a memory is drawn.
    unsigned random_routers = 0;
    unsigned random_links = 0;
    std::uint64_t seed = 1;
    /// On a torus, the rest must then be connected by the links of one direction alone.
    bool one_way = false;
};

/// Throws InvalidInput for a part that the graph lacks, or if too few parts can be drawn.
void disable(Graph& graph, const Faults& faults);

/// Cuts a cube into equal dies, `dies[d]` along dimension d. The links that cross a cut get this
/// rate and latency, unless their own latency is longer. Throws InvalidInput for unequal dies.
void cut_into_dies(Graph& graph, std::vector<unsigned> dies, unsigned latency_cycles,
                   unsigned cycles_per_flit);

/// The `topology.*` keys, as builders see them. A builder calls only those that it needs, so that a
/// key without effect is noticed.
struct Shape {
    /// One entry, or one for each dimension.
    std::function<std::vector<unsigned>()> k;
    std::function<unsigned()> n;
    std::function<std::vector<unsigned>()> strides;
    /// 0 when wrap links are like the others.
    std::function<unsigned()> wrap_latency_cycles;
    std::function<bool()> folded = [] { return false; };
    /// Of the links between the groups of a dragonfly; 0 when they are like the others.
    std::function<unsigned()> global_latency_cycles = [] { return 0U; };
};

/// Register one with `Registration<TopologyBuilder>` to add a value of `topology.kind`.
struct TopologyBuilder {
    std::function<Graph(const Shape&)> build;
};

/// Each throws InvalidInput, before allocating, for a shape past the limits.
Graph torus(const std::vector<unsigned>& radix, unsigned wrap_latency_cycles = 0);
Graph folded_torus(const std::vector<unsigned>& radix);
Graph mesh(const std::vector<unsigned>& radix);
Graph hypercube(unsigned dimensions);
Graph kring(unsigned routers, const std::vector<unsigned>& strides);
Graph fat_tree(unsigned switch_ports);
Graph bcube(unsigned switch_ports, unsigned levels);
Graph flatfly(const std::vector<unsigned>& radix);
/// The first three are the hosts of a router, the routers of a group, and a router's global links.
Graph dragonfly(unsigned hosts, unsigned group_routers, unsigned global_links,
                unsigned global_latency_cycles = 0);
Graph ntree(unsigned k, unsigned levels);
Graph crossbar(unsigned hosts);
Graph express_mesh(unsigned k);

struct PortId {
    RouterId router{};
    unsigned port = 0;
    friend bool operator==(const PortId&, const PortId&) = default;
};

/// Lane l of edge e is port e * lanes + l. The cores' ports follow the link ports, core by core,
/// and then comes one port for each memory of the router.
class Topology {
public:
    /// Throws InvalidInput past a limit, or when some endpoints cannot reach each other.
    explicit Topology(Graph graph, NodeParameters node = {}, LinkParameters link = {});

    const Graph& graph() const { return graph_; }
    const NodeParameters& node() const { return node_; }
    const LinkParameters& link() const { return link_; }
    /// Those of one link, with its own latency and rate.
    LinkParameters link(PortId link_port) const;

    std::uint32_t routers() const { return static_cast<std::uint32_t>(graph_.routers.size()); }
    std::uint32_t cores() const { return first_core_.back(); }
    unsigned cores(RouterId router) const {
        return first_core_[index(router) + 1] - first_core_[index(router)];
    }
    CoreId first_core(RouterId router) const { return CoreId{first_core_[index(router)]}; }
    /// Memory m is CoreId{cores() + m}. `router_of` and `core_port` take a memory too.
    std::uint32_t memories() const { return static_cast<std::uint32_t>(graph_.memories.size()); }
    /// Those of one router, in the order of their ports.
    std::span<const CoreId> memories(RouterId router) const;
    /// Cores and memories together.
    std::uint32_t endpoints() const { return cores() + memories(); }
    RouterId router_of(CoreId core) const { return router_of_[index(core)]; }

    /// Cores are numbered without gaps. A core's *intact number* is the one that it would have if
    /// none were disabled, and so gives its coordinates.
    std::uint32_t intact_cores() const { return first_intact_core_.back(); }
    std::uint32_t intact_number(CoreId core) const;
    /// Nothing if that core is disabled.
    std::optional<CoreId> core_with_intact_number(std::uint32_t number) const;

    /// With every latency filled in.
    const std::vector<Edge>& edges(RouterId router) const {
        return graph_.routers[index(router)].edges;
    }
    /// The lanes of an edge.
    PortMask edge_ports(unsigned edge) const {
        return (~PortMask{0} >> (kMaxPorts - link_.lanes)) << (edge * link_.lanes);
    }
    unsigned link_ports(RouterId router) const {
        return static_cast<unsigned>(edges(router).size()) * link_.lanes;
    }
    unsigned ports(RouterId router) const {
        return first_channel_[index(router) + 1] - first_channel_[index(router)];
    }
    /// Where port `port` of `core` joins its router.
    PortId core_port(CoreId core, unsigned port = 0) const;
    /// The other end of a link; nothing for a core's port or at the rim of a mesh.
    std::optional<PortId> peer(PortId port) const;
    unsigned latency_cycles(PortId link_port) const;

    /// A channel is what leaves by one port. Channels are numbered through the network.
    std::uint32_t channels() const { return first_channel_.back(); }
    std::uint32_t channel(PortId port) const {
        return first_channel_[index(port.router)] + port.port;
    }
    PortId port_of(std::uint32_t channel) const;

    /// Links on a shortest path from `from` to each router. Only a router without endpoints can be
    /// unreachable.
    static constexpr std::uint32_t kUnreachable = ~std::uint32_t{0};
    std::vector<std::uint32_t> distances(RouterId from) const;

    /// For people: "5 (1,1)", and "5 (1,1) -> 6 (2,1)", "5 (1,1) -> core 20" or
    /// "5 (1,1) -> memory 2".
    std::string name(RouterId router) const;
    std::string name(PortId port) const;

private:
    void place_endpoints();

    Graph graph_;
    NodeParameters node_;
    LinkParameters link_;
    std::vector<std::uint32_t> first_core_;
    std::vector<std::uint32_t> first_intact_core_;
    std::vector<std::uint32_t> first_channel_;
    std::vector<RouterId> router_of_;
    std::vector<CoreId> memories_by_router_;
};

}  // namespace cubenoc
