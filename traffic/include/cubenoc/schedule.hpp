// Every finite workload is a Schedule: transfers between ranks, with their data, order and timing.
// Generators and importers make one, a Plan checks it and a Player injects it.
// docs/schedules.md gives the rules and the file formats.
#pragma once

#include <cubenoc/topology.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cubenoc {

inline constexpr std::uint32_t kMaxTransfers = 1U << 24U;
inline constexpr std::uint32_t kMaxSteps = 1U << 24U;
/// Chunks moved, summed over all transfers.
inline constexpr std::uint64_t kMaxChunkMoves = 1U << 26U;
/// Of a collective, and of one transfer.
inline constexpr std::uint64_t kMaxBytes = std::uint64_t{1} << 40U;
/// Of a transfer's `cycle` and of its `delay_cycles`.
inline constexpr Cycle kMaxStartCycle = Cycle{1} << 48U;
inline constexpr unsigned kMaxStreams = 256;
inline constexpr unsigned kElementBytes = 4;

enum class CollectiveKind : std::uint8_t {
    broadcast,
    scatter,
    gather,
    reduce,
    allgather,
    reducescatter,
    allreduce,
    alltoall,
    barrier
};

/// In the order of CollectiveKind.
const std::vector<std::string>& collective_names();
const std::string& name(CollectiveKind kind);
/// Throws InvalidInput, listing the valid names.
CollectiveKind collective_kind(std::string_view name);

/// What a group of P ranks computes. Its data is cut into chunks. Each member has a place for every
/// chunk, under the chunk's number, where its input starts and its result must end. Places with
/// higher numbers are scratch, and can hold any chunk.
struct Collective {
    CollectiveKind kind = CollectiveKind::allreduce;
    /// The larger of one member's input and output; a multiple of 4.
    std::uint64_t bytes = 0;
    /// 0 for the usual number: 1 for broadcast and barrier, P * P for alltoall, else P. Broadcast,
    /// reduce and allreduce take any number. The others take a multiple m of the usual one: chunk c
    /// then belongs to member c / m or, in an alltoall, c / m is source * P + destination.
    std::uint32_t chunks = 0;
    /// Empty for all ranks. Other ranks may still pass data on.
    std::vector<Rank> members;
    /// A position among the members.
    std::uint32_t root = 0;
    /// Allreduce: this many of the first members only serve. They have no input and need no result.
    std::uint32_t servers = 0;
    /// An alltoall with unequal messages: the bytes of each of its P * P chunks, in multiples of 4.
    /// A chunk of no bytes need not be sent. `bytes` must then be `mean_input_bytes(sizes)`.
    std::vector<std::uint64_t> sizes;
};

enum class Op : std::uint8_t {
    /// The chunks replace what the destination's places hold.
    copy,
    /// They are added to it; an empty place counts as zero.
    reduce,
    /// `bytes` bytes that belong to no collective. With none, from a rank to itself, pure compute.
    send,
    /// One member's part of a sum that the routers of a tree form. The sum replaces the chunks of
    /// the tree's root, if that is every part's destination, or else of each part's own source.
    combine
};

/// A transfer's position in Schedule::transfers.
using TransferId = std::uint32_t;
/// For a port, lane or class that is left open.
inline constexpr std::uint8_t kAny = 0xff;
inline constexpr std::uint32_t kSameChunk = 0xffffffff;

/// A router on a path, and how the path leaves it.
struct Waypoint {
    RouterId router{};
    /// Counts all links to the next router in port order, so also both edges of a radix-2 torus.
    std::uint8_t lane = kAny;
    std::uint8_t vc_class = kAny;
};

/// Consecutive places at the source, and where their chunks go at the destination.
struct ChunkRun {
    std::uint32_t chunk = 0;
    std::uint32_t count = 1;
    std::uint32_t dst_chunk = kSameChunk;
};

/// A transfer's share of one of the schedule's pools.
struct Slice {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
};

/// The random choices of a routing function, as in Message. The Player draws what is not set.
struct RoutingDraws {
    std::optional<std::uint16_t> ties;
    std::optional<RouterId> intermediate;
};

/// As Tree in <cubenoc/trees.hpp>, but of ranks.
struct RankTree {
    std::vector<Rank> members;
    std::optional<Rank> root;
    unsigned port = 0;
    std::vector<PortId> links;

    friend bool operator==(const RankTree&, const RankTree&) = default;
};

/// One message or, from a rank to itself, one local operation. It starts at max(`cycle`, the
/// completion of all that it depends on) + `delay_cycles`.
struct Transfer {
    std::uint32_t step = 0;
    Rank src{};
    Rank dst{};
    std::uint32_t chunk = 0;
    std::uint32_t count = 1;
    Op op = Op::copy;
    /// Left open in a conflict-free schedule, ports and lanes are chosen so that a step's
    /// transfers share none.
    std::uint8_t src_port = kAny;
    std::uint8_t dst_port = kAny;
    std::uint8_t vnet = 0;
    std::uint32_t dst_chunk = kSameChunk;
    /// A position in Schedule::collectives.
    std::uint32_t collective = 0;
    /// Only for Op::send; the others are as large as their chunks.
    std::uint64_t bytes = 0;
    Cycle cycle = 0;
    Cycle delay_cycles = 0;
    /// Set by `add`.
    Slice after;
    Slice path;
    Slice more_chunks;
    /// As in Message. A port has one transfer of each stream under way at a time.
    std::uint8_t stream = 0;
    std::uint16_t packet_flits = 0;
    /// A position in Schedule::trees. Without one, a multicast gets a tree if a slot is free for
    /// it, and is otherwise sent as copies.
    TreeId tree = kNoTree;
    /// Set by `add_multicast`: the destinations after `dst`.
    Slice more_dsts;
};

