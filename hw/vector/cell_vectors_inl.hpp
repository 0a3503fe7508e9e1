// Masks, counts and arbiters for a vector of cells at once. strip_cycle.cpp includes this once for
// each instruction set.

HWY_BEFORE_NAMESPACE();
namespace cubenoc::HWY_NAMESPACE {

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

}  // namespace cubenoc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
