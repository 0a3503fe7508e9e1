// Collective algorithms: each turns a request into a Schedule. Register one with
// `Registration<Algorithm>` to add a value of `traffic.algorithm`.
#pragma once

#include <cubenoc/registry.hpp>
#include <cubenoc/routing.hpp>
#include <cubenoc/schedule.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cubenoc {

/// One collective among the ranks of `mapping`. Its callers put groups and buckets together.
struct Request {
    Design design;
    CollectiveKind kind = CollectiveKind::allreduce;
    /// As in Collective.
    std::uint64_t bytes = 0;
    std::uint32_t root = 0;
    /// Distinct cores, one for each rank; perhaps not all of the network's.
    Mapping mapping;
    Costs costs;
    std::uint64_t seed = 1;

    // An algorithm calls these only if it needs them, so that a key without effect is noticed.

    /// `traffic.servers`.
    std::function<std::uint32_t()> servers = [] { return 1U; };
    /// `traffic.effort`: a factor on the work that a search may do.
    std::function<double()> effort = [] { return 1.0; };

    /// A long search calls this now and then. It throws if the user has asked to stop.
    std::function<void(std::uint64_t done, std::uint64_t total)> progress = [](auto, auto) {};

    /// As in Collective. Only an algorithm with `takes_sizes` is given any.
    std::vector<std::uint64_t> sizes;

    /// `traffic.source_routes`: whether an algorithm that can do without paths may give some.
    std::function<bool()> source_routes = [] { return true; };
    /// What searches have found for other sizes on the same design. Not an installed class.
    class Searches;
    std::shared_ptr<Searches> searches;
    /// For an algorithm that `uses_trees`. With 0 it may have one, which should leave its root open
    /// if it can, so that another workload's tree can serve.
    unsigned most_trees = 1;

    const Topology& topology() const { return *design.topology; }
    std::uint32_t ranks() const { return static_cast<std::uint32_t>(mapping.size()); }
};

struct Generated {
    /// With one collective. The caller sets `algorithm`, `sync`, `costs` and `made_for`.
    Schedule schedule;
    /// Sentences for the user.
    std::vector<std::string> notes;
    /// The limit behind Schedule::bound_steps: "the ports of a core".
    std::string bound_steps_by;
    /// Whether no schedule has fewer steps, for an algorithm that looks into that.
    std::optional<bool> optimal;
    /// What the scheme's bandwidth formula gives, if it has one.
    std::optional<double> formula_cycles;
    /// Its own estimate of the whole time, which `auto` then takes in place of the general one.
    std::optional<double> estimated_cycles;
};

/// An order of cores. Along a snake, each rank's router is its predecessor's or a neighbour of it.
enum class Placement : std::uint8_t { linear, snake, random };

struct Algorithm {
    /// Those that it can build.
    std::vector<CollectiveKind> collectives;
    /// Throws InvalidInput, with the reason, for a network or a number of ranks that it cannot
    /// serve.
    std::function<Generated(const Request&)> build;
    /// What `traffic.mapping=auto` and `traffic.sync=auto` come to.
    Placement placement = Placement::linear;
    Sync sync = Sync::dataflow;
    /// Whether `traffic.algorithm=auto` builds it and compares its estimated time with the others'.
    bool automatic = false;
    /// Optional: cycles that it takes at least, so that `auto` need not build a hopeless schedule.
    std::function<double(const Request&)> least_cycles;
    /// Whether its alltoall honours Request::sizes, and so `traffic.skew` and `traffic.sizes`.
    bool takes_sizes = false;
    /// Building it takes a search, so `auto` does that only if the others are far from
    /// `least_cycles`.
    bool searches = false;
    /// Its schedules have trees. `auto` considers it only where our own routers have slots free.
    bool uses_trees = false;
};

}  // namespace cubenoc
