// Turns an MSCCL program into transfers. A step becomes local operations on a private copy of its
// chunks, and a message from that copy to the receiving step's; so a send never waits for its
// receive. The buffers are scratch places, filled from the input first and copied out last.
// Without a collective, the same transfers carry plain bytes.
#include "hw/base/require.hpp"
#include "traffic/formats/msccl_layout.hpp"
#include "traffic/formats/readers.hpp"
#include "traffic/schedule/blame.hpp"
#include "traffic/schedule/dependencies.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace cubenoc::msccl {
namespace {

/// A step's transfers are consecutive: its local operations, then its message if it sends.
struct PlacedStep {
    const Step* step = nullptr;
    TransferId last_local = 0;
    /// The place of its private copy.
    std::uint32_t hand = 0;
    const PlacedStep* sender = nullptr;
    const PlacedStep* receiver = nullptr;
    /// The first step of its block, from this one on, that signals.
    const PlacedStep* next_signal = nullptr;
};

using PlacedBlock = std::vector<PlacedStep>;

/// The two blocks at the ends of one channel from one rank to another.
struct Connection {
    PlacedBlock* sending = nullptr;
    PlacedBlock* receiving = nullptr;
};

std::vector<PlacedStep*> steps_that(bool StepType::*action, PlacedBlock* block) {
    std::vector<PlacedStep*> found;
    for (std::size_t at = 0; block != nullptr && at < block->size(); ++at) {
        if ((*block)[at].step->type.*action) {
            found.push_back(&(*block)[at]);
        }
    }
    return found;
}

class ProgramTerms final : public Schedule::Terms {
public:
    /// The step that a transfer belongs to.
    struct Origin {
        std::uint32_t block = 0;
        std::uint32_t step = 0;
    };
    /// For the transfers that fill a rank's input buffer, and that empty its output buffer.
    static constexpr Origin kStart{kNoIndex, 0};
    static constexpr Origin kEnd{kNoIndex, 1};

    ProgramTerms(Layout layout, std::vector<Origin> origins)
        : layout_(std::move(layout)), origins_(std::move(origins)) {}

    std::string transfer(TransferId id, Rank rank) const override {
        const Origin origin = origins_.at(id);
        return origin.block == kNoIndex
                   ? fmt::format("the {} of gpu {}", origin.step == kStart.step ? "start" : "end",
                                 rank)
                   : fmt::format("step {} of tb {} of gpu {}", origin.step, origin.block, rank);
    }
    std::string place(Rank rank, std::uint32_t number) const override {
        return layout_.place_name(index(rank), number);
    }
    std::string chunk(std::uint32_t number) const override { return layout_.chunk_name(number); }

private:
    Layout layout_;
    std::vector<Origin> origins_;
};

class Translator {
public:
    Translator(const Program& program, const std::string& file, std::uint64_t bytes,
               std::uint32_t root)
        : program_(program),
          ranks_(static_cast<std::uint32_t>(program.gpus.size())),
          layout_(program),
          collective_{program.kind.value_or(CollectiveKind::allreduce),
                      bytes,
                      layout_.own_places(),
                      {},
                      root},
          schedule_{.ranks = ranks_,
                    .ordering = Ordering::after,
                    .algorithm = program.name,
                    .file = file,
                    .warnings = program.warnings} {
        if ((layout_.small_input() || layout_.small_output() || is(CollectiveKind::alltoall)) &&
            program.chunks % ranks_ != 0) {
            refuse("{}: nchunksperloop is {}; {} needs a multiple of ngpus, {}", file,
                   program.chunks, name(collective_.kind), ranks_);
        }
        if (program.kind) {
            schedule_.collectives = {collective_};
        }
    }

    Schedule translate() && {
        TransferId next = 0;
        for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
            place_steps(rank, next);
        }
        match_messages();
        for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
            emit_rank(rank);
        }
        schedule_.terms = std::make_shared<ProgramTerms>(layout_, std::move(origins_));
        number_steps_by_depth(schedule_);
        return std::move(schedule_);
    }

