// One cycle of a strip in vector instructions. Highway compiles this file once for each instruction
// set, and the program chooses among them when it runs.

// These sets are all that `available` looks for. Highway's own checks would need its library.
#define HWY_DISABLED_TARGETS \
    (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLE_PCLMUL_AES
#define HWY_IS_DEBUG_BUILD 0

#include "hw/vector/head_allocator.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hw/vector/strip_cycle.cpp"
#include <hwy/foreach_target.h>
// That must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cubenoc::HWY_NAMESPACE {

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::uint8_t, kBlockCells>;
using Vector = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
constexpr unsigned kWidth = hn::MaxLanes(Tag());

HWY_INLINE Vector all(unsigned value) { return hn::Set(Tag(), static_cast<std::uint8_t>(value)); }
HWY_INLINE Vector none() { return hn::Zero(Tag()); }
HWY_INLINE Mask any(Vector masks) { return hn::Ne(masks, none()); }
HWY_INLINE Mask has(Vector masks, unsigned member) {
    return hn::TestBit(masks, all(bit<unsigned>(member)));
}
HWY_INLINE Vector with_if(Mask condition, Vector masks, unsigned member) {
    return hn::IfThenElse(condition, hn::Add(masks, all(bit<unsigned>(member))), masks);
}
HWY_INLINE Vector plus_one_if(Mask condition, Vector counts) {
    return hn::IfThenElse(condition, hn::Add(counts, all(1)), counts);
}
HWY_INLINE Vector minus_one_if(Mask condition, Vector counts) {
    return hn::IfThenElse(condition, hn::Sub(counts, all(1)), counts);
}
HWY_INLINE std::uint64_t cells_of(Mask mask) {
    std::uint64_t cells = 0;
    hn::StoreMaskBits(Tag(), mask, reinterpret_cast<std::uint8_t*>(&cells));
    return cells;
}

using Table = std::array<std::uint8_t, 16>;
HWY_INLINE Vector table(const Table& entries) { return hn::LoadDup128(Tag(), entries.data()); }

/// By `lookup_index`: the port's mask.
alignas(16) constexpr Table kPortMask{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
/// By cell: the `lookup_index` of its router's port 0.
alignas(16) constexpr Table kFirstPort{0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8};
/// By the lower, and by the upper, half of a mask of one port: the port's number.
alignas(16) constexpr Table kLowPort{0xff, 0, 1, 0, 2, 0, 0, 0, 3};
alignas(16) constexpr Table kHighPort{0xff, 4, 5, 0, 6, 0, 0, 0, 7};
alignas(16) constexpr Table kMembers{0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

/// For masks of one port. Where the mask is empty, a look-up by the result gives 0.
HWY_INLINE Vector index_of(Vector port) {
    const Vector low = hn::TableLookupBytes(table(kLowPort), hn::And(port, all(0x0f)));
    const Vector high = hn::TableLookupBytes(table(kHighPort), hn::ShiftRight<4>(port));
    return hn::OrAnd(table(kFirstPort), low, high);
}

template <unsigned kVcs>
HWY_INLINE Vector count_vcs(Vector vcs) {
    return kVcs <= 4 ? hn::TableLookupBytes(table(kMembers), vcs) : hn::PopulationCount(vcs);
}

/// The round-robin choice among `requests`, as a mask of one.
HWY_INLINE Vector pick(Vector requests, Vector in_turn) {
    const Vector first = hn::And(requests, in_turn);
    const Vector among = hn::IfThenElse(any(first), first, requests);
    return hn::And(among, hn::Sub(none(), among));
}

/// The requesters that come after `winner`.
HWY_INLINE Vector after(Vector winner) { return hn::Sub(none(), hn::Add(winner, winner)); }

using Words = hn::Repartition<std::uint64_t, Tag>;

template <int kDistance>
HWY_INLINE hn::Vec<Words> swap_bits(hn::Vec<Words> words, std::uint64_t lower) {
    const auto moved =
        hn::And(hn::Xor(words, hn::ShiftRight<kDistance>(words)), hn::Set(Words(), lower));
    return hn::Xor3(words, moved, hn::ShiftLeft<kDistance>(moved));
}

/// From the output ports that each input port names, to the input ports that name each output port.
/// A router's cells are a matrix of 8 by 8 bits, and this transposes it.
HWY_INLINE Vector named_by(Vector outputs) {
    auto words = hn::BitCast(Words(), outputs);
    words = swap_bits<7>(words, 0x00aa00aa00aa00aaULL);
    words = swap_bits<14>(words, 0x0000cccc0000ccccULL);
    return hn::BitCast(Tag(), swap_bits<28>(words, 0x00000000f0f0f0f0ULL));
}

/// As many cells of a block as one vector holds. A router's cycle is `accept`, the allocation of
/// VCs, and `allocate_switch`.
template <unsigned kVcs>
class Slice {
public:
    /// The masks of the VCs on which flits, and credits, come or leave.
    struct Signals {
        Vector flits;
        Vector credits;
    };

    Slice(Block& block, unsigned first_cell) : block_(block), at_(first_cell) {}

    /// Returns the cells that hold a flit. If any does, `count_flits` must follow.
    HWY_INLINE Mask accept(const Signals& in) const {
        for (unsigned vc = 0; vc < kVcs; ++vc) {
            Cells& credits = block_.vcs[vc].credits;
            set(credits, plus_one_if(has(in.credits, vc), get(credits)));
        }
        const Vector occupied = hn::Or(get(block_.occupied), in.flits);
        set(block_.credited, hn::Or(get(block_.credited), in.credits));
        set(block_.occupied, occupied);
        return any(occupied);
    }

    /// Returns the cells that have heads without an output VC.
    HWY_INLINE Mask count_flits(Vector come) const {
        Vector peak = get(block_.peak_flits);
        for (unsigned vc = 0; vc < kVcs; ++vc) {
            const Vector flits = plus_one_if(has(come, vc), get(block_.vcs[vc].flits));
            peak = hn::Max(peak, flits);
            set(block_.vcs[vc].flits, flits);
        }
        const Vector heads = hn::AndNot(get(block_.holding), get(block_.occupied));
        set(block_.peak_flits, peak);
        set(block_.flits, plus_one_if(any(come), get(block_.flits)));
        set(block_.heads, heads);
        return any(heads);
    }

    /// Each input port's bid for the switch.
    struct Bid {
        /// The VCs that hold a flit and an output VC, and those of them that have a credit.
        Vector held;
        Vector ready;
        /// By VC: the mask of its output port, if it is ready.
        std::array<Vector, kVcs> wants;
        /// Masks of one, or empty without a bid.
        Vector output;
        Vector vc;
        /// By output port: the input ports that bid for it, and the one that wins.
        Vector rivals;
        Vector winner;
    };

    HWY_INLINE void choose_output(const VectorContext& context, Bid& bid) const {
        const Vector occupied = get(block_.occupied);
        const Vector held = context.allocations_merged ? hn::And(get(block_.holding), occupied)
                                                       : hn::AndNot(get(block_.heads), occupied);
        Vector wanted = none();
        Vector ready = none();
        for (unsigned vc = 0; vc < kVcs; ++vc) {
            const Vector port = get(block_.vcs[vc].out_port);
            const Vector credited = hn::TableLookupBytes(get(block_.credited), port);
            const Vector needed = hn::IfThenElseZero(has(held, vc), get(block_.vcs[vc].out_vc));
            const Mask can = any(hn::And(credited, needed));
            bid.wants[vc] = hn::IfThenElseZero(can, hn::TableLookupBytes(table(kPortMask), port));
            wanted = hn::Or(wanted, bid.wants[vc]);
            ready = with_if(can, ready, vc);
        }
        if (context.stays) {
            const Vector stay = hn::And(wanted, get(block_.stay));
            wanted = hn::IfThenElse(any(stay), stay, wanted);
        }
        bid.held = held;
        bid.ready = ready;
        bid.output = pick(wanted, get(block_.outputs_in_turn));
        set(block_.competed, occupied);
    }

    HWY_INLINE void choose_vc_and_winner(Bid& bid) const {
        Vector rivals = none();
        Vector in_turn = none();
        for (unsigned vc = 0; vc < kVcs; ++vc) {
            rivals = with_if(hn::TestBit(bid.wants[vc], bid.output), rivals, vc);
            if (vc > 0) {
                in_turn =
                    with_if(hn::TestBit(get(block_.vcs[vc].in_turn), bid.output), in_turn, vc);
            }
        }
        bid.rivals = named_by(bid.output);
        bid.vc = pick(hn::And(rivals, bid.ready), in_turn);
        bid.winner = pick(bid.rivals, get(block_.inputs_in_turn));
    }

    HWY_INLINE Signals grant(const VectorContext& context, const Bid& bid) const {
        const Front front = front_of(bid.vc);
        const Vector own_port = table(kPortMask);
        const Mask won = hn::Eq(hn::TableLookupBytes(bid.winner, front.out_port), own_port);
        const Mask tail = hn::Eq(front.unsent, all(1));
        const Vector input = index_of(bid.winner);
        const Signals out{hn::TableLookupBytesOr0(front.out_vc, input),
                          hn::IfThenElseZero(won, bid.vc)};
        if (context.stays) {
            const Mask alone = hn::Eq(hn::TableLookupBytes(bid.rivals, front.out_port), own_port);
            set_if(won, block_.stay, hn::IfThenElseZero(hn::AndNot(tail, alone), bid.output));
        }
        set_if(any(bid.winner), block_.inputs_in_turn, after(bid.winner));
        count(bid, won, any(bid.winner));
        turn_arbiters(bid, won);
        send(front, won, tail, out.credits);
        spend_credits(out.flits,
                      hn::TableLookupBytesOr0(hn::IfThenElseZero(tail, front.out_vc), input));
        return out;
    }

private:
    /// Those fields of one VC of each input port.
    struct Front {
        Vector flits;
        Vector unsent;
        Vector out_port;
        Vector out_vc;
    };

    HWY_INLINE Vector get(const Cells& cells) const { return hn::Load(Tag(), &cells[at_]); }
    HWY_INLINE void set(Cells& cells, Vector value) const { hn::Store(value, Tag(), &cells[at_]); }
    HWY_INLINE void set_if(Mask condition, Cells& cells, Vector value) const {
        set(cells, hn::IfThenElse(condition, value, get(cells)));
    }

    HWY_INLINE Front front_of(Vector chosen) const {
        const Block::Vc& first = block_.vcs[0];
        Front front{get(first.flits), get(first.unsent), get(first.out_port), get(first.out_vc)};
        for (unsigned vc = 1; vc < kVcs; ++vc) {
            const Block::Vc& one = block_.vcs[vc];
            front.flits = hn::IfThenElse(has(chosen, vc), get(one.flits), front.flits);
            front.unsent = hn::IfThenElse(has(chosen, vc), get(one.unsent), front.unsent);
            front.out_port = hn::IfThenElse(has(chosen, vc), get(one.out_port), front.out_port);
            front.out_vc = hn::IfThenElse(has(chosen, vc), get(one.out_vc), front.out_vc);
        }
        return front;
    }

    HWY_INLINE void count(const Bid& bid, Mask won, Mask sends) const {
        Block::Recent& recent = block_.recent;
        const Vector starved = count_vcs<kVcs>(hn::Xor(bid.held, bid.ready));
        const Vector losers = minus_one_if(won, count_vcs<kVcs>(bid.ready));
        set(recent.credit_stalls, hn::Add(get(recent.credit_stalls), starved));
        set(recent.switch_stalls, hn::Add(get(recent.switch_stalls), losers));
        set(recent.flits_out, plus_one_if(sends, get(recent.flits_out)));
        const hn::Repartition<std::uint16_t, Tag> pairs;
        const auto flits = hn::BitCast(pairs, get(block_.flits));
        std::uint16_t* const even = &recent.buffered_flit_cycles[at_ / 2];
        std::uint16_t* const odd = even + kBlockCells / 2;
        hn::Store(hn::Add(hn::Load(pairs, even), hn::And(flits, hn::Set(pairs, 0xff))), pairs,
                  even);
        hn::Store(hn::Add(hn::Load(pairs, odd), hn::ShiftRight<8>(flits)), pairs, odd);
    }

    HWY_INLINE void turn_arbiters(const Bid& bid, Mask won) const {
        set_if(won, block_.outputs_in_turn, after(bid.output));
        const Vector output = hn::IfThenElseZero(won, bid.output);
        const Vector later = after(bid.vc);
        for (unsigned vc = 1; vc < kVcs; ++vc) {
            Cells& in_turn = block_.vcs[vc].in_turn;
            set(in_turn, hn::Or(hn::AndNot(output, get(in_turn)),
                                hn::IfThenElseZero(has(later, vc), output)));
        }
    }

    HWY_INLINE void send(const Front& front, Mask won, Mask tail, Vector sent) const {
        for (unsigned vc = 0; vc < kVcs; ++vc) {
            Block::Vc& one = block_.vcs[vc];
            set(one.flits, minus_one_if(has(sent, vc), get(one.flits)));
            set(one.unsent, minus_one_if(has(sent, vc), get(one.unsent)));
        }
        const Vector emptied = hn::IfThenElseZero(hn::Eq(front.flits, all(1)), sent);
        set(block_.occupied, hn::Xor(get(block_.occupied), emptied));
        set(block_.holding, hn::Xor(get(block_.holding), hn::IfThenElseZero(tail, sent)));
        set(block_.flits, minus_one_if(won, get(block_.flits)));
        set_if(won, block_.last_output, front.out_port);
    }

    HWY_INLINE void spend_credits(Vector spent, Vector freed) const {
        Vector credited = none();
        for (unsigned vc = 0; vc < kVcs; ++vc) {
            const Vector credits = minus_one_if(has(spent, vc), get(block_.vcs[vc].credits));
            credited = with_if(any(credits), credited, vc);
            set(block_.vcs[vc].credits, credits);
        }
        set(block_.credited, credited);
        set(block_.free, hn::Or(get(block_.free), freed));
    }

    Block& block_;
    unsigned at_;
};

template <unsigned kVcs>
HWY_FLATTEN void arrive(Strip& strip, const Tick& tick) {
    const CellWires& wires = strip.context.wires;
    const CellWires::Row due = wires.due(tick.phase);
    Block* const blocks = strip.blocks.data();
    const std::uint32_t first = strip.first_block();
    std::array<std::array<Vector, kBlockCells / kWidth>, kStripBlocks> come;
    unsigned busy = 0;
    unsigned credits = 0;
    for (unsigned block = 0, end = strip.blocks.size(); block < end; ++block) {
        const std::span<const Tap> taps = wires.taps(tick.phase, first + block);
        for (unsigned at = 0; at < kBlockCells; at += kWidth) {
            const std::uint32_t cell = (first + block) * kBlockCells + at;
            typename Slice<kVcs>::Signals in{hn::Load(Tag(), due.flits + cell),
                                             hn::Load(Tag(), due.credits + cell)};
            hn::Store(none(), Tag(), due.flits + cell);
            hn::Store(none(), Tag(), due.credits + cell);
            for (const Tap& tap : taps) {
                const std::uint64_t cells = tap.cells >> at;
                const Mask fed =
                    hn::LoadMaskBits(Tag(), reinterpret_cast<const std::uint8_t*>(&cells));
                in.flits = hn::IfThenElse(fed, hn::LoadU(Tag(), tap.flits + at), in.flits);
                in.credits = hn::IfThenElse(fed, hn::LoadU(Tag(), tap.credits + at), in.credits);
            }
            credits += hn::CountTrue(Tag(), any(in.credits));
            come[block][at / kWidth] = in.flits;
            const Mask occupied = Slice<kVcs>(blocks[block], at).accept(in);
            busy |= unsigned{!hn::AllFalse(Tag(), occupied)} << block;
        }
    }
    unsigned with_heads = 0;
    for (const unsigned block : Bits{busy}) {
        std::uint64_t heads = 0;
        for (unsigned at = 0; at < kBlockCells; at += kWidth) {
            heads |= cells_of(Slice<kVcs>(blocks[block], at).count_flits(come[block][at / kWidth]))
                     << at;
        }
        strip.heads[block] = heads;
        with_heads |= unsigned{heads != 0} << block;
    }
    strip.busy_blocks = busy;
    strip.blocks_with_heads = with_heads;
    strip.new_credits = credits;
    strip.returned_credits += credits;
}

template <unsigned kVcs>
HWY_INLINE void allocate_vcs(Strip& strip, Cycle now) {
    if (strip.blocks_with_heads != 0) {
        CellList<std::uint16_t> cells;
        cells.assign<6>(strip.blocks_with_heads, strip.heads, [](unsigned cell) { return cell; });
        HeadAllocator<kVcs> allocator(strip);
        allocator.allocate(cells, now);
    }
}

/// The cells by which flits, and credits, leave in one cycle.
struct Leaving {
    CellMasks flits;
    CellMasks credits;
};

/// Each step waits for the one before it. So all blocks take a step before any takes the next,
/// which gives the processor other work in the meantime.
template <unsigned kVcs>
HWY_INLINE void allocate_switch(Strip& strip, CellWires::Row row, Leaving& leaving) {
    const VectorContext& context = strip.context;
    const Bits busy(strip.busy_blocks);
    Block* const blocks = strip.blocks.data();
    std::array<std::array<typename Slice<kVcs>::Bid, kBlockCells / kWidth>, kStripBlocks> bids;
    for (const unsigned block : busy) {
        for (unsigned at = 0; at < kBlockCells; at += kWidth) {
            Slice<kVcs>(blocks[block], at).choose_output(context, bids[block][at / kWidth]);
        }
    }
    for (const unsigned block : busy) {
        for (unsigned at = 0; at < kBlockCells; at += kWidth) {
            Slice<kVcs>(blocks[block], at).choose_vc_and_winner(bids[block][at / kWidth]);
        }
    }
    for (const unsigned block : busy) {
        std::uint64_t flits = 0;
        std::uint64_t credits = 0;
        for (unsigned at = 0; at < kBlockCells; at += kWidth) {
            const auto out =
                Slice<kVcs>(blocks[block], at).grant(context, bids[block][at / kWidth]);
            hn::Store(out.flits, Tag(), row.flits + block * kBlockCells + at);
            hn::Store(out.credits, Tag(), row.credits + block * kBlockCells + at);
            flits |= cells_of(any(out.flits)) << at;
            credits |= cells_of(any(out.credits)) << at;
        }
        leaving.flits[block] = flits;
        leaving.credits[block] = credits;
    }
}

template <unsigned kVcs>
HWY_FLATTEN void advance(Strip& strip, const Tick& tick) {
    const CellWires::Row all_sent = strip.context.wires.sent(tick.phase);
    const CellWires::Row row{all_sent.flits + strip.first_cell(),
                             all_sent.credits + strip.first_cell()};
    for (unsigned at = 0, end = strip.blocks.size() * kBlockCells; at < end; at += kWidth) {
        hn::Store(none(), Tag(), row.flits + at);
        hn::Store(none(), Tag(), row.credits + at);
    }
    allocate_vcs<kVcs>(strip, tick.now);
    Leaving leaving;
    allocate_switch<kVcs>(strip, row, leaving);
    strip.send(leaving.flits, leaving.credits, tick);
}

constexpr StripCycle strip_cycle(unsigned vcs) {
    return vcs <= 2   ? StripCycle{arrive<2>, advance<2>}
           : vcs <= 4 ? StripCycle{arrive<4>, advance<4>}
                      : StripCycle{arrive<kCellVcs>, advance<kCellVcs>};
}

#endif

}  // namespace cubenoc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubenoc {

std::vector<StripCycle> StripCycle::available([[maybe_unused]] unsigned vcs) {
    std::vector<StripCycle> cycles;
#if HWY_TARGETS & HWY_AVX3
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw")) {
        cycles.push_back(N_AVX3::strip_cycle(vcs));
    }
#endif
#if HWY_TARGETS & HWY_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("fma")) {
        cycles.push_back(N_AVX2::strip_cycle(vcs));
    }
#endif
#if HWY_TARGETS & HWY_SSE4
    if (__builtin_cpu_supports("sse4.2")) {
        cycles.push_back(N_SSE4::strip_cycle(vcs));
    }
#endif
#if (HWY_TARGETS & HWY_NEON) && defined(__AARCH64EL__)
    cycles.push_back(N_NEON::strip_cycle(vcs));
#endif
    return cycles;
}

}  // namespace cubenoc
#endif
