// Writing sets of Chakra traces for tests, and running them.
#pragma once

#include <variant>

#include "tests/support/refusal.hpp"
#include "tests/testbench/experiment/runs.hpp"

namespace cubenoc::test {

/// The schema's NodeType.
enum class Type : std::uint8_t { metadata = 1, load, store, compute, send, receive, collective };

/// The schema's CollectiveCommType.
enum CommType : std::uint8_t {
    kAllReduce,
    kReduce,
    kAllGather,
    kGather,
    kScatter,
    kBroadcast,
    kAllToAll,
    kReduceScatter,
    kReduceScatterBlock,
    kBarrier
};

using Ids = std::vector<std::uint64_t>;
/// The first is an attribute without a value.
using Value = std::variant<std::monostate, std::int64_t, double, std::string, std::vector<bool>>;

struct TraceNode {
    std::uint64_t id = 0;
    Type type = Type::compute;
    Ids data_deps;
    Ids ctrl_deps;
    std::uint64_t micros = 0;
    std::string inputs;
    std::map<std::string, Value> attributes;

    TraceNode with(const std::string& name, Value value) const;
    TraceNode without(const std::string& name) const;
    TraceNode after(Ids ids) const;
};

TraceNode compute(std::uint64_t id, std::uint64_t micros);
TraceNode collective(std::uint64_t id, std::int64_t comm_type, std::int64_t bytes);
TraceNode send(std::uint64_t id, std::int64_t to, std::int64_t bytes);
TraceNode receive(std::uint64_t id, std::int64_t from, std::int64_t bytes);

/// The nodes of one rank.
using Trace = std::vector<TraceNode>;
using Traces = std::vector<Trace>;

/// A message behind its length.
std::string framed(const std::string& message);
/// The contents of a file.
std::string encoded(const Trace& trace);
std::string gzipped(const std::string& contents);

class ChakraTest : public testing::Test {
protected:
    /// Writes w.0.et and so on. Returns the settings that run them on a 2x2 mesh.
    std::string set_of(const Traces& ranks) const;
    /// The same for four ranks that all have these nodes.
    std::string on_all(const Trace& trace) const { return set_of(Traces(4, trace)); }
    /// Writes groups.json, and returns the setting that names it.
    std::string groups(std::string_view json) const;

    /// Of a run that must end well.
    static double cycles(const std::string& settings);
    /// For Refuses.
    static auto running(const std::string& settings) {
        return [=] { run(settings); };
    }
    /// Of a run, one to a line.
    static std::string warnings(const std::string& settings);

    static inline const std::string kMesh = " topology.kind=mesh topology.k=2x2 ";
    Scratch folder;
};

}  // namespace cubenoc::test