private:
    bool is(CollectiveKind kind) const { return program_.kind == kind; }

    [[noreturn]] void fail(std::uint32_t line, std::string_view why) const {
        refuse("{}:{}: {}", schedule_.file, line, why);
    }

    /// Numbers the rank's transfers, and leaves room for one before them and one behind.
    void place_steps(std::uint32_t rank, TransferId& next) {
        const Gpu& gpu = program_.gpus[rank];
        const std::uint32_t first_hand = layout_.first_private(rank);
        std::uint32_t hand = first_hand;
        ++next;
        std::vector<PlacedBlock>& blocks = placed_.emplace_back();
        for (const Block& block : gpu.blocks) {
            PlacedBlock& placed = blocks.emplace_back();
            for (const Step& step : block.steps) {
                const StepType& type = step.type;
                const unsigned local = type.receives && type.reads && type.writes ? 2 : 1;
                placed.push_back({&step, next + local - 1, hand});
                next += local + (type.sends ? 1 : 0);
                hand += step.count;
                if (hand - first_hand > kMaxChunkMoves) {
                    fail(step.line, fmt::format("the steps move more than the limit of {} chunks",
                                                kMaxChunkMoves));
                }
            }
            const PlacedStep* signal = nullptr;
            for (auto step = placed.rbegin(); step != placed.rend(); ++step) {
                step->next_signal = signal = step->step->signals ? &*step : signal;
            }
        }
        ++next;
    }

    void match_messages() {
        std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, Connection> connections;
        for (std::uint32_t rank = 0; rank < ranks_; ++rank) {
            for (std::size_t number = 0; number < placed_[rank].size(); ++number) {
                const Block& block = program_.gpus[rank].blocks[number];
                PlacedBlock* placed = &placed_[rank][number];
                if (block.send_peer) {
                    connect(connections[{rank, *block.send_peer, block.channel}].sending, placed,
                            block);
                }
                if (block.receive_peer) {
                    connect(connections[{*block.receive_peer, rank, block.channel}].receiving,
                            placed, block);
                }
            }
        }
        for (const auto& [key, connection] : connections) {
            const auto [from, to, channel] = key;
            match(connection, fmt::format("from rank {} to rank {} on chan {}", from, to, channel));
        }
    }

    void connect(PlacedBlock*& end, PlacedBlock* placed, const Block& block) const {
        if (std::exchange(end, placed) != nullptr) {
            fail(block.line, fmt::format("another <tb> of this rank has the same peer on chan {}",
                                         block.channel));
        }
    }

    void match(const Connection& connection, const std::string& name) const {
        const std::vector<PlacedStep*> sends = steps_that(&StepType::sends, connection.sending);
        const std::vector<PlacedStep*> receives =
            steps_that(&StepType::receives, connection.receiving);
        const std::size_t pairs = std::min(sends.size(), receives.size());
        if (sends.size() != receives.size()) {
            fail((sends.size() > pairs ? sends : receives)[pairs]->step->line,
                 fmt::format("this step has no partner: there are {} sends and {} receives {}",
                             sends.size(), receives.size(), name));
        }
        for (std::size_t at = 0; at < pairs; ++at) {
            if (sends[at]->step->count != receives[at]->step->count) {
                fail(receives[at]->step->line,
                     fmt::format("cnt is {}, but the send on line {} has {}",
                                 receives[at]->step->count, sends[at]->step->line,
                                 sends[at]->step->count));
            }
            sends[at]->receiver = receives[at];
            receives[at]->sender = sends[at];
        }
    }

    std::uint32_t place_of(std::uint32_t rank, const Step& step, Address address) const {
        const std::uint32_t size = layout_.size_of(rank, address.buffer);
        if (address.offset + step.count > size) {
            fail(step.line, fmt::format("it uses offsets {} to {} of buffer {}, which has {}",
                                        address.offset, address.offset + step.count - 1,
                                        "ios"[static_cast<unsigned>(address.buffer)], size));
        }
        return layout_.start_of(rank, address.buffer) + address.offset;
    }

    TransferId emit(std::uint32_t line, const Transfer& transfer,
                    std::span<const TransferId> earlier, std::span<const ChunkRun> more = {}) {
        schedule_.lines.push_back(line);
        return program_.kind ? add(schedule_, transfer, earlier, {}, more)
                             : add(schedule_, as_plain(line, transfer), earlier);
    }

    Transfer as_plain(std::uint32_t line, const Transfer& transfer) const {
        const std::uint32_t count = transfer.src == transfer.dst ? 0 : transfer.count;
        if (count > 0 && collective_.bytes / program_.chunks > kMaxBytes / count) {
            fail(line, "its message is larger than the limit of 1 TiB; lower traffic.bytes");
        }
        return {.src = transfer.src,
                .dst = transfer.dst,
                .op = Op::send,
                .bytes = chunk_bytes(collective_, ranks_, 0, count)};
    }

    /// The transfers since the last call belong to `origin`.
    void attribute_to(ProgramTerms::Origin origin) {
        origins_.resize(schedule_.transfers.size(), origin);
    }

    static Transfer local(std::uint32_t rank, Op op, ChunkRun run = {}) {
        return {.src = Rank{rank},
                .dst = Rank{rank},
                .chunk = run.chunk,
                .count = run.count,
                .op = op,
                .dst_chunk = run.dst_chunk};
    }

    void emit_rank(std::uint32_t rank) {
        const TransferId load = emit_load(rank);
        attribute_to(ProgramTerms::kStart);
        std::vector<TransferId> ends{load};
        for (std::uint32_t number = 0; number < placed_[rank].size(); ++number) {
            TransferId previous = load;
            std::uint32_t step = 0;
            for (const PlacedStep& placed : placed_[rank][number]) {
                emit_step(rank, program_.gpus[rank].blocks[number], placed, {previous, load});
                attribute_to({number, step++});
                previous = placed.last_local;
            }
            ends.push_back(previous);
        }
        emit_store(rank, ends);
        attribute_to(ProgramTerms::kEnd);
    }

    TransferId emit_load(std::uint32_t rank) {
        const std::uint32_t line = program_.gpus[rank].line;
        if ((is(CollectiveKind::broadcast) || is(CollectiveKind::scatter)) &&
            rank != collective_.root) {
            return emit(line, local(rank, Op::send), {});
        }
        const std::uint32_t size = layout_.size_of(rank, Buffer::input);
        const std::uint32_t first =
            layout_.small_input() || is(CollectiveKind::alltoall) ? rank * size : 0;
        return emit(
            line, local(rank, Op::copy, {first, size, layout_.start_of(rank, Buffer::input)}), {});
    }

    void emit_store(std::uint32_t rank, std::span<const TransferId> earlier) {
        const std::uint32_t line = program_.gpus[rank].line;
        if ((is(CollectiveKind::gather) || is(CollectiveKind::reduce)) &&
            rank != collective_.root) {
            emit(line, local(rank, Op::send), earlier);
            return;
        }
        const std::uint32_t output = layout_.start_of(rank, Buffer::output);
        std::vector<ChunkRun> runs;
        if (is(CollectiveKind::alltoall)) {
            for (std::uint32_t source = 0; source < ranks_; ++source) {
                runs.push_back({output + source * layout_.share(), layout_.share(),
                                (source * ranks_ + rank) * layout_.share()});
            }
        } else {
            runs.push_back({output, layout_.size_of(rank, Buffer::output),
                            layout_.small_output() ? rank * layout_.share() : 0});
        }
        emit(line, local(rank, Op::copy, runs.front()), earlier, std::span(runs).subspan(1));
    }

    TransferId awaited(std::uint32_t rank, const Step& step) const {
        const PlacedBlock& block = placed_[rank][*step.awaited_block];
        if (step.awaited_step >= block.size() || block[step.awaited_step].next_signal == nullptr) {
            fail(step.line, fmt::format("it would wait for ever: <tb> {} has no step {} or later "
                                        "with hasdep=\"1\"",
                                        *step.awaited_block, step.awaited_step));
        }
        return block[step.awaited_step].next_signal->last_local;
    }

    void emit_step(std::uint32_t rank, const Block& block, const PlacedStep& placed,
                   std::vector<TransferId> earlier) {
        const Step& step = *placed.step;
        const StepType& type = step.type;
        if (step.awaited_block) {
            earlier.push_back(awaited(rank, step));
        }
        if (type.receives) {
            earlier.push_back(placed.sender->last_local + 1);
        }
        const auto then = [&](const Transfer& transfer) {
            earlier.assign(1, emit(step.line, transfer, earlier));
        };
        std::uint32_t hand = type.reads ? place_of(rank, step, step.src) : placed.hand;
        if (type.reads && (type.receives || type.sends)) {
            then(local(rank, type.receives ? Op::reduce : Op::copy,
                       {hand, step.count, placed.hand}));
            hand = placed.hand;
        }
        if (type.writes) {
            then(local(rank, type.accumulates ? Op::reduce : Op::copy,
                       {hand, step.count, place_of(rank, step, step.dst)}));
        }
        if (type.sends) {
            Transfer message = local(rank, Op::copy, {hand, step.count, placed.receiver->hand});
            message.dst = Rank{*block.send_peer};
            then(message);
        }
        if (!type.reads && !type.writes) {
            then(local(rank, Op::send));
        }
    }

    const Program& program_;
    std::uint32_t ranks_;
    Layout layout_;
    /// Without a collective, it only sizes the chunks.
    Collective collective_;
    Schedule schedule_;
    std::vector<ProgramTerms::Origin> origins_;
    /// By rank and block.
    std::vector<std::vector<PlacedBlock>> placed_;
};

