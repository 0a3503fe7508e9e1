// One cycle of a strip in vector instructions. Highway compiles this file once for each instruction
// set, and the program chooses among them when it runs.

// These sets are all that `available` looks for. Highway's own checks would need its library.
#define HWY_DISABLED_TARGETS \
    (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLE_PCLMUL_AES
#define HWY_IS_DEBUG_BUILD 0

#include <cstring>

#include "hw/vector/head_allocator.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hw/vector/strip_cycle.cpp"
#include <hwy/foreach_target.h>
// That must come first.
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

#include "hw/vector/slice_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubenoc::HWY_NAMESPACE {

/// What comes to one slice of a block in this cycle, from the interfaces and over the links.
template <unsigned kVcs>
HWY_INLINE typename Slice<kVcs>::Signals take_signals(CellWires::Row due, std::uint32_t first_cell,
                                                      std::span<const Tap> taps, unsigned at) {
    typename Slice<kVcs>::Signals in{hn::Load(Tag(), due.flits + first_cell + at),
                                     hn::Load(Tag(), due.credits + first_cell + at)};
    hn::Store(none(), Tag(), due.flits + first_cell + at);
    hn::Store(none(), Tag(), due.credits + first_cell + at);
    for (const Tap& tap : taps) {
        const std::uint64_t cells = tap.cells >> at;
        const Mask fed = hn::LoadMaskBits(Tag(), reinterpret_cast<const std::uint8_t*>(&cells));
        in.flits = hn::IfThenElse(fed, hn::LoadU(Tag(), tap.flits + at), in.flits);
        in.credits = hn::IfThenElse(fed, hn::LoadU(Tag(), tap.credits + at), in.credits);
    }
    return in;
}

template <unsigned kVcs>
HWY_FLATTEN void arrive(Strip& strip, const Tick& tick) {
    const CellWires& wires = strip.context.wires;
    const CellWires::Row due = wires.due(tick.phase);
    Block* const blocks = strip.blocks.data();
    const std::uint32_t first = strip.first_block();
    std::array<std::array<Vector, kBlockCells / kWidth>, kStripBlocks> come;
    unsigned busy = 0;
    unsigned credits = 0;
    strip.awake_blocks = strip.context.wakefulness.awake(strip.number, tick);
    for (const unsigned block : Bits{strip.awake_blocks}) {
        const std::span<const Tap> taps = wires.taps(tick.phase, first + block);
        for (unsigned at = 0; at < kBlockCells; at += kWidth) {
            const auto in = take_signals<kVcs>(due, (first + block) * kBlockCells, taps, at);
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
        allocator.allocate({cells.begin(), cells.end()}, now);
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
    for (const unsigned block : Bits{strip.awake_blocks}) {
        std::memset(row.flits + block * kBlockCells, 0, kBlockCells);
        std::memset(row.credits + block * kBlockCells, 0, kBlockCells);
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

}  // namespace cubenoc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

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
