// The router's cycle in vector instructions. Its steps are those of RouterCore and SwitchAllocator.
// strip_cycle.cpp includes this once for each instruction set.
#include "hw/vector/cell_vectors_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubenoc::HWY_NAMESPACE {

/// As many cells of a block as one vector holds. A cycle calls the public functions in their
/// order, with the HeadAllocator's turn before `choose_output`.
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

}  // namespace cubenoc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