/// Only a root has data to send before it has received any, and only a root needs what the last
/// message brings.
std::uint32_t implied_root(const Schedule& schedule, const Program& program) {
    using enum CollectiveKind;
    const bool spreads = program.kind == broadcast || program.kind == scatter;
    const bool collects = program.kind == gather || program.kind == reduce;
    const Transfer* found = nullptr;
    for (const Transfer& transfer : schedule.transfers) {
        if (is_message(transfer) && (found == nullptr || (spreads ? transfer.step < found->step
                                                                  : transfer.step > found->step))) {
            found = &transfer;
        }
    }
    return found == nullptr || !(spreads || collects) ? 0
                                                      : index(spreads ? found->src : found->dst);
}

bool is_correct(const Schedule& schedule) {
    try {
        check(schedule);
        return true;
    } catch (const InvalidInput&) {
        return false;
    }
}

}  // namespace
}  // namespace cubenoc::msccl

namespace cubenoc {

Schedule read_msccl(std::string_view text, const std::string& file, std::uint64_t bytes,
                    std::optional<std::uint32_t> root) {
    const msccl::Program program = msccl::parse(text, file);
    root = root ? root : program.root;
    Schedule schedule = msccl::Translator(program, file, bytes, root.value_or(0)).translate();
    const std::uint32_t implied = root ? 0 : msccl::implied_root(schedule, program);
    // Steps that give every rank the result fit any root.
    if (implied == 0 || msccl::is_correct(schedule)) {
        return schedule;
    }
    return msccl::Translator(program, file, bytes, implied).translate();
}

}  // namespace cubenoc
