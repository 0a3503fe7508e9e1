#include "traffic/noc_trace/translate.hpp"

#include <algorithm>
#include <array>

#include "hw/analysis/paths.hpp"
#include "hw/base/arithmetic.hpp"
#include "hw/base/require.hpp"
#include "traffic/schedule/dependencies.hpp"

namespace cubenoc::noc_trace {
namespace {

/// The chip puts a header before the data of each packet. A request is a header alone.
constexpr std::uint64_t kHeaderBytes = 32;
constexpr std::uint64_t kPacketBytes = 8192;

std::uint64_t with_headers(std::uint64_t bytes) {
    return bytes + kHeaderBytes * ceil_div(bytes, kPacketBytes);
}

bool is_wait(Action action) { return action >= Action::wait_for_reads; }

/// An event, and its time if no barrier had to wait.
struct Turn {
    Cycle cycle = 0;
    std::size_t processor = 0;
    const Event* event = nullptr;
};

/// The time from a barrier to the next event is mostly the chip's wait, and so must not count.
std::vector<Turn> turns_of(const Trace& trace) {
    std::vector<Turn> turns;
    for (std::size_t number = 0; number < trace.processors.size(); ++number) {
        Cycle waited = 0;
        const Event* before = nullptr;
        for (const Event& event : trace.processors[number].events) {
            waited +=
                before != nullptr && is_wait(before->action) ? event.cycle - before->cycle : 0;
            turns.push_back({event.cycle - waited, number, before = &event});
        }
    }
    std::ranges::stable_sort(turns, {}, &Turn::cycle);
    return turns;
}

class Translator {
public:
    Translator(const Trace& trace, const Design& design, Cycle reply_cycles)
        : trace_(trace),
          design_(design),
          topology_(*design.topology),
          reply_cycles_(reply_cycles),
          schedule_{.ranks = topology_.cores(), .ordering = Ordering::after, .file = trace.file},
          states_(trace.processors.size()) {}

    Schedule run() && {
        // A port sends the earliest of its ready transfers first, so these go by their times.
        for (const Turn& turn : turns_of(trace_)) {
            add_turn(turn);
        }
        number_steps_by_depth(schedule_);
        return std::move(schedule_);
    }

private:
    /// Where a processor has got to.
    struct Progress {
        /// Its last barrier, if it has had one, and that barrier's Turn::cycle.
        std::vector<TransferId> barrier;
        Cycle barrier_cycle = 0;
        /// By NoC: the replies since the last barrier that waited for them.
        std::array<std::vector<TransferId>, 2> reads;
        std::array<std::vector<TransferId>, 2> writes;
    };

    void add_turn(const Turn& turn) {
        const Event& event = *turn.event;
        const Processor& processor = trace_.processors[turn.processor];
        Progress& progress = states_[turn.processor];
        line_ = event.line;
        const Rank own = rank_at(processor.tile);
        Transfer issue{.src = own, .dst = own, .op = Op::send};
        (progress.barrier.empty() ? issue.cycle : issue.delay_cycles) =
            turn.cycle - progress.barrier_cycle;
        if (is_wait(event.action)) {
            add_barrier(event, append(issue, progress.barrier), progress);
            progress.barrier_cycle = turn.cycle;
        } else if (event.action != Action::none) {
            for (const Rank target : targets_of(event, own)) {
                issue.dst = target;
                add_access(event, issue, progress);
            }
        } else if (&event == &processor.events.back()) {
            append(issue, progress.barrier);
        }
    }

    void add_access(const Event& event, Transfer request, Progress& progress) {
        const bool read = event.action == Action::read;
        request.src_port = request.dst_port = topology_.node().ports > 1 ? event.noc : 0;
        request.vnet = static_cast<std::uint8_t>(2 * event.noc);
        request.bytes = read ? kHeaderBytes : with_headers(event.bytes);
        const TransferId asked = append(request, progress.barrier);

        Transfer reply = request;
        std::swap(reply.src, reply.dst);
        ++reply.vnet;
        reply.bytes = read ? with_headers(event.bytes) : kHeaderBytes;
        reply.cycle = 0;
        reply.stream = side_of(request);
        reply.delay_cycles = reply_cycles_;
        (read ? progress.reads : progress.writes)
            .at(event.noc)
            .push_back(append(reply, {&asked, 1}));
    }

