// The ports and links that a message's flits pass, and the time that it takes on an idle network.
#pragma once

#include <cubenoc/message.hpp>
#include <cubenoc/trees.hpp>

#include <unordered_map>

namespace cubenoc {

/// What passes one flit at a time: a lane of a link, or one direction of an endpoint's port.
enum class Conduit : std::uint32_t {};

/// The conduits of a topology, which must outlive it.
class Conduits {
public:
    explicit Conduits(const Topology& topology) : topology_(topology) {}

    /// What leaves a router by that port. Both directions of a half-duplex link are one conduit.
    Conduit output(PortId port) const;
    /// What enters from the endpoint at that port.
    Conduit injection(PortId port) const {
        return Conduit{topology_.channels() + topology_.channel(port)};
    }

    PortId port(Conduit conduit) const {
        return topology_.port_of(static_cast<std::uint32_t>(conduit) % topology_.channels());
    }
    bool is_injection(Conduit conduit) const {
        return static_cast<std::uint32_t>(conduit) >= topology_.channels();
    }
    bool is_link(Conduit conduit) const;
    double cycles_per_flit(Conduit conduit) const;
    /// As Topology::name, or "core 3 -> 3 (3,0)".
    std::string name(Conduit conduit) const;

private:
    const Topology& topology_;
};

struct Crossing {
    Conduit conduit{};
    /// Of the message's flits.
    double share = 1;
};

/// The ways on one tree of a design, which must outlive it.
class TreeWays {
public:
    TreeWays(const Design& design, TreeId tree);

    /// The links from a member to the root, and those of a flit of `message` to its destination.
    std::vector<PortId> to_root(CoreId member) const;
    std::vector<PortId> links_of(const Message& message) const;
    /// What a part of a sum spends on those links and in their routers.
    Cycle cycles_to_root(CoreId member) const;
    /// All that the flits of `message` pass, in their copies and in the other members' parts.
    void add_crossings(const Message& message, std::vector<Crossing>& crossings) const;

private:
    const Design& design_;
    const Tree& tree_;
    /// The port towards the root.
    std::unordered_map<RouterId, unsigned> up_;
};

struct IdleTimes {
    /// Of a lone flit, and of the message's other flits behind it.
    Cycle flight_cycles = 0;
    Cycle serialisation_cycles = 0;
    std::vector<PortId> links;
};

class Ways {
public:
    /// The design must outlive it.
    explicit Ways(const Design& design) : design_(design), conduits_(*design.topology) {}

    const Design& design() const { return design_; }
    const Conduits& conduits() const { return conduits_; }

    /// In the order of passing. The flits are divided evenly among lanes and among ports that the
    /// message leaves open. Where routers choose among neighbours, these are a few random ways.
    std::vector<Crossing> crossings(const Message& message);
    IdleTimes idle_times(const Message& message);
    /// Whether any of the ways so far was such a guess.
    bool guessed() const { return guessed_; }

private:
    void add_ports(CoreId endpoint, std::optional<std::uint8_t> port, bool injects,
                   std::vector<Crossing>& crossings) const;
    void add_link(PortId port, bool any_lane, double share, std::vector<Crossing>& crossings) const;
    void add_routed_links(const Message& message, std::vector<Crossing>& crossings);
    std::vector<PortId> source_route(const Message& message) const;
    const TreeWays& tree(TreeId id) { return trees_.try_emplace(id, design_, id).first->second; }

    const Design& design_;
    Conduits conduits_;
    std::unordered_map<TreeId, TreeWays> trees_;
    bool guessed_ = false;
};

}  // namespace cubenoc