/// Whether it enters the network. A plain message to oneself does, through one's own router.
constexpr bool is_message(const Transfer& transfer) {
    return transfer.src != transfer.dst || transfer.op == Op::combine ||
           (transfer.op == Op::send && transfer.bytes > 0);
}

enum class Ordering : std::uint8_t {
    /// A step's messages carry what their senders held before the step; its local operations follow
    /// them, in list order. A transfer depends on those that made its data, and on its `after`.
    steps,
    /// `after` alone orders the transfers, and must order all that touch the same place.
    after
};

enum class Sync : std::uint8_t { dataflow, barrier };

struct Costs {
    /// A rank reduces one transfer at a time, at this rate; 0 is free.
    std::uint32_t reduce_bytes_per_cycle = 0;
    /// A port spends this long on each message before its first flit.
    std::uint32_t start_cycles = 0;
};

/// The core of each rank.
using Mapping = std::vector<CoreId>;

/// What a schedule's paths or delays were made for. A Plan refuses anything else.
struct MadeFor {
    /// For people: "4x4 torus".
    std::string topology;
    /// Of the graph, the node and the lanes and duplex of the links.
    std::string topology_hash;
    Mapping mapping;
    unsigned flit_bytes = 0;
    unsigned packet_flits = 0;
};

struct Schedule {
    std::uint32_t ranks = 0;
    /// None for plain traffic; several for groups side by side or collectives back to back.
    std::vector<Collective> collectives;
    /// A port sends its ready transfers in this order. Steps may come in any order.
    std::vector<Transfer> transfers;
    Ordering ordering = Ordering::steps;
    /// Holds the schedule to the step model: no link, lane or port serves two transfers in a step.
    bool conflict_free = false;
    Sync sync = Sync::dataflow;
    Costs costs;
    /// Empty, or one for each transfer.
    std::vector<RoutingDraws> draws;

    /// What made it, and the fewest steps that any schedule could take, where those are known.
    std::string algorithm;
    std::optional<std::uint32_t> bound_steps;
    std::optional<MadeFor> made_for;
    /// For messages: the file that it came from, and the line of each transfer there.
    std::string file;
    std::vector<std::uint32_t> lines;

    std::vector<TransferId> after_pool;
    std::vector<Waypoint> path_pool;
    std::vector<ChunkRun> chunk_pool;

    /// What its reader found doubtful in the file, for the user to see.
    std::vector<std::string> warnings;
    /// For messages: the file's own names for transfers and places, if it has other ones than the
    /// schedule. Not an installed class.
    class Terms;
    std::shared_ptr<const Terms> terms;
    /// The `id` that its file gives each transfer. One that is empty, or past the end of this list,
    /// is the transfer's position.
    std::vector<std::string> ids;

    /// Each needs a slot. Where a tree has sums, each member sends on it in the order of the steps,
    /// and within a step in list order.
    std::vector<RankTree> trees;
    std::vector<Rank> dst_pool;
};

/// Appends a transfer. `path` has both ends; `more_chunks` travel in the same message, behind the
/// transfer's own. Throws InvalidInput past kMaxTransfers.
TransferId add(Schedule& schedule, Transfer transfer, std::span<const TransferId> after = {},
               std::span<const Waypoint> path = {}, std::span<const ChunkRun> more_chunks = {});

/// The same for a transfer that goes to each of `dsts`, in place of its `dst`. It is complete when
/// all have it.
TransferId add_multicast(Schedule& schedule, Transfer transfer, std::span<const Rank> dsts,
                         std::span<const TransferId> after = {},
                         std::span<const Waypoint> path = {},
                         std::span<const ChunkRun> more_chunks = {});

/// Its `dst`, and then the others.
std::vector<Rank> destinations(const Schedule& schedule, const Transfer& transfer);
std::span<const TransferId> after(const Schedule& schedule, const Transfer& transfer);
std::span<const Waypoint> path(const Schedule& schedule, const Transfer& transfer);
std::span<const ChunkRun> more_chunks(const Schedule& schedule, const Transfer& transfer);

/// One more than the highest step.
std::uint32_t step_count(const Schedule& schedule);
/// One more than the highest stream.
unsigned stream_count(const Schedule& schedule);
std::uint32_t member_count(const Collective& collective, std::uint32_t ranks);
std::uint32_t chunk_count(const Collective& collective, std::uint32_t ranks);
/// Of `count` chunks from `chunk` on. Without `sizes`, chunks differ by at most one element.
std::uint64_t chunk_bytes(const Collective& collective, std::uint32_t ranks, std::uint32_t chunk,
                          std::uint32_t count = 1);
/// What a member of an alltoall with these `sizes` starts with on average, in whole elements.
std::uint64_t mean_input_bytes(std::span<const std::uint64_t> sizes);

/// Rank r on core r.
Mapping linear_mapping(std::uint32_t ranks);

/// Throws InvalidInput, naming the step and the transfer at fault, unless the schedule is well
/// formed, free of dependency cycles and races, and computes its collectives.
void check(const Schedule& schedule);
/// Also checks ranks, ports and paths against the network and, if `conflict_free`, the step model.
void check(const Schedule& schedule, const Topology& topology, const Mapping& mapping);

/// Reads a schedule (.json), an MSCCL algorithm (.xml) or a trace (.csv), as `file` ends or, with
/// another ending, as `text` starts. `bytes` sizes a collective whose file gives no size. A trace
/// has as many ranks as it names. Throws InvalidInput with file and line; the result is not yet
/// checked.
Schedule read_schedule(std::string_view text, const std::string& file, std::uint64_t bytes);
/// The schedule file: one JSON object, with a line for each transfer.
std::string schedule_json(const Schedule& schedule);

}  // namespace cubenoc
