// A topology is a port graph. A builder makes a Graph of routers and edges; Topology adds the lanes
// and the cores' ports, and numbers every port.
#pragma once

#include <cubenoc/parameters.hpp>
#include <cubenoc/types.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cubenoc {

/// The coordinates of a k-ary n-cube: router = x0 + k0 x1 + k0 k1 x2 ...
struct Cube {
    std::vector<unsigned> radix;
    bool wraps = false;
    /// A hypercube has one edge in each dimension. Meshes and tori have two, + and then -.
    bool hypercube = false;
};

unsigned coordinate(const Cube& cube, RouterId router, unsigned dimension);
/// The number of the edge that leaves any router along `dimension`.
unsigned cube_edge(const Cube& cube, unsigned dimension, bool minus);

/// One end of a two-way edge.
struct Edge {
    RouterId peer{};
    /// This edge's number at `peer`.
    unsigned peer_edge = 0;
    /// 0 stands for LinkParameters::latency_cycles.
    unsigned latency_cycles = 0;
    /// False at the rim of a mesh, where routers keep their shape.
    bool connected = false;
};

struct GraphRouter {
    std::vector<Edge> edges;
    /// A router carries `hosts` times NodeParameters::cores cores; a switch has none.
    unsigned hosts = 1;
    /// From a graph file; else empty.
    std::string name;
};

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
    /// the number of hosts; host h carries cores h * NodeParameters::cores and up.
    std::vector<unsigned> host_radix;
    /// The router of each memory controller. A router may have several, and may be a switch.
    std::vector<RouterId> memories;
};

/// Joins `a` and `b` by a new edge at each.
void connect(Graph& graph, RouterId a, RouterId b, unsigned latency_cycles = 0);

/// The `topology.*` keys, as builders see them. A builder calls only those that it needs, so that a
/// key without effect is noticed.
struct Shape {
    /// One entry, or one for each dimension.
    std::function<std::vector<unsigned>()> k;
    std::function<unsigned()> n;
    std::function<std::vector<unsigned>()> strides;
    /// 0 when wrap links are like the others.
    std::function<unsigned()> wrap_latency_cycles;
};

/// Register one with `Registration<TopologyBuilder>` to add a value of `topology.kind`.
struct TopologyBuilder {
    std::function<Graph(const Shape&)> build;
};

/// Each throws InvalidInput, before allocating, for a shape past the limits.
Graph torus(const std::vector<unsigned>& radix, unsigned wrap_latency_cycles = 0);
Graph mesh(const std::vector<unsigned>& radix);
Graph hypercube(unsigned dimensions);
Graph kring(unsigned routers, const std::vector<unsigned>& strides);
Graph fat_tree(unsigned switch_ports);
Graph bcube(unsigned switch_ports, unsigned levels);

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

    /// Links on a shortest path from `from` to each router. Only a switch can be unreachable.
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
    std::vector<std::uint32_t> first_channel_;
    std::vector<RouterId> router_of_;
    std::vector<CoreId> memories_by_router_;
};

}  // namespace cubenoc