    /// The side from which a request comes to its last router, or 0 within a tile. Requests wait in
    /// the network of a busy tile, and that router lets the sides take turns. So do streams.
    std::uint8_t side_of(const Transfer& request) const {
        const CoreId target{index(request.dst)};
        const std::vector<PortId> links =
            path(design_, CoreId{index(request.src)}, target,
                 {.intermediate = topology_.router_of(target)}, request.vnet);
        return links.empty() ? 0 : 1 + links.back().port / topology_.link().lanes;
    }

    /// `reached` ends when the processor has come to the barrier.
    void add_barrier(const Event& event, TransferId reached, Progress& progress) {
        std::vector<TransferId> awaited{reached};
        const auto await = [&](std::vector<TransferId>& replies) {
            awaited.insert(awaited.end(), replies.begin(), replies.end());
            replies.clear();
        };
        for (unsigned noc = 0; noc < progress.reads.size(); ++noc) {
            const bool named = event.both_nocs || noc == event.noc;
            if (named && event.action != Action::wait_for_writes) {
                await(progress.reads.at(noc));
            }
            if (named && event.action != Action::wait_for_reads) {
                await(progress.writes.at(noc));
            }
        }
        const Rank own = schedule_.transfers[reached].src;
        progress.barrier = {append({.src = own, .dst = own, .op = Op::send}, awaited)};
    }

    TransferId append(const Transfer& transfer, std::span<const TransferId> after) {
        schedule_.lines.push_back(line_);
        return add(schedule_, transfer, after);
    }

    /// A multicast goes to the working tiles of its rectangle, but not back to its sender.
    std::vector<Rank> targets_of(const Event& event, Rank own) const {
        if (!event.multicast) {
            return {rank_at(event.first)};
        }
        router_at(event.first);
        router_at(event.last);
        std::vector<Rank> targets;
        const auto [left, right] = std::minmax(event.first.x, event.last.x);
        const auto [top, bottom] = std::minmax(event.first.y, event.last.y);
        for (unsigned y = top; y <= bottom; ++y) {
            for (unsigned x = left; x <= right; ++x) {
                if (topology_.cores(router_at({x, y})) > 0 && rank_at({x, y}) != own) {
                    targets.push_back(rank_at({x, y}));
                }
            }
        }
        return targets;
    }

    RouterId router_at(Tile tile) const {
        const std::optional<Cube>& cube = topology_.graph().cube;
        if (!cube || cube->radix.size() != 2 || tile.x >= cube->radix[0] ||
            tile.y >= cube->radix[1]) {
            refuse(
                "{}:{}: the {} has no tile ({},{}). A NoC trace needs a 2-D torus or mesh "
                "whose topology.k holds its tiles; examples/tenstorrent_wormhole.toml describes "
                "Wormhole's",
                trace_.file, line_, topology_.graph().description, tile.x, tile.y);
        }
        return RouterId{tile.x + cube->radix[0] * tile.y};
    }

    Rank rank_at(Tile tile) const {
        const RouterId router = router_at(tile);
        if (topology_.cores(router) == 0) {
            refuse("{}:{}: the trace uses the tile at router {}, which is disabled", trace_.file,
                   line_, topology_.name(router));
        }
        return Rank{index(topology_.first_core(router))};
    }

    const Trace& trace_;
    const Design& design_;
    const Topology& topology_;
    Cycle reply_cycles_;
    Schedule schedule_;
    /// By processor.
    std::vector<Progress> states_;
    /// That of the event in hand.
    std::uint32_t line_ = 0;
};

}  // namespace

Schedule translate(const Trace& trace, const Design& design, Cycle reply_cycles) {
    return Translator(trace, design, reply_cycles).run();
}

}  // namespace cubenoc::noc_trace
